"""Telling a claim about the person, or a standing rule, from what an agent can learn with its tools."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache

from sintesis.text.gist import gist
from sintesis.text.languages import any_of, cue, languages
from sintesis.text.words import is_unspaced, words

_EDGE = r"\b"
_LEAD = rf"\W*(?:[^:：]{{1,30}}[:：]\W*)?(?:{any_of('the_person', _EDGE)}\W*)?"  # a label, and "the user"
_TASTE = re.compile(rf"{_LEAD}(?:\w+ )?{any_of('tastes', _EDGE)}", re.IGNORECASE)
_RULE = re.compile(rf"{_LEAD}{any_of('orders', _EDGE)}", re.IGNORECASE)
_PREDICATE = re.compile(rf"{_LEAD}(?:{any_of('before_predicate')} )*{any_of('predicates', _EDGE)}", re.IGNORECASE)
_PERSON = re.compile(rf"\W*{any_of('the_person', _EDGE)}", re.IGNORECASE)
_HEALTH = cue("health")
_PERSONAL = cue("identity"), _HEALTH
_CONDUCT = cue("conduct")
_OBSERVABLE = cue("workings"), cue("observable")
# Code, a path, a flag, an address or a version.
_TECHNICAL = re.compile(r"`|(?<!\w)[~.]?/[\w.]|\s--?[a-z]|\w[_=@]\w|://|\w\.[a-z]{2,4}\b|\bv?\d+\.\d|\(\)")
_FRAMING = re.compile(
    "|".join(any_of(name, _EDGE) for name in ("the_person", "tastes", "orders", "hedges")), re.IGNORECASE
)
_ASKS_FOR = cue("tastes"), cue("orders"), cue("rules"), cue("denies"), cue("always")
_LIFE = re.compile(
    rf"\W*(?:{any_of('the_person', _EDGE)}\W*)?"
    rf"(?:(?:{any_of('before_predicate')}|is|now|currently) )*{any_of('life', _EDGE)}",
    re.IGNORECASE,
)
_NAMING = re.compile(rf"\W*{any_of('naming', _EDGE)}\W+(\w+)", re.IGNORECASE)
_MY_LIFE, _FIRST_PERSON = cue("my_life"), cue("first_person")
_THIS_PROJECT, _EVERY_PROJECT = cue("this_project"), cue("every_project")


class About(Enum):
    """Whether what was said in a project holds beyond it."""

    PERSON = auto()
    PERHAPS_PERSON = auto()
    PERHAPS_PROJECT = auto()
    PROJECT = auto()


def is_about_life(fact: str) -> bool:
    """Whether it tells who the person is or how they live. A taste in tools doesn't: it may be one project's."""
    if is_technical(fact) or _OBSERVABLE[0].search(fact) or _THIS_PROJECT.search(fact):
        return False
    if _LIFE.match(fact) or _MY_LIFE.search(fact):
        return True
    has_subject = _PERSON.match(fact) or _FIRST_PERSON.match(fact) or _PREDICATE.match(fact)
    return bool(_HEALTH.search(fact) if has_subject else _HEALTH.match(fact))


def name_given(fact: str) -> str:
    """The first name in a fact such as "Name: Sam Hill", or nothing."""
    return found[1] if (found := _NAMING.match(fact)) and found[1].istitle() else ""


def is_of_person(fact: str) -> bool:
    """Whether the person is its subject, even among a project's notes."""
    return is_about_life(fact) or bool(_PERSON.match(fact) or _TASTE.match(fact))


def about(facts: Sequence[str], quote: str, sentence: str, claimed: bool | None) -> About:
    """`facts` are before and after, and `claimed` is a model's word that they are personal. Plain words overrule it."""
    if _EVERY_PROJECT.search(sentence):
        return About.PERSON
    is_bound, is_own = bool(_THIS_PROJECT.search(sentence)), bool(_FIRST_PERSON.search(quote))
    is_machinery = is_technical(quote) or bool(_OBSERVABLE[0].search(quote))
    if any(map(is_about_life, facts)) and (is_own or not (is_bound or is_machinery)):
        return About.PERHAPS_PERSON if claimed is False else About.PERSON
    if is_bound:
        return About.PROJECT
    if claimed:
        return About.PERSON if is_own and not is_machinery else About.PERHAPS_PERSON
    return About.PERHAPS_PROJECT if claimed is None and is_own and not is_machinery else About.PROJECT


def is_technical(fact: str) -> bool:
    return bool(_TECHNICAL.search(fact))


def is_wish(fact: str) -> bool:
    """Whether it is a preference or a standing rule. A rule about machinery may be a lesson from a failed command."""
    return bool(_TASTE.match(fact) or (_RULE.match(fact) and not (is_technical(fact) or _OBSERVABLE[1].search(fact))))


def is_about_conduct(fact: str) -> bool:
    """Whether it says how the agent is to behave, which a person asks for in any words."""
    return bool(_RULE.match(fact) or (is_wish(fact) and _CONDUCT.search(fact)))


def is_claim(fact: str, in_profile: bool) -> bool:
    """In doubt it is none. `in_profile` says that its store is for facts about the person."""
    if is_wish(fact):
        return True
    if is_technical(fact) or any(sign.search(fact) for sign in _OBSERVABLE):
        return False
    is_personal, is_predicate = any(sign.search(fact) for sign in _PERSONAL), bool(_PREDICATE.match(fact))
    return is_personal or is_predicate if in_profile or _PERSON.match(fact) else False


def may_be_wish(said: str) -> bool:
    return any(sign.search(said) for sign in _ASKS_FOR)


def key_roots(fact: str) -> set[str]:
    """What a fact is about, without "prefers" or "always", which the person needn't have said."""
    return gist(_FRAMING.sub(" ", fact))


def is_foreign(text: str, other: str) -> bool:
    """Whether the text seems to be in another language than the other, so that no word of theirs could match."""
    if (ours := _script(text)) and ours != _script(other):
        return True
    found, theirs = _languages(text), _languages(other)
    return bool(theirs and found.isdisjoint(theirs) and (found or len(words(text)) >= 6))


def _script(text: str) -> str:
    letters = [letter for letter in text[:200] if letter.isalpha()]
    if is_unspaced(text):
        return "unspaced"
    return (
        "" if not letters else "latin" if 2 * sum(letter < "\u0250" for letter in letters) > len(letters) else "other"
    )


def _languages(text: str) -> set[int]:
    """Those whose commonest words it has most of."""
    said = words(text)
    counts = [sum(word in common for word in said) + bool(verb.search(text)) for common, verb in _signs()]
    return {index for index, number in enumerate(counts) if number and 2 * number > max(counts)}


@cache
def _signs() -> list[tuple[set[str], re.Pattern[str]]]:
    signs = []
    for each in languages():
        common = " ".join(each.get("words", {}).get(name, "") for name in ("fillers", "pointers", "common"))
        verbs = [line for name in ("predicates", "tastes") for line in each["patterns"].get(name, "").splitlines()]
        signs.append((set(common.split()), re.compile(rf"\b(?:{'|'.join(verbs) or '(?!)'})\b", re.IGNORECASE)))
    return signs
