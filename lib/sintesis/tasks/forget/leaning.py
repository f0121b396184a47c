"""Whether what follows a fact would still make sense without it."""

import re
from enum import Enum, auto

from sintesis.tasks.forget.subject import Subject
from sintesis.text.facts.finding import Fact, labelled_facts
from sintesis.text.facts.outline import lead_of
from sintesis.text.languages import any_of, cue, word_set
from sintesis.text.topic import is_aspect
from sintesis.text.words import FILLERS, is_unspaced, stems, words

_BEFORE_VERB = rf"(?:{any_of('before_predicate')}\s){{0,3}}"
_CONTINUES = cue("continues")
_MAY_CONTINUE = cue("may_continue")
_PERSONAL = re.compile(_BEFORE_VERB + cue("personal").pattern + "(?!-)", re.IGNORECASE)
_PREDICATE = re.compile(_BEFORE_VERB + cue("predicates").pattern, re.IGNORECASE)
_ARTICLES = word_set("articles")
_NUMBERED = re.compile(r"\s*+\d{1,3}[.)]\s")
_OPERATES = cue("operates")
_PLAIN_WORDS = re.compile(r"[^\W\d_]++(?>(?:['’,]?[ -]?[^\W\d_]++|\s\d[\d:]*+)+)\Z")  # no path, code or bracket


class Tie(Enum):
    FREE = auto()
    LEANS = auto()
    UNKNOWN = auto()


def is_personal(fact: str) -> bool:
    return bool(_PERSONAL.match(fact))


def points_back(text: str) -> bool:
    """Whether it opens as "It runs at night", "Both are slow" and "Why: …" do."""
    opening = text.lstrip(" \t*_->|")
    return bool(_CONTINUES.match(opening) or _MAY_CONTINUE.match(opening))


def may_need(item: str, before: str, subject: Subject) -> bool:
    """Whether an item points back, or is a numbered step after one that is not the topic's own."""
    return points_back(item) or (
        bool(_NUMBERED.match(item)) and not subject.opens(before.removeprefix(lead_of(before)))
    )


def tie(text: str, cut: Fact, fact: Fact, gap: str, subject: Subject, is_opening: bool) -> Tie:
    """How a fact stands to an earlier one that goes. `gap` precedes it, and `is_opening` says that nothing else does.

    An entry's opening tends to name the subject of all the rest, so after it a fact must show that it stands alone.
    """
    told, said = cut.span.of(text), text[opening_of(fact, cut) : fact.span.end]
    if "|" in gap or ("\n" in gap and gap.rpartition("\n")[2].strip()):  # the next field, or item of a list
        return Tie.UNKNOWN if may_need(gap.rpartition("\n")[2] + said, told, subject) else Tie.FREE
    if _CONTINUES.match(said.lstrip("*_")):
        return Tie.LEANS
    if not subject.topic.beyond(told):
        return Tie.FREE
    label = text[opening_of(fact, cut) : fact.value.start]
    if is_aspect(label or said.split()[0]) or _OPERATES.match(said):
        return Tie.LEANS if is_opening and "\n" not in gap else Tie.UNKNOWN
    if points_back(said):
        return Tie.FREE if words(said)[:1] == words(told)[:1] else Tie.UNKNOWN
    if _PREDICATE.match(said):  # it has no subject of its own, so it shares an earlier one
        is_the_user = _PREDICATE.match(told) or is_personal(said) or not (is_opening or subject.opens(told))
        return Tie.FREE if is_the_user else Tie.UNKNOWN
    if gap.strip() in (";", "；") and not label:
        return Tie.UNKNOWN
    if is_personal(said) or "\n" in gap:
        return Tie.FREE
    shared = stems(said) & stems(" ".join(subject.topic.beyond(told)))
    has_subject = said.split()[0].lower() in _ARTICLES and _PLAIN_WORDS.match(said)
    if any(len(word) > 1 for word in shared) and not has_subject:
        return Tie.UNKNOWN
    return Tie.FREE if not is_opening or _can_open(text, said, bool(label)) else Tie.UNKNOWN


def _can_open(text: str, said: str, is_labelled: bool) -> bool:
    """Whether it is the next field, the next fact about the user, or a full sentence in plain words."""
    first = labelled_facts(text)[0]
    if is_labelled:
        return bool(first.labels) and "\n" not in text[first.labels[-1].end : first.value.start]
    is_whole = bool(_PREDICATE.match(first.span.of(text))) or not FILLERS.isdisjoint(words(said))
    return is_whole and bool(_PLAIN_WORDS.match(said)) and not is_unspaced(said)


def opening_of(fact: Fact, before: Fact | None = None) -> int:
    """Where a fact starts with its label, unless that label stands before the other fact too."""
    start = fact.labels[-1].start if fact.labels else fact.span.start
    return fact.span.start if before and start < before.span.end else start
