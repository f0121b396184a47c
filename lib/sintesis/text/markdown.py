"""Finding the fenced code blocks of a Markdown text."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MARKS = ("```", "~~~")
# A fence may open on a list item's own line. It is given an info string, so that it can't close another.
_IN_ITEM = re.compile(r"^(?:[-*+]|\d{1,3}[.)]) ++((?:```|~~~).*)", re.MULTILINE)


def fences(lines: Sequence[str]) -> list[range]:
    """The line numbers of each. Indents are ignored, since agents often leave a list item's code unindented."""
    text = "".join(line.lstrip().replace("\r", " ") + "\n" for line in lines)
    if not any(mark in text for mark in _MARKS):
        return []
    tokens = _parser().parse(_IN_ITEM.sub(r"\1 item", text))
    return [range(*token.map) for token in tokens if token.type == "fence" and token.map]


def opens_fence(text: str) -> bool:
    """Whether a text opens with a code block, rather than with code inside a line."""
    return (text := text.lstrip()).startswith(_MARKS) and bool(fences([text.partition("\n")[0]]))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import, and most notes hold no code

    return MarkdownIt("zero").enable("fence").disable("inline")
