"""Passwords in a Markdown table: under a heading that says so, or beside a cell that does."""

import re
from collections.abc import Iterator

from sintesis.secrets.passwords import is_label, stands_alone
from sintesis.secrets.values import Span, looks_secret

_ROW = re.compile(r"(?m)^[ \t]*+\|.*+")
_CELL = re.compile(r"\|[ \t`]*+([^|]*+)(?=\|)")


def table_cells(text: str) -> Iterator[Span]:
    columns: set[int] = set()
    previous_end = -2
    for row in _ROW.finditer(text) if "|" in text else ():
        cells = [(cell.start(1), cell[1].rstrip(" \t`")) for cell in _CELL.finditer(text, row.start(), row.end())]
        labels = {number for number, (_, value) in enumerate(cells) if is_label(value)}
        if row.start() != previous_end + 1:
            columns = set()
        for number, (start, value) in enumerate(cells):
            is_beside = number - 1 in labels and looks_secret(value)
            if (number in columns or is_beside) and stands_alone(value):
                yield start, start + len(value)
        if row.start() != previous_end + 1:
            columns = labels
        previous_end = row.end()
