"""Whether a text speaks of a topic, and whether it records a lesson that is worth keeping (a gravestone)."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sintesis.text.cutting import items, statements
from sintesis.text.languages import cue, word_set
from sintesis.text.words import FILLERS, fold, is_unspaced, stem, stems, words

_GENERIC = set(map(stem, word_set("undertakings")))
_ASPECTS = _GENERIC | set(map(stem, word_set("aspects")))
_SLACK = 2  # other words that may stand among the topic's own, as in "beehive weight sensor"
_GRAVESTONE = cue("gravestones")


def is_gravestone(text: str, topic: str = "") -> bool:
    """Whether the text records a lesson, disproof or rejection. The topic's words don't count: "piano lessons"."""
    cues = _GRAVESTONE.finditer(" ".join(text.replace("_", " ").split()))
    return any(not topic or not stems(found[0]) <= stems(topic) for found in cues)


class Topic:
    """Matches a name in its variants: any case, accent, ending or word order, and joined or split."""

    def __init__(self, name: str) -> None:
        self.name = name
        spelled = [word for word in words(name) if word not in FILLERS]
        self._stems = set(map(stem, spelled))
        self._stands_for = {word: {word} for word in self._stems}
        for run in (*pairwise(spelled), spelled, words(name)):
            self._stands_for.setdefault(stem("".join(run)), set(map(stem, run)) & self._stems)
        self._openings = {word[:2] for word in self._stands_for}
        self._proper = (self._stems - _GENERIC) or self._stems
        self._capitalised = next((word.capitalize() for word in spelled if stem(word) in self._proper), "")
        # Split into words, these would match far too much: "C++" any "c", and 東京 any text with both characters.
        self._literal = fold(name) if is_unspaced(name) or re.search(r"\w[+#]", name) else ""

    def __bool__(self) -> bool:
        return bool(self._stems)

    def is_in(self, text: str) -> bool:
        if self._literal:
            return self._literal in fold(text)
        needed = self._proper if self._capitalised in self.name or self._capitalised in text else self._stems
        if text.isascii():  # most texts lack the word altogether, and this is the quick way to see that
            lowered = text.lower().replace("'", "")
            if not all(word[: min(len(word) - 1, 3)] in lowered for word in needed):
                return False
        if not needed or not needed <= {word for _, word in self._occurrences(text)}:
            return False
        return len(needed) == 1 or any(self._stand_together(needed, piece) for piece in statements(text))

    def is_title(self, title: str) -> bool:
        """Whether a title is of the topic alone: "beehive sensor wiring", but not "beehive sensor and garden"."""
        return self.is_in(title) and not self._others(title.partition(": ")[0] if self._heads(title) else title)

    def is_listed_in(self, summary: str) -> bool:
        """Whether it is one subject among others, as in "Hobbies: chess, the beehive sensor"."""
        if self._heads(summary):
            return not self.is_title(summary)
        listed = items(summary.partition(": ")[2] or summary)
        return any(map(self.is_all_of, listed)) and self._others(", ".join(listed))

    def is_all_of(self, item: str) -> bool:
        return self.is_in(item) and not stems(item) - self._stands_for.keys() - _ASPECTS

    def _heads(self, title: str) -> bool:
        return ": " in title and self.is_in(title.partition(": ")[0])

    def _others(self, text: str) -> bool:
        own = self._stands_for.keys() | _ASPECTS
        return any(stems(item) - own and not self.is_in(item) for item in items(text))

    def _occurrences(self, text: str) -> Iterator[tuple[int, str]]:
        spelled = [word for word in words(text) if word not in FILLERS]
        for position, word in enumerate(spelled):
            if word[:2] in self._openings or len(word) == 1:
                for form in (word, "".join(spelled[position : position + 2])):
                    yield from ((position, own) for own in self._stands_for.get(stem(form), ()))

    def _stand_together(self, needed: set[str], sentence: str) -> bool:
        last_at: dict[str, int] = {}
        for position, word in self._occurrences(sentence):
            last_at[word] = position
            if all(own in last_at and position - last_at[own] < len(self._stems) + _SLACK for own in needed):
                return True
        return False
