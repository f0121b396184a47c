"""Making a stretch of a message a statement that can be understood alone, or finding that it is only a scrap."""

import re

from sintesis.digest.shorten import CUT_OPENING
from sintesis.lanes.local.correction import REDACTED
from sintesis.text.languages import any_of, cue
from sintesis.text.names import find_names
from sintesis.text.spans import segments
from sintesis.text.words import is_unspaced, words

_LONGEST, _FEWEST_WORDS = 260, 3
_LEANS_BACK = re.compile(rf"(?:{any_of('leans_back')})\b", re.IGNORECASE)
_BREAKS_OFF = re.compile(rf"(?:[:：(]|\b{any_of('breaks_off')})\s*\Z", re.IGNORECASE)
_FIRST_PERSON = cue("first_person")
_ITEM_MARK = re.compile(r"\A[-*•+]\s+")
_PAIRS = {"(": ")", "[": "]", "{": "}", "“": "”", "（": "）"}
_SYNTAX = re.compile(r"[{};]\s*\Z|&&|\|\||=>|->|\w\(\)|\$[A-Z_]{2}|\s=+\s|\*\*|</?[a-z]+>")


def whole(text: str, passage: str) -> str:
    """The text, with the words before it if it leans on them, as "he has chess club" does. Empty for a scrap."""
    if _LEANS_BACK.match(text):
        # With nothing to lean on, "they moved me to days" still says whom it is about.
        text = _with_subject(text, passage[: passage.find(text)]) or (text if _FIRST_PERSON.search(text) else "")
    text = _ITEM_MARK.sub("", text)
    return "" if _is_scrap(text) else text


def _with_subject(text: str, before: str) -> str:
    """From the name just before the text, or else from the nearest sentence that doesn't lean back itself."""
    starts = [start for start, end in find_names(before) if not words(before[end:])]
    starts += [span.start for span in reversed(segments(before)) if span.kind == "prose"]
    return next((before[start:] + text for start in starts if not _LEANS_BACK.match(before, start)), "")


def _is_scrap(text: str) -> bool:
    return (
        len(text) > _LONGEST
        or "\n" in text
        or CUT_OPENING in text
        or REDACTED in text
        or (len(words(text)) < _FEWEST_WORDS and not is_unspaced(text))
        or any(text.count(opening) != text.count(closing) for opening, closing in _PAIRS.items())
        or bool(_BREAKS_OFF.search(text) or _SYNTAX.search(text))
    )
