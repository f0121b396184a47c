"""Whether a text speaks of a topic, and whether it records a lesson that is worth keeping (a gravestone)."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sintesis.text.languages import any_of, cue, word_set
from sintesis.text.words import FILLERS, fold, is_unspaced, sentences, stem, stems, words

_GENERIC = set(map(stem, word_set("undertakings")))
_ASPECTS = _GENERIC | set(map(stem, word_set("aspects")))
_SLACK = 2  # other words that may stand among the topic's own, as in "beehive weight sensor"
_GRAVESTONE = cue("gravestones")
_WRAP = re.compile(r"(?<=[^\W_])\r?\n[ \t>]*+(?=[^\W\d_])")
_ACRONYM = re.compile(r"\b[A-Z]{2,}\b")
_COMMON = word_set("common")
_JOINT = re.compile(rf"[,;] |[ _-](?:{any_of('list_joints')}|{any_of('bare_list_joints')}|[&+/]|vs\.?)[ _-]")


def is_gravestone(text: str, topic: str = "") -> bool:
    """Whether the text records a lesson, disproof or rejection. The topic's words don't count: "piano lessons"."""
    cues = _GRAVESTONE.finditer(" ".join(text.replace("_", " ").split()))
    return any(not topic or not stems(found[0]) <= stems(topic) for found in cues)


def is_undertaking(text: str) -> bool:
    """Whether it calls something a project, a plan or the like."""
    return not _GENERIC.isdisjoint(stems(text))


def is_aspect(label: str) -> bool:
    """Whether a label such as "Status" only names a side of whatever is spoken of."""
    return stems(label) <= _ASPECTS and bool(stems(label))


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
        self._order = [] if " " in name.strip() else list(dict.fromkeys(map(stem, spelled)))  # of "dev_mode"
        self._lone = spelled[0] if len(spelled) == 1 else ""
        self._capitalised = next((word.capitalize() for word in spelled if stem(word) in self._proper), "")
        # Split into words, these would match far too much: "C++" any "c", and 東京 any text with both characters.
        self._literal = fold(name) if is_unspaced(name) or re.search(r"\w[+#]", name) else ""
        # "NAS" and "IT" are fillers in lower case, so only their capitals can match.
        self._acronyms = set() if spelled else set(_ACRONYM.findall(name))

    def __bool__(self) -> bool:
        return bool(self._stems or self._acronyms)

    def is_in(self, text: str) -> bool:
        if self._acronyms:
            return self._acronyms <= set(_ACRONYM.findall(text))
        if self._literal:
            return self._literal in fold(text)
        is_enough = len(self._proper) > 1 or self._capitalised in self.name or self._capitalised in text
        needed = self._proper if is_enough else self._stems
        if text.isascii():  # most texts lack the word altogether, and this is the quick way to see that
            lowered = text.lower().replace("'", "")
            if not all(word[: min(len(word) - 1, 3)] in lowered for word in needed):
                return False
        if not needed or not needed <= {word for _, word in self._occurrences(text)}:
            return False
        if len(needed) == 1:
            return True
        pieces = sentences(_WRAP.sub(" ", text))
        if "," not in self.name:
            pieces = [clause for piece in pieces for clause in piece.split(", ")]
        return any(self._stand_together(needed, piece) for piece in pieces)

    def is_title(self, title: str) -> bool:
        """Whether a title is of the topic alone: "beehive sensor wiring", but not "beehive sensor and garden"."""
        return self.is_in(title) and not self._others(title.partition(": ")[0] if self._heads(title) else title)

    def is_listed_in(self, summary: str) -> bool:
        """Whether it is one subject among others, as in "Hobbies: chess, the beehive sensor"."""
        if self._heads(summary):
            return not self.is_title(summary)
        listed = _JOINT.split(summary.partition(": ")[2] or summary)
        return any(map(self.is_all_of, listed)) and self._others(", ".join(listed))

    def is_all_of(self, item: str) -> bool:
        return self.is_in(item) and not self.beyond(item)

    def beyond(self, text: str) -> list[str]:
        """The words of the text that are neither the topic's, nor fillers, nor aspects such as "status"."""
        own = self._stands_for.keys() | _ASPECTS
        spelled = [word for word in words(text) if word not in FILLERS]
        halves = {half for pair in pairwise(spelled) if stem("".join(pair)) in self._stands_for for half in pair}
        return [word for word in spelled if stem(word) not in own and word not in halves]

    def _heads(self, title: str) -> bool:
        return ": " in title and self.is_in(title.partition(": ")[0])

    def _others(self, text: str) -> bool:
        own = self._stands_for.keys() | _ASPECTS
        return any(stems(item) - own and not self.is_in(item) for item in _JOINT.split(text))

    def _occurrences(self, text: str) -> Iterator[tuple[int, str]]:
        spelled = [word for word in words(text) if word not in FILLERS]
        for position, word in enumerate(spelled):
            if word[:2] in self._openings or len(word) == 1:
                for form in (word, "".join(spelled[position : position + 2])):
                    if not self._lone or _is_variant(form, self._lone):
                        yield from ((position, own) for own in self._stands_for.get(stem(form), ()))

    def _stand_together(self, needed: set[str], sentence: str) -> bool:
        last_at: dict[str, int] = {}
        slack = 0 if self._order else _SLACK
        for position, word in self._occurrences(sentence):
            last_at[word] = position
            if all(own in last_at and position - last_at[own] < len(self._stems) + slack for own in needed):
                places = [last_at[own] for own in self._order if own in needed]
                if places == sorted(places):
                    return True
        return False


def _is_variant(word: str, other: str) -> bool:
    """For a topic of one word, sharing a stem is too little: "training" is no "train", and "news" isn't "new"."""
    short, long = sorted((word, other), key=len)
    if long in (short, f"{short}s", f"{short}es", f"{short[:-1]}ies"):
        return long == short or short not in _COMMON
    return short.removesuffix("s").removesuffix("e") not in (root := stem(short), root.removesuffix("e"))
