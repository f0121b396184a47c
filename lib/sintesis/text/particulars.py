"""The particulars of a statement (dates, paths, numbers, names), compared by value with what it was made from."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from sintesis.text.amounts import Amount, find_amounts
from sintesis.text.dates import MONTHS, find_dates
from sintesis.text.days import WEEKDAYS, Days
from sintesis.text.names import Spellings, find_names
from sintesis.text.words import fold, stem, words

_TOKEN = re.compile(r"[^\s,;()\[\]\"`<>]++")
_PATH = re.compile(r"^[~.]{0,2}/\w|^[\w.-]++/[\w.-]*+/|\w\.(?!js$)[a-z]{2,5}$|://|\w@\w|^[a-z]:\\|/$", re.IGNORECASE)


class Source(NamedTuple):
    text: str
    said_on: date | None = None


class Particular(NamedTuple):
    """`as_said` is how a source has it: None if none does, and empty if it was worked out from the source's day."""

    start: int
    end: int
    text: str
    as_said: str | None


def particulars(text: str, sources: Sequence[Source], loosely: bool = True) -> list[Particular]:
    """In the text's order. `loosely` lets an alias or a typo stand for a name, and "at 7" for 19:00."""
    comparison = _Comparison(sources, loosely)
    found: list[Particular] = []
    rest = text
    for finder in (comparison.paths, comparison.dates, comparison.amounts, comparison.names):
        for particular in list(finder(rest)):
            found.append(particular)
            rest = rest[: particular.start] + "_" * len(particular.text) + rest[particular.end :]
    return sorted(found)


def in_their_words(text: str, found: Sequence[Particular]) -> str:
    """The text with each particular as its source has it, for a judge that can't tell 6pm from 18:00."""
    for particular in reversed(found):
        if particular.as_said is not None:
            text = text[: particular.start] + particular.as_said + text[particular.end :]
    return text


class _Comparison:
    def __init__(self, sources: Sequence[Source], loosely: bool) -> None:
        self._text = "\n".join(source.text for source in sources)
        self._days = [Days(*source) for source in sources]
        self._amounts = find_amounts(self._text)
        self._spellings = Spellings(self._text)
        self._loosely = loosely

    def paths(self, text: str) -> Iterator[Particular]:
        folded = fold(self._text)
        for token in _TOKEN.finditer(text):
            if _PATH.search(path := token[0].rstrip(".:!?'")):
                as_said = path if fold(path).rstrip("/") in folded else None
                yield Particular(token.start(), token.start() + len(path), path, as_said)

    def dates(self, text: str) -> Iterator[Particular]:
        for mention in find_dates(text):
            written = text[mention.start : mention.end]
            worked_out = "" if any(days.gives(mention) for days in self._days) else None
            yield Particular(mention.start, mention.end, written, written if written in self._text else worked_out)

    def amounts(self, text: str) -> Iterator[Particular]:
        for amount in find_amounts(text):
            if amount.is_stated:
                yield Particular(amount.start, amount.end, text[amount.start : amount.end], self._amount(amount))

    def _amount(self, wanted: Amount) -> str | None:
        for given in self._amounts:
            guessed = wanted.values & given.guesses or (wanted.guesses & given.values if not given.guesses else None)
            if wanted.values & given.values or (self._loosely and guessed):
                return self._text[given.start : given.end]
        years = (value for value in wanted.values if isinstance(value, float))
        return "" if any(days.gives_year(year) for year in years for days in self._days) else None

    def names(self, text: str) -> Iterator[Particular]:
        for start, end in find_names(text):
            name = text[start:end]
            if " " in name and (as_said := self._name(name, whole_only=True)):
                yield Particular(start, end, name, as_said)
                continue
            for word in re.finditer(r"\S+", name):
                # People type "Sainsbury's" without its apostrophe.
                is_typed = text.startswith(("'s", "’s"), start + word.end()) and self._spellings.has(f"{word[0]}s")
                as_said = word[0] if is_typed else self._name(word[0])
                yield Particular(start + word.start(), start + word.end(), word[0], as_said)

    def _name(self, name: str, whole_only: bool = False) -> str | None:
        if self._spellings.has(name):
            return name
        plain = "".join(words(name))
        if (weekday := WEEKDAYS.get(plain, WEEKDAYS.get(stem(plain)))) is not None:
            return name if any(days.gives_weekday(weekday) for days in self._days) else None
        if plain in MONTHS:
            return "" if any(days.gives_month(MONTHS[plain]) for days in self._days) else None
        alias = self._spellings.alias_of(name) if self._loosely else None
        # The first word of "Nissan Leaf" doesn't vouch for the second.
        return None if whole_only and alias and plain.startswith(alias.lower()) and plain != alias.lower() else alias
