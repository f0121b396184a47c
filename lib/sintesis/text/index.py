"""The index of a memory folder: its names, and the note that each of its lines leads to."""

import re
from urllib.parse import unquote

from sintesis.text.markdown import opens_fence

INDEX = "MEMORY.md"
MORE = "MEMORY-more.md"  # a second index, for the lines that the first has no room for
INDEX_LINE = re.compile(
    r"\s*+[-*+] \[(?P<title>[^\]]*+)\]\((?P<file>[^)]*+)\)(?P<dash>\s*+[—–:-]?\s*+)(?P<hook>.*)", re.S
)
LINK = re.compile(r"\[\[(?P<name>[^\[\]|#\n]++)(?:#[^\[\]|\n]*+)?(?:\|(?P<alias>[^\[\]\n]*+))?\]\]"
                   r"|\[(?P<title>[^\[\]\n]*+)\]\((?P<file>[^()\n]++)\)")  # fmt: skip


def indexed_file(text: str) -> str | None:
    """The file that a line of the index leads to, whatever stands around its one link: a mark, a number, a table."""
    if line := INDEX_LINE.match(text):
        found = [line["file"]]
    else:
        links = LINK.finditer(text) if "[" in text and not opens_fence(text) else ()
        found = [link["file"] or f"{link['name'].removesuffix('.md')}.md" for link in links]
    return unquote(found[0].strip("<> ").partition("#")[0]) if len(found) == 1 and "://" not in found[0] else None
