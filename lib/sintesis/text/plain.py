"""An entry's words for a reader, who has no use for its Markdown."""

import re

from sintesis.text.bare import bare_span

_FRONT_MATTER = re.compile(r"\A---\r?\n.*?\n---\r?\n(?=\s*\S)", re.DOTALL)
_MARKS = (
    re.compile(r"(?<![\w/*])\*\*(\w[^*\n]{0,200}+)(?<![\s/])\*\*(?![\w/])"),
    re.compile(r"(?<!`)`([^`\n]{1,200}+)`(?!`)"),
)
_LINK_TO_NOTE = re.compile(r"\[([^\[\]\n]{1,200}+)\]\([^():\s]{1,200}\.md\)")
_LIST_MARK = re.compile(r"\A[-*+] ")


def plain(text: str) -> str:
    """Without a list's mark, bold, code marks and the addresses of notes. No word is left out."""
    for mark in (*_MARKS, _LINK_TO_NOTE):
        text = mark.sub(r"\1", text)
    return _LIST_MARK.sub("", text)


def plain_pair(old: str, new: str) -> tuple[str, str]:
    """Both sides of a change. Markup stays where the change is to the markup."""
    if not (old and new):
        return plain(old), plain(new)
    spans = bare_span(old), bare_span(new)
    frames = {(text[: span.start], text[span.end :]) for text, span in zip((old, new), spans, strict=True)}
    if len(frames) == 1:
        old, new = spans[0].of(old), spans[1].of(new)
    has_same_links = [link[0] for link in _LINK_TO_NOTE.finditer(old)] == [
        link[0] for link in _LINK_TO_NOTE.finditer(new)
    ]
    return (plain(old), plain(new)) if has_same_links and plain(old) != plain(new) else (old, new)


def without_front_matter(note: str) -> str:
    return _FRONT_MATTER.sub("", note)
