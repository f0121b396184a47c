"""The names in a statement, and the other ways in which people type them: postgres, k8s, NYC, manchster."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from sintesis.text.languages import any_of, word_set
from sintesis.text.words import FILLERS, UNSPACED, sentences, stem, words

_LETTERS = rf"[^\W\d_{UNSPACED}]"
_WORD = re.compile(rf"(?<![^\W_{UNSPACED}]){_LETTERS}++")
_TYPED = re.compile(rf"{_LETTERS}\d\d?{_LETTERS}\b|{_LETTERS}++")
_SAID_OF_A_NAME = re.compile(rf"['’]s\b| (?:{any_of('after_name')}|[A-Z]\w)\b")
_NO_NAMES = FILLERS | word_set("negators") | word_set("openers") | word_set("people") | word_set("unit_names")
_COMMON = FILLERS | word_set("common") | word_set("pointers") | word_set("negators")
_NUMERONYM = re.compile(r"(\D)(\d+)(\D)")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LONGEST_NAME = 5


def find_names(text: str) -> list[tuple[int, int]]:
    """Where the runs of capitalised words are."""
    runs: list[tuple[int, int]] = []
    for start, end in _capitalised(text):
        if runs and text[runs[-1][1] : start] == " ":
            start = runs.pop()[0]
        runs.append((start, end))
    return runs


def _capitalised(text: str) -> Iterator[tuple[int, int]]:
    """A word that opens a sentence or follows a label counts only if what comes next treats it as a name."""
    openings, position = set(), 0
    for sentence in sentences(text):
        openings.add(position)
        position += len(sentence)
    openings |= {mark.end() for mark in re.finditer(r"[:|>(]|\s[-–—]", text)}
    first_words = {word.start() for at in openings if (word := _WORD.search(text, at))}
    for word in _WORD.finditer(text):
        name = word[0]
        if name == name.lower() or len(name) < 2 or name.lower() in _NO_NAMES or text.startswith(":", word.end()):
            continue
        is_subject = _SAID_OF_A_NAME.match(text, word.end()) and not name.endswith(("s", "ed", "ly", "ing"))
        if word.start() not in first_words or name[1:] != name[1:].lower() or is_subject:
            yield word.span()


class Spellings:
    """The words of a text, to look names up in."""

    def __init__(self, text: str) -> None:
        self._typed: list[str] = _TYPED.findall(text)
        self._plain = ["".join(words(word)) for word in self._typed]
        self._distinct = dict(zip(self._plain, self._typed, strict=True))
        self._stems = {stem(word) for word in [*self._plain, *words(text)]}

    def has(self, name: str) -> bool:
        return all(stem(word) in self._stems for word in words(name))

    def alias_of(self, name: str) -> str | None:
        """The words of the text that are a short, long or mistyped form of the name."""
        parts = words(name)
        whole = "".join(parts)
        initials = {"".join(part[0] for part in each).lower() for each in (parts, _PART.findall(name))}
        for plain, typed in self._distinct.items():
            if plain not in _COMMON and ((len(plain) > 1 and plain in initials) or _stands_for(plain, whole)):
                return typed
        return self._spelled_out(whole) if name.isupper() else None

    def _spelled_out(self, letters: str) -> str | None:
        if len(letters) > _LONGEST_NAME:
            return None
        for start in range(len(self._plain) - len(letters) + 1):
            run = self._plain[start : start + len(letters)]
            if "".join(word[:1] for word in run) == letters and _COMMON.isdisjoint(run):
                return " ".join(self._typed[start : start + len(letters)])
        return None


def _stands_for(typed: str, name: str) -> bool:
    if numeronym := _NUMERONYM.fullmatch(typed):
        return (name[0], len(name) - 2, name[-1]) == (numeronym[1], int(numeronym[2]), numeronym[3])
    if len(typed) < 2 or typed[0] != name[0]:
        return len(typed) >= 4 and (name.endswith(typed) or (len(name) >= 4 and typed[1:] == name))
    letters = iter(name)
    # Of a name's letters in their order, only a contraction is taken: "jkt" is Jakarta, but "pot" isn't Porto.
    is_contracted = len(re.findall("[aeiou]", typed)) * 4 <= len(typed) and all(each in letters for each in typed)
    is_mistyped = len(name) >= 5 and OSA.distance(typed, name) <= 1
    return name.startswith(typed) or typed.startswith(name) or is_contracted or is_mistyped
