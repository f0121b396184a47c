"""An entry's terse wording as its subject would say it: "Lives in Leeds" as "I live in Leeds"."""

import re

from sintesis.text.languages import cue

_SUBJECT = re.compile(r"(?:the )?user(?P<owns>['’]s)? ", re.IGNORECASE)
_IRREGULAR = {"is": "am", "has": "have", "does": "do", "goes": "go", "doesn't": "don't", "was": "was"}
# "I was promoted" and "I had to" tell of nothing that has ended.
_PAST = {"am": "was(?= an? )", "have": "had(?= an? )"}
_PREDICATE, _ADVERB, _NO_SUBJECT = cue("predicates"), cue("leading_adverbs"), cue("no_other_subject")


def first_person(fact: str) -> str:
    """For English, whose entries drop their subject. A fact that opens with no verb is returned as it is."""
    subject = _SUBJECT.match(fact)
    rest = fact[subject.end() :] if subject else fact
    if subject and subject["owns"]:
        return f"My {rest}"
    adverb = found[0].lower() + " " if (found := _ADVERB.match(rest)) else ""
    word, space, tail = rest[len(adverb) :].partition(" ")
    verb = word.lower()
    if verb in _IRREGULAR:
        verb = _IRREGULAR[verb]
    elif re.fullmatch("[a-z]{2,}[^su']s", verb):
        verb = re.sub("(?<=[cs]h|ss)es$|s$", "", re.sub("(?<=..)ies$", "y", verb))
    elif not (subject or verb.endswith("ed")):
        return fact
    return f"I {adverb}{verb}{space}{tail}"


def hypotheses(fact: str) -> list[str]:
    """Wordings to put to a judge. One without a subject would fit anybody, so it is left out where the verb is sure."""
    return [first_person(fact)] if _PREDICATE.match(fact) else [fact, first_person(fact)]


def past_tense_of(fact: str, text: str) -> str | None:
    """Where the text has the fact's verb in the past only: "I worked" beside "Works at the mill"."""
    subject, verb, *_ = [*first_person(fact).split(), "", ""]
    if subject != "I" or not verb.isalpha() or re.search(rf"\b{verb}\b", text, re.IGNORECASE):
        return None
    found = re.search(rf"\b(?:I|we) (?:{_PAST.get(verb, verb.removesuffix('e') + 'ed')})\b", text, re.IGNORECASE)
    return found[0] if found else None


def other_subject(fact: str, text: str) -> str | None:
    """Where the text gives the fact's verb a subject that the fact drops: "Jonas works at" beside "Works at"."""
    opening = re.match(r"[A-Z][a-z]*s \w+", fact)
    if not opening or first_person(fact) == fact:
        return None
    found = re.search(rf"\b(\w+) {opening[0].lower()}\b", text, re.IGNORECASE)
    is_dropped = found and found[1].lower() not in fact.lower().split() and not _NO_SUBJECT.fullmatch(found[1])
    return found[0] if found and is_dropped else None
