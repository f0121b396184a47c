"""Judging a value by its look: a secret, a reference to one, or something harmless."""

import re

from sintesis.records import MARK as MARK

Span = tuple[int, int]
CJK = "\u3040-\u30ff\u3400-\u9fff"  # no space parts these letters from a secret beside them

_BRACKET_CHARS = 200
_REFERENCE = re.compile(
    r"\$\{?[A-Z_][A-Z0-9_]*+\}?|\$[a-z_]++|%\w++%|[*x.•…]++|\W|\*[a-z]++\*"
    r"|(?:~|\.{0,2})/[\w.-]++(?>(?:/[\w.-]*+)+)|~/\S++|https?://\S++"
    r"|(?:os|self|process|env|config|settings|args)\.[\w.]++|(?i:none|null|nil|true|false|str|string|password|token)"
    r"|(?i:your[-_][a-z_-]++)"
)
# A substitution, a placeholder or a call. With no closing bracket it is a password that has a bracket in it.
_BRACKETED = re.compile(
    r"\$\([^)\n]*+\)|(?:\$\{\w|\{\{)[^}\n]*+\}|[A-Za-z_.]++[(\[]\n"
    r"""|(?:\{\w++\}|<[\w -]++>|[A-Za-z_.]++[(\[](?:[A-Za-z_"'][^)\]\n]*+)?[)\]])(?![\w!@#$%])"""
)
HARMLESS = re.compile(
    r"[\w.+-]++@[\w-]++\.[a-z.]++|\d{4}-\d\d-\d\d|\d\d?[/:]\d\d?(?:/\d++)?|v?\d++(?>(?:\.\d++)+)"
    r"|\d{1,4}(?:(?>(?:-[a-z]++)+)|[kmgt]?b|m?s|[dhkmx]|st|nd|rd|th|[ap]m|fa|chars?|bits?)"
    r"|[\w-]++\.(?:com|org|net|io|txt|json|ya?ml|pem|env|md|py|kdbx|pub)|[A-Z]++(?>(?:_[A-Z]++)+)"
    r"|(?i:1password|ssh-\w++|[bs]crypt\w*+|(?:id_)?ed25519\w*+|(?:sha|aes|rsa|utf|base|argon|wpa|oauth|fido|[hre]s)-?\d++[a-z]{0,2})"
)
_OPEN_KEY = re.compile(r"(?i)(?:primary|foreign|sort|partition|cache|public|publishable|host|hot)[ _-]key$")


def is_public_key(text: str, end: int) -> bool:
    """Whether the name that ends there is of a key that locks nothing: a public one, or a table's."""
    return bool(_OPEN_KEY.search(text, max(end - 16, 0), end))


def is_reference(value: str, text: str = "", end: int = 0) -> bool:
    """Whether a value only stands for a secret: a variable, a placeholder, a path, or our own mark.

    A bracket that the value opens may close in the text, after the value's end.
    """
    if _BRACKETED.match(value + text[end : end + _BRACKET_CHARS]):
        return True
    value = value.rstrip(".,;") or value
    return value.startswith(MARK) or bool(_REFERENCE.fullmatch(value) or _REFERENCE.fullmatch(value.rstrip(")}")))


def looks_secret(value: str) -> bool:
    """Whether a value is unlike any word, by its digits or symbols or by its length."""
    if len(value) < 4 or HARMLESS.fullmatch(value) or "://" in value or "](" in value:
        return False
    if value.isalpha():
        return value.isascii() and len(value) >= 20
    return bool(re.search(r"[\d@#$%^&*+=~]|[!?]\w", value))


def is_strong(value: str) -> bool:
    """Whether it mixes letters, digits and symbols as only a password does, and so needs little to introduce it."""
    kinds = (r"[a-z]", r"[A-Z]", r"\d", r"[!#$%&*@?^]")
    is_one_word = re.fullmatch(r"[\w!#$%&*@?^+-]{8,40}", value) and not is_reference(value)
    return bool(is_one_word) and all(re.search(kind, value.rstrip("?")) for kind in kinds)
