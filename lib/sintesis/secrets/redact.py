"""Replacing secrets with a mark, before text is cut, stored, logged or sent."""

import re
from collections.abc import Callable, Iterable, Iterator

from sintesis.secrets import commands, syntax
from sintesis.secrets.cards import card_numbers
from sintesis.secrets.codes import backup_codes
from sintesis.secrets.keys import keys
from sintesis.secrets.logins import login_passwords
from sintesis.secrets.passwords import told_secrets
from sintesis.secrets.plain import plain
from sintesis.secrets.rule import matches
from sintesis.secrets.tables import table_cells
from sintesis.secrets.values import MARK, Span

__all__ = ["MARK", "redact"]

_PASSES = 4
_RULES = (*syntax.RULES, *commands.RULES)


def redact(text: str, known: Callable[[str], Iterable[Span]] = lambda _: ()) -> str:
    """The text with each secret, and what `known` finds, replaced by MARK. Redacting it again changes nothing."""
    for _ in range(_PASSES + 1):  # a mark can bring two parts together that then look like a secret
        redacted = marked(text, [*secret_spans(text), *known(text)])
        if redacted == text:
            return text
        text = redacted
    return MARK


def redact_lines(text: str) -> list[str]:
    """For showing a text in pieces: a secret is hidden even where what gives it away stands on another line."""
    letters: list[str] = list(text)
    for start, end in secret_spans(text):
        letters[start:end] = ["\n" if letter == "\n" else "\0" for letter in text[start:end]]
    return re.sub("\0++", MARK, "".join(letters)).split("\n")


def secrets_in(texts: Iterable[str]) -> set[str]:
    return {text[start:end] for text in texts for start, end in secret_spans(text)}


def secret_spans(text: str) -> Iterator[Span]:
    """Where the text's secrets stand, in no order. They may overlap."""
    text = plain(text)
    lowered = text.lower()
    yield from matches(_RULES, text, lowered)
    for finder in (keys, told_secrets, login_passwords, backup_codes):
        yield from finder(text, lowered)
    yield from card_numbers(text)
    yield from table_cells(text)


def marked(text: str, spans: Iterable[Span]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        if start >= position and end > start:
            pieces += [text[position:start], MARK]
        position = max(position, end) if end > start else position
    return "".join([*pieces, text[position:]])
