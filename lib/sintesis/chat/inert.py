"""Keeping quoted text as text in a chat. Checked against Hermes 0.19.0.

Hermes makes attachments of `MEDIA:` tags, paths and image links, and each platform has its own markup and mentions.
No one way of escaping works on all of them, so a character that could act gives way to one that looks like it.
"""

import re

_LOOKALIKES = dict(zip("/\\*`_~|@<&:([", "∕⧵∗ˋ＿∼∣＠‹＆꞉❨⁅", strict=True))
_ACTIVE = re.compile(
    r"""[*`]
    | (?<=MEDIA):
    | (?<![\w/.])/(?=\S) | (?<=:/)/ | (?<=[A-Z]:)\\   # the start of a path, an address or a command
    | \\(?=[^\w\s])
    | (?<![^\W_])_ | _(?![^\W_])
    | ~(?=.*~) | \|(?=\|)
    | (?<![^\W_])@(?=\S) | @(?=everyone|here)
    | <(?=[^\s\d]) | &(?=\#?\w+;)
    | (?<=\])\( | (?<=\[)\[ | \[(?=SILENT)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ORIGINALS = str.maketrans({lookalike: original for original, lookalike in _LOOKALIKES.items()})


def inert(line: str) -> str:
    """One pass can uncover another start of a path, so it goes on until nothing is left."""
    while (disarmed := _ACTIVE.sub(lambda found: _LOOKALIKES[found[0]], line)) != line:
        line = disarmed
    return line


def restored(text: str) -> str:
    """For words that the person has copied from one of our messages."""
    return text.translate(_ORIGINALS)
