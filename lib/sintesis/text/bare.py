"""What an entry of a note says, without the markup that its agent puts around it."""

import re

from sintesis.text.spans import Span

SUMMARY_KEYS = ("description:", "name:")  # in a note's front matter
_OPENING = re.compile(
    r"""(?:description|name):[ \t]*+(?:[>|][-+]?\s++|(?P<quote>["']))?"""
    r"|(?>(?:\s*+<!--.*?-->)*)\s*+(?:[-*+] (?:\[[^\]]*+\]\([^)]*+\)\s*+[—–:-]\s*+)?)?",
    re.DOTALL,
)
_COMMENT_AT_END = re.compile(r"\s*<!--(?>(?:(?!-->).)*)-->\s*+\Z", re.DOTALL)


def bare_span(text: str) -> Span:
    """Less a list's mark, an index line's link, a description's key, and comments at either end."""
    opening = _OPENING.match(text)
    start, end = opening.end() if opening else 0, len(text.rstrip())
    if "<!--" in text and (comment := _COMMENT_AT_END.search(text, start)):
        end = comment.start()
    elif opening and opening["quote"] and text.endswith(opening["quote"], start, end):
        end -= 1
    return Span(start, max(start, end))


def bare(text: str) -> str:
    return bare_span(text).of(text)


def with_bare(text: str, words: str) -> str:
    """The text with other words inside its markup. With no words, nothing is left of it."""
    span = bare_span(text)
    if text.startswith(SUMMARY_KEYS) and (quote := text[span.start - 1]) in "\"'" and words != span.of(text):
        words = re.sub(rf"(?<![\\{quote}]){quote}(?!{quote})", "”" if quote == '"' else "’", words)
    return words and text[: span.start] + words + text[span.end :]
