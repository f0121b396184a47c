"""Which value of a fact a statement gives up, and what it puts there: a time, a day, an amount or a name."""

import re
from collections.abc import Iterator
from datetime import time
from itertools import pairwise
from typing import NamedTuple

from sintesis.lanes.local.key_words import key_words
from sintesis.lanes.local.statements import Statement
from sintesis.text.amounts import find_amounts
from sintesis.text.days import WEEKDAYS
from sintesis.text.facts import parts
from sintesis.text.languages import any_of, cue, numbered, word_set
from sintesis.text.names import find_names
from sintesis.text.spans import Span
from sintesis.text.words import length_in_words, stem, stems, words

Swap = tuple[Span, str]

_EDGE = r"\b"
_LEAVES, _MOVES_TO, _HOLDS_NOW, _NOW, _DENIES = map(cue, ("leaves", "moves_to", "holds_now", "now", "denies"))
_PREDICATE = cue("predicates")
_PUNCTUATION = r"[,;:.!?](?=\s|$)|[，；。！？—(\n]|\s[-–]\s"
_CLAUSE_END = re.compile(rf"{_PUNCTUATION}|{any_of('opens_clause', _EDGE)}", re.IGNORECASE)
_VALUE_END = re.compile(rf"{_PUNCTUATION}|\s{any_of('ends_value', _EDGE)}|$", re.IGNORECASE)
_TAIL = re.compile(rf" {any_of('is_now')}(?:\W*$)| now,? {any_of('trails_off', _EDGE)}.*", re.IGNORECASE)
_ARTICLE = re.compile(rf"\s*(?:{any_of('articles')}\s)?", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_UNIT = re.compile(r"[ -]?(%|[^\W\d_]{1,12})")
_VERSION = re.compile(r"(?:[ -]?v?\d[\w.]*\b)?")
_CODE = re.compile(r"(?<=`)[^`\s]+(?=`)")
_PATH = re.compile(r"(?<![\w:/.>])~?/[\w.][\w./-]*[\w/]")
_ENCLOSED = re.compile(r"[*`\"“]*([^*`\"“”()\[\]]+)[*`\"”]*")
_PERIODS = numbered("periods")
_DWELLING = frozenset(map(stem, word_set("dwelling")))
_REACH, _LONGEST_VALUE = 4, 4  # words


class Measure(NamedTuple):
    """A time of day, a weekday, a period, a path or an amount. The `kind` of an amount is its unit."""

    span: Span
    kind: str
    readings: frozenset[object]
    noun: str = ""  # before an amount that has no unit: "port" in "port 80"


def clauses_of(sentence: str) -> list[str]:
    edges = [0, *(end.start() if end[0][0].isalpha() else end.end() for end in _CLAUSE_END.finditer(sentence)), None]
    return [clause for start, end in pairwise(edges) if (clause := sentence[start:end].strip(" ,;:，；"))]


def without_tail(text: str) -> str:
    """A statement less its closing "now", and the "btw" or "so do this" after that."""
    return _TAIL.sub("", text)


def given_up(text: str) -> set[str]:
    """The key words that follow "no longer", "sold" or "from", short of what takes their place."""
    found: set[str] = set()
    for leaves in _LEAVES.finditer(text):
        clause = _CLAUSE_END.split(text[leaves.end() : leaves.end() + 80])[0]
        found |= key_words(" ".join(clause.split()[:_REACH]))
    return found - key_words(successor(text))


def successor(text: str) -> str:
    """The new value in "moved to Lille" or "it is Lille now", if the text has just one."""
    found = set(_values_after(_MOVES_TO, text))
    if not found and _NOW.search(text):
        found = set(_values_after(_HOLDS_NOW, text))
    return found.pop() if len(found) == 1 else ""


def swaps(fact: str, label: str, statement: Statement) -> list[Swap]:
    """The values of the fact that the statement replaces, each with the new one. In doubt, none."""
    if statement.is_reply:
        named = _name_chosen(fact, statement)
    else:
        named = _name_swapped(fact, label, statement) or _name_paralleled(fact, statement)
    return measures_swapped(fact, label, statement) or named


def swaps_in_note(fact: str, label: str, statement: Statement) -> list[Swap]:
    """A bolder guess, for an agent's note: its copies and its index line can follow only a value that is replaced."""
    new, left = successor(statement.text), given_up(statement.text)
    if statement.is_reply or not _WORD.match(new) or key_words(new) <= key_words(fact):
        return []
    named = [Span(*word.span()) for word in _WORD.finditer(fact) if set() < key_words(word[0]) <= left]
    if len(named) == 1 == len(left) == len(words(new)):
        return [(named[0], new)]
    first = min(names_in(fact), default=None) or Span(0, len(fact) if label and len(words(fact)) == 1 else 0)
    is_place = _DWELLING & stems(" ".join(f"{label} {fact[: first.start]}".split()[-2:]))
    is_move = new[0].isupper() and _DWELLING & stems(statement.text)
    return [(first, new)] if first.end and is_place and is_move and not _runs_on(fact, first) else []


def names_in(text: str) -> list[Span]:
    """Names with their version numbers, and code. A weekday is no name."""
    names = [Span(start, _end_of(_VERSION, text, end)) for start, end in find_names(text)]
    code = [Span(*found.span()) for found in _CODE.finditer(text)]
    return code + [n for n in names if _weekday(n.of(text)) is None and not any(_overlap(n, c) for c in code)]


def particulars_in(text: str) -> list[Span]:
    names = names_in(text)
    return names + [each.span for each in measures_in(text) if not any(_overlap(each.span, name) for name in names)]


def _values_after(lead: re.Pattern[str], text: str) -> Iterator[str]:
    for found in lead.finditer(text):
        start = _end_of(_ARTICLE, text, found.end())
        end = _VALUE_END.search(text, start)
        value = text[start : end.start() if end else None].strip()
        is_denied = _DENIES.search(_clause_before(text, found.start()) + f" {found[0]} {value}")
        if key_words(value) and length_in_words(value) <= _LONGEST_VALUE and not is_denied:
            yield value


def _name_swapped(fact: str, label: str, statement: Statement) -> list[Swap]:
    new, left = successor(statement.text), given_up(statement.passage)
    if not _WORD.match(new) or key_words(new) <= key_words(fact) or any(map(_weekday, new.split())):
        return []
    if field := _field_meant(fact, label, statement, new):
        return [(field, new)]
    old = [name for name in names_in(fact) if key_words(name.of(fact)) & left]
    is_whole_name = len(old) == 1 and _is_named_whole(fact, old[0], statement)
    return [(old[0], new)] if is_whole_name and (not new.islower() or " " not in new) else []


def _is_named_whole(fact: str, name: Span, statement: Statement) -> bool:
    """To leave Debian is not to leave the "Linux" of "Debian Linux"."""
    spelled = {word for word in key_words(name.of(fact)) if not word[0].isdigit()} or set(words(name.of(fact)))
    return spelled <= key_words(statement.passage) | set(words(statement.passage)) and not _runs_on(fact, name)


def _runs_on(fact: str, value: Span) -> bool:
    """Whether a capitalised word follows, which may be the rest of a name or of a path with a space in it."""
    return fact[value.end : value.end + 2].lstrip().isupper()


def _field_meant(fact: str, label: str, statement: Statement, new: str) -> Span | None:
    """The short value after a label, inside its marks, if the statement names the label or gives the value up."""
    whole, value = Span(0, len(fact)), _ENCLOSED.fullmatch(fact)
    is_one_value = parts(fact, whole) == [whole] and len(particulars_in(fact)) < 2
    if not (label and value and is_one_value and length_in_words(fact) <= _LONGEST_VALUE):
        return None
    # "My laptop is slow now" names the label too, but a name gives way only to a name.
    is_alike = fact.islower() or not new.islower() or _MOVES_TO.search(statement.text)
    is_named = is_alike and set() < key_words(label) <= key_words(statement.text) and length_in_words(fact) <= 2
    return Span(*value.span(1)) if is_named or set() < key_words(fact) <= given_up(statement.passage) else None


def _name_paralleled(fact: str, statement: Statement) -> list[Swap]:
    """A name that the user gives up, and a new one after the same word: "on Jenkins", "on Buildkite"."""
    text, known = statement.text, key_words(fact)
    found = [
        (old, new.of(text))
        for old in names_in(fact)
        for new in names_in(text)
        if _is_named_whole(fact, old, statement)
        and not key_words(new.of(text)) & known
        and words(fact[: old.start])[-1:] == words(text[: new.start])[-1:] != []
        and not _DENIES.search(_clause_before(text, new.start))
    ]
    return found if len(found) == 1 else []


def _name_chosen(fact: str, statement: Statement) -> list[Swap]:
    """The one name of a chosen option, where the fact has a name that the question holds and that option doesn't."""
    chosen, passed_over = statement.text, key_words(statement.passed_over) - key_words(statement.text)
    olds = [name for name in names_in(fact) if set() < key_words(name.of(fact)) <= passed_over]
    news = [name.of(f"or {chosen}") for name in names_in(f"or {chosen}")]  # a first word counts as no name
    news = [name for name in news if not key_words(name) & key_words(fact)]
    return [(olds[0], news[0])] if len(olds) == len(news) == 1 else []


def measures_swapped(fact: str, label: str, statement: Statement) -> list[Swap]:
    text, held = statement.text, measures_in(fact)
    # With "a 2021 Kia" the year is not all that changes of "a 2017 Skoda".
    is_path = bool(_PATH.search(text))
    if not is_path and names_in(fact) and any(key_words(n.of(text)) - key_words(label + fact) for n in names_in(text)):
        return []
    # A day or a number in common says little. Something else must show that both are about one thing.
    own = key_words(f"{label} {fact}").difference(*(key_words(old.span.of(fact)) for old in held))
    if own and (not own & key_words(statement.passage) or _has_another_object(fact, text, own)):
        return []
    mentioned = [old for old in held if any(old.readings & said.readings for said in measures_in(statement.passage))]
    fresh = [
        new
        for new in measures_in(text)
        if not any(new.readings & old.readings for old in held) and _is_asserted(text, new.span)
    ]
    found = []
    for new in fresh:
        alike = [old for old in held if old.kind == new.kind]
        # Many things have a port, so that word alone doesn't show which is meant.
        is_meant = not own - {new.noun} or (own - {new.noun}) & key_words(statement.passage)
        unnamed = alike if new.kind else [old for old in alike if new.noun and old.noun == new.noun and is_meant]
        olds = [old for old in alike if old in mentioned] or ([] if _DENIES.search(fact) else unnamed)
        olds = [old for old in olds if old.kind != "path" or not _runs_on(fact, old.span)]
        if len(olds) == 1 and sum(other.kind == new.kind for other in fresh) == 1:
            found.append((olds[0].span, _written_like(olds[0].span.of(fact), new.span.of(text))))
    return found


def _has_another_object(fact: str, text: str, own: set[str]) -> bool:
    """Whether they share only the fact's verb, and differ straight after it: "Plays tennis", "I play chess"."""
    (verb, held, *_), said = [*map(stem, words(fact)), "", ""], [*map(stem, words(text)), ""]
    if own & key_words(text) != {verb} or held not in own or not _PREDICATE.match(fact):
        return False
    after = said[said.index(verb) + 1]
    return after in key_words(text) and all(after not in stems(each.span.of(text)) for each in measures_in(text))


def _is_asserted(text: str, span: Span) -> bool:
    """Not the day in "I quit on Friday", or the time in "it isn't at 9"."""
    before = _clause_before(text, span.start)
    return bool(_MOVES_TO.search(before) or not _LEAVES.search(before))


def measures_in(text: str) -> list[Measure]:
    found = []
    for amount in find_amounts(text):
        written, sign = text[amount.start : amount.end], text[: amount.start][-1:]
        if not amount.is_stated or (sign.isascii() and sign.isalpha()):
            continue
        is_time = any(isinstance(value, time) for value in amount.values) and not re.fullmatch(r"[\d.]+", written)
        unit = _UNIT.match(text, amount.end)
        unit = None if _VALUE_END.match(text, amount.end) else unit
        kind = "time" if is_time else sign if sign and sign in "$€£¥" else stem(unit[1].lower()) if unit else ""
        noun = "" if kind else "".join(key_words(" ".join(text[: amount.start].split()[-1:])))
        found.append(Measure(Span(amount.start, amount.end), kind, amount.values, noun))
    found += [Measure(Span(*path.span()), "path", frozenset([path[0]])) for path in _PATH.finditer(text)]
    for word in _WORD.finditer(text):
        if (day := _weekday(word[0])) is not None:
            found.append(Measure(Span(*word.span()), "weekday", frozenset([("weekday", day)])))
        elif period := _PERIODS.get(word[0].lower()):
            found.append(Measure(Span(*word.span()), "period", frozenset([("period", period)])))
    return found


def _weekday(word: str) -> int | None:
    return WEEKDAYS.get("".join(words(word))) if len(word) > 3 else None


def _written_like(old: str, new: str) -> str:
    return new.capitalize() if old.istitle() and new.isalpha() else new


def _clause_before(text: str, position: int) -> str:
    return str(_CLAUSE_END.split(text[max(position - 120, 0) : position])[-1])


def _end_of(optional: re.Pattern[str], text: str, start: int) -> int:
    return found.end() if (found := optional.match(text, start)) else start


def _overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end
