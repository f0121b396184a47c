"""Fitting one long message under its cap: the most telling pieces, word for word, with each cut marked."""

import heapq
from collections.abc import Sequence
from itertools import accumulate

from sintesis.digest.durability import Piece
from sintesis.text.words import count

CUT_OPENING, CUT = "[…", "[…]"
_MOST_TRIED = 200
_NEIGHBOUR_IN_SENTENCE, _NEIGHBOUR_OUTSIDE = 0.7, 0.35


def longest_piece(room: int) -> int:
    """The length of the longest piece that fits in `room` with a cut marked on each side."""
    return room - 2 * len(f"{CUT} ")


def shorten(text: str, pieces: Sequence[Piece], room: int) -> tuple[str, list[int]]:
    """The text within `room` characters, and the indexes of the pieces that it keeps."""
    cutter = _Cutter(text, pieces)
    worth = _worth(pieces)
    typed = (index for index, piece in enumerate(pieces) if piece.span.kind == "prose")
    kept: list[int] = []
    for index in heapq.nlargest(_MOST_TRIED, typed, key=worth.__getitem__):
        trial = sorted([*kept, index])
        # A note on pasted lines gives way to the first piece: better a bare cut than no word of the user's.
        if len(cutter.render(trial, notes=bool(kept))) <= room:
            kept = trial
    noted = cutter.render(kept, notes=True)
    return noted if len(noted) <= room else cutter.render(kept, notes=False), kept


def _worth(pieces: Sequence[Piece]) -> list[float]:
    """Each piece's worth. A durable one raises its neighbours', which often hold its subject or its reason."""
    worth = [piece.chance for piece in pieces]
    for index, piece in enumerate(pieces):
        for other in (index - 1, index + 1):
            if 0 <= other < len(pieces):
                share = _NEIGHBOUR_IN_SENTENCE if pieces[other].sentence == piece.sentence else _NEIGHBOUR_OUTSIDE
                worth[other] = max(worth[other], share * piece.chance)
    return worth


class _Cutter:
    def __init__(self, text: str, pieces: Sequence[Piece]) -> None:
        self._text = text
        self._spans = [piece.span for piece in pieces]
        self._lines_before = {
            kind: [0, *accumulate(span.of(text).count("\n") + 1 if span.kind == kind else 0 for span in self._spans)]
            for kind in ("log", "code")
        }

    def render(self, kept: list[int], notes: bool) -> str:
        parts, following = [], 0
        for index in [*kept, len(self._spans)]:
            if index > following:
                parts.append(f" {self._note(following, index) if notes else CUT} ")
            elif 0 < index < len(self._spans):
                parts.append(self._text[self._spans[index - 1].end : self._spans[index].start])
            if index < len(self._spans):
                parts.append(self._spans[index].of(self._text))
            following = index + 1
        return "".join(parts).strip() or CUT

    def _note(self, first: int, following: int) -> str:
        lines = {kind: before[following] - before[first] for kind, before in self._lines_before.items()}
        if not any(lines.values()):
            return CUT
        return f"{CUT_OPENING} {count(sum(lines.values()), 'line')} of {max(lines, key=lines.__getitem__)}]"
