"""Backup and recovery codes: a label, then a list of codes in a line or down the page."""

import re
from collections.abc import Iterator

from sintesis.secrets.passwords import HINTS
from sintesis.secrets.values import HARMLESS, MARK, Span
from sintesis.text.languages import any_of

_NAME = any_of("password_codes", r"\b")
_LABEL = re.compile(
    rf"{_NAME}"
    rf"(?:[^\n:.?!\d\[]{{0,60}}?(?::|(?=\n)|\b(?:are|{any_of('password_is')})\b:?))?",
    re.IGNORECASE,
)
# Punctuation, a list's bullets and numbers, a short word such as "and", and the codes that are hidden already.
_GAP = re.compile(rf"(?>(?:[\s,;`*•|\"'–—-]|\d\d?[.)]\s|(?:and|und|et|dan|[eyи])\s|{re.escape(MARK)}){{0,60}})")
_CODE = re.compile(
    r"(?a)(?:\d{3,5}(?: \d{3,5}){1,7}|(?:[a-z\d]{4} ){3,15}[a-z\d]{4}|(?:[A-Z\d]{4} ){3,15}[A-Z\d]{4}"
    r"|[A-Za-z\d]{2,64}+(?>(?:-[A-Za-z\d]{2,12}+){0,15}))(?![\w-]|\.\w)"
)
_SHORTEST = 6


def backup_codes(text: str, lowered: str) -> Iterator[Span]:
    if any(map(lowered.__contains__, HINTS)):
        for label in _LABEL.finditer(text):
            yield from _listed(text, label.end())


def _listed(text: str, position: int) -> Iterator[Span]:
    """A code may chance to have no digit. It counts if it is laid out like the one before."""
    layout = ""
    while (gap := _GAP.match(text, position)) and (code := _CODE.match(text, gap.end())):
        before, layout = layout, re.sub(r"\w", "x", code[0])
        is_code = any(map(str.isdigit, code[0])) or (layout == before and not code[0].isalpha())
        if not is_code or len(code[0]) < _SHORTEST or HARMLESS.fullmatch(code[0]):
            return
        yield code.span()
        position = code.end()
