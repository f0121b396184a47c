"""The format of MEMORY.md and USER.md, checked against Hermes 0.13.0 and 0.19.0."""

import re
from collections.abc import Sequence

DELIMITER = "\n§\n"
_DELIMITER_LINE = re.compile(r"^[^\S\n]*+§[^\S\n]*+$", re.MULTILINE)


def parse(content: str | None) -> list[str]:
    """A file's entries. It tolerates a byte-order mark, CRLF, blank lines and a trailing delimiter."""
    text = re.sub("\r\n?", "\n", (content or "").removeprefix("\ufeff"))
    return [entry for piece in _DELIMITER_LINE.split(text) if (entry := piece.strip())]


def join(entries: Sequence[str]) -> str:
    """The entries as a file, in the one form that Hermes accepts. Its length counts against the size limit."""
    return DELIMITER.join(entries)


def holds_delimiter(text: str) -> bool:
    return bool(_DELIMITER_LINE.search(text))
