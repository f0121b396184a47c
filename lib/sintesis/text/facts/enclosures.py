"""Hiding what must never be divided: code, addresses, brackets, quotations and emphasis."""

import re
from typing import NamedTuple

from sintesis.text.spans import Span

HIDDEN = "\ue000"
_OPENER_OF = {")": "(（", "）": "(（", "]": "[", "}": "{", "】": "【", "」": "「", "』": "『", "》": "《"}
_BRACKET = re.compile(f"[{re.escape(''.join(_OPENER_OF) + ''.join(_OPENER_OF.values()))}]")
_LITERAL = re.compile(
    r"""(?<!`)(`{1,3})(?!`).{1,2000}?(?<!`)\1(?!`) | &\#?\w{1,8}; | \\[|*_`]
    | ://[^\s<>()\[\]"'`*，。；、（）]{0,2000}[\w/=]""",
    re.VERBOSE | re.DOTALL,
)
# A straight mark after a letter or digit is an apostrophe or means inches.
_QUOTATION = re.compile(
    r"""(?<![A-Za-z0-9])"[^"]{1,1000}" | [“„][^“”]{1,1000}[”“] | «[^«»]{1,1000}»
    | (?<!\w)['‘](?=\S)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,300}(?<=\S)['’](?!\w)""",
    re.VERBOSE,
)
EMPHASIS = re.compile(
    r"""(?P<strong>\*\*\*?|~~|(?<!\w)__)(?=[^\s*])(?:(?!(?P=strong)).){1,2000}(?<=\S)(?P=strong)
    | (?<![\w*/])(?P<light>[*_])(?=[^\s*_./])(?:(?!(?P=light)(?!\w)).){1,1000}(?<=\S)(?P=light)(?!\w)""",
    re.VERBOSE | re.DOTALL,
)


def hide_enclosed(text: str) -> str:
    """The text at the same length, with each enclosure and its marks turned into HIDDEN."""
    shape = _hide_brackets(_LITERAL.sub(_hidden, text))
    return EMPHASIS.sub(_hidden, _QUOTATION.sub(_hidden, shape))


class Stretch(NamedTuple):
    """A piece of an entry that starts at `at`. Its `shape` is its text with the enclosures hidden."""

    at: int
    text: str
    shape: str

    @classmethod
    def of(cls, text: str, at: int = 0) -> "Stretch":
        return cls(at, text, hide_enclosed(text))

    @property
    def span(self) -> Span:
        return Span(self.at, self.at + len(self.text))

    def cut(self, start: int, end: int | None = None) -> "Stretch":
        return Stretch(self.at + start, self.text[start:end], self.shape[start:end])

    def trimmed(self, left: str = "", right: str = "") -> "Stretch":
        """Less the white space, and the given marks, at its ends."""
        space = " \t\r\n\u00a0\u3000"
        start = len(self.shape) - len(self.shape.lstrip(space + left))
        return self.cut(start, max(start, len(self.shape.rstrip(space + right))))

    def divided(self, joiners: list[tuple[int, int]]) -> list["Stretch"]:
        starts, ends = [0, *(end for _, end in joiners)], [*(start for start, _ in joiners), None]
        pieces = (self.cut(start, end).trimmed() for start, end in zip(starts, ends, strict=True))
        return [piece for piece in pieces if piece.text]


def _hidden(match: re.Match[str]) -> str:
    return HIDDEN * len(match[0])


def _hide_brackets(text: str) -> str:
    """A bracket with no partner, as in "1)" or a smiley, encloses nothing."""
    opened: list[int] = []
    pairs: list[tuple[int, int]] = []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] not in _OPENER_OF:
            opened.append(bracket.start())
        elif opened and text[opened[-1]] in _OPENER_OF[bracket[0]]:
            start = opened.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, bracket.end()))
    letters = list(text)
    for start, end in pairs:
        letters[start:end] = HIDDEN * (end - start)
    return "".join(letters)
