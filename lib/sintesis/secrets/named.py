"""A secret as a topic. It may be named by its label, and stand elsewhere without one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from sintesis.secrets.redact import redact
from sintesis.text.cutting import statements
from sintesis.text.languages import any_of
from sintesis.text.topic import Topic
from sintesis.text.words import FILLERS, fold, words

Phrase = tuple[str, ...]

_LONGEST_PHRASE = 8
_SHORTEST_INSIDE_A_WORD = 6
_TOKEN = re.compile(r"[^\s\"'`,;=()\[\]]{4,}")
_DATE = re.compile(r"(?:19|20)\d\d(?:-\d\d){0,2}")
_INTRODUCES = re.compile(f"[:=]| {any_of('password_is')} ")


class Phrases:
    """Runs of words. However many there are, a text is searched in one pass."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._all = {phrase[:_LONGEST_PHRASE] for phrase in phrases if phrase}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for phrase in self._all:
            self._lengths[phrase[0]].add(len(phrase))

    def found_in(self, text: str) -> Iterator[Phrase]:
        spelled = words(text) if self._all else []
        for start, word in enumerate(spelled):
            runs = (tuple(spelled[start : start + length]) for length in self._lengths.get(word, ()))
            yield from (run for run in runs if run in self._all)

    def absent_from(self, text: str) -> "Phrases":
        return Phrases(self._all - set(self.found_in(text)))


class Secret(Topic):
    """`texts` may tell what a label stands for. `belonging` are texts that are wholly about it."""

    def __init__(self, name: str, texts: Iterable[str] = (), belonging: Iterable[str] = ()) -> None:
        super().__init__(name)
        self._itself = fold(name) if len(name) >= _SHORTEST_INSIDE_A_WORD else ""
        self.values = Phrases([])
        if not _values(name):
            told = [piece for text in texts if self.is_in(text) for piece in statements(text) if self.is_in(piece)]
            values = [value for piece in told for value in _values(piece) or _predicate(piece)]
            values += [value for text in belonging for piece in statements(text) for value in _values(piece)]
            self.values = Phrases(values)

    def is_in(self, text: str) -> bool:
        return (
            super().is_in(text) or bool(self._itself and self._itself in fold(text)) or any(self.values.found_in(text))
        )


def _values(sentence: str) -> list[Phrase]:
    """What redaction would hide, or failing that whatever has a digit in it."""
    shown = set(words(redact(sentence)))
    hidden = [tuple(run) for is_shown, run in groupby(words(sentence), shown.__contains__) if not is_shown]
    tokens = [token.strip(".:!?*") for token in _TOKEN.findall(sentence) if any(map(str.isdigit, token))]
    found = hidden or [tuple(words(token)) for token in tokens if not _DATE.fullmatch(token)]
    return [value for value in found if len("".join(value)) >= 4]


def _predicate(sentence: str) -> list[Phrase]:
    """Of "the safe word is marmalade", the last word. Of "the code is on the fridge", nothing."""
    _, *told = _INTRODUCES.split(sentence, maxsplit=1)
    return [value for tail in told if (value := tuple(words(tail.partition(",")[0]))) and value[0] not in FILLERS]
