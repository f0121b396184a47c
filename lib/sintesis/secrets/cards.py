"""Payment card numbers: an issuer's prefix at that issuer's length, and the right check digit."""

import re
from collections.abc import Iterator

from sintesis.secrets.values import Span

# In one run, or grouped as cards print it. Not part of a longer number, a fraction, a name or a URL.
_NUMBER = re.compile(
    r"(?a)[2-6](?<![\w/.+#-].)(?<!\d{4} .)\d{3}"
    r"(?:\d{10,15}|([ -])(?:\d{6}\1\d{4,5}|\d{4}\1\d{4}\1\d{4}(?P<more>\1\d{3}\b)?))(?![\w-]|\.\d| \d{4} \d)"
)
_ISSUED = re.compile(
    r"(?:4\d|5[1-5]|2[2-7]|35|6[045])\d{14}"  # Visa, Mastercard and Mir, JCB, Discover
    r"|3[47]\d{13}|3[068]\d{12}|62\d{14,17}"  # American Express, Diners, UnionPay
)


def card_numbers(text: str) -> Iterator[Span]:
    for found in _NUMBER.finditer(text):
        ends = [found.end(), found.start("more")] if found["more"] else [found.end()]  # three more may be its CVV
        if any(_is_card(re.sub("[ -]", "", text[found.start() : end])) for end in ends):
            yield found.span()


def _is_card(digits: str) -> bool:
    if not _ISSUED.fullmatch(digits):
        return False
    from stdnum import luhn  # slow to import, and seldom needed

    return bool(luhn.is_valid(digits))
