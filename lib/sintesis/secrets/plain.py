"""A text as the rules read it: of the same length, with one kind of punctuation, no emphasis and no public keys."""

import re

_PUNCTUATION = str.maketrans("：，、；。（）？＝／’\u00a0\u202f\u3000«»„「」\r", ":,,;.()?=/'   “”““” ")
_GERMAN_QUOTES = re.compile("(?<=„)([^„“”\n]{1,200})“")
_BOLD = re.compile(r"(?<![\w*])\*\*(?=[^\s*])([^*\n]{1,200}+)\*\*(?!\w)")
_TWO_BACKTICKS = re.compile(r"(?<!`)``([^`\n]{1,200}+)``(?!`)")
_PUBLIC_HINTS = ("AAAA", "-----BEGIN", "SHA256:", "sha256-", "sha384-", "sha512-", "pk_", "age1", ";base64,")
_PUBLIC = re.compile(
    r"(?a)(?<![\w+/])(?:(?<=[a-z\d] )AAAA[BCEGI][\w+/]{40,}+=*+"  # OpenSSH
    r"|-----BEGIN (?:[A-Z]{1,9} )?(?:PUBLIC KEY|CERTIFICATE)[A-Z ]{0,9}-----(?>(?:\s{1,4}+[A-Za-z0-9+/=]{16,}+)*)"
    r"|(?:SHA256:|sha(?:256|384|512)-|(?<=;)base64,)[A-Za-z0-9+/]{40,}+=*+"
    r"|pk_(?:live|test)_\w++|age1[a-z0-9]{58}\b)"
)


def plain(text: str) -> str:
    if not text.isascii() or "\r" in text:
        text = _GERMAN_QUOTES.sub(r"\1”", text).translate(_PUNCTUATION)
    if "**" in text:
        text = _BOLD.sub(r"  \1  ", text)
    if "``" in text:
        text = _TWO_BACKTICKS.sub(r" `\1` ", text)
    if any(map(text.__contains__, _PUBLIC_HINTS)):
        text = _PUBLIC.sub(lambda found: "." * len(found[0]), text)
    return text
