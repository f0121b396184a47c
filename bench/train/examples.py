"""Reading the training files, whose lines are `label | message` or `relation | entry | message`."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from sintesis.text.spans import Span

FOLDER = Path(__file__).parents[1] / "training"
_ONE_IN = 12
# What a pair's relation says about its message alone. A restatement may or may not spell the fact out.
_KIND_OF_RELATION = {"overturns": "update", "other": "update", "detail": "fact"}


@dataclass(frozen=True)
class Example:
    """`marks` are the spans of the text that stood between ⟦ and ⟧."""

    label: str
    text: str
    marks: tuple[Span, ...]
    entry: str = ""

    @property
    def kind(self) -> str | None:
        return _KIND_OF_RELATION.get(self.label) if self.entry else self.label

    @property
    def is_validation(self) -> bool:
        """Pairs that share an entry fall on the same side."""
        return zlib.crc32((self.entry or self.text).encode()) % _ONE_IN == 0

    def is_marked(self, span: Span) -> bool:
        """Whether the span holds most of a mark, or marks hold most of it."""
        return any(
            2 * (min(span.end, mark.end) - max(span.start, mark.start))
            > min(span.end - span.start, mark.end - mark.start)
            for mark in self.marks
        )


def messages() -> list[Example]:
    return [_example(label, text) for label, text in _rows("messages-*.txt")]


def pairs() -> list[Example]:
    return [_example(relation, text, entry) for relation, entry, text in _rows("pairs-*.txt")]


def lines(pattern: str) -> list[str]:
    every = (line for path in sorted(FOLDER.glob(pattern)) for line in path.read_text(encoding="utf-8").splitlines())
    return [line for line in dict.fromkeys(every) if line.strip() and not line.startswith("#")]


def _rows(pattern: str) -> list[list[str]]:
    return [line.split(" | ") for line in lines(pattern)]


def _example(label: str, marked: str, entry: str = "") -> Example:
    text, *rest = marked.replace("\\n", "\n").split("⟦")
    marks = []
    for piece in rest:
        inside, after = piece.split("⟧")
        marks.append(Span(len(text), len(text) + len(inside)))
        text += inside + after
    return Example(label, text, tuple(marks), entry)
