"""The crontab line, written so that it means the same to every cron, whatever its paths hold.

A % ends cron's command, a newline ends its line, and crons differ on what two backslashes mean. So a word with any of
these is left for the shell to spell, from octal escapes that no cron touches.
"""

import os
import shlex
from collections.abc import Mapping, Sequence

_EVERY_TEN_MINUTES = "*/10 * * * *"


def line(variables: Mapping[str, str], arguments: Sequence[str]) -> str:
    """Any variable or argument that holds a newline must be a path."""
    settings = [f"{name}={_word(value)}" for name, value in variables.items()]
    return " ".join([_EVERY_TEN_MINUTES, *settings, *map(_word, arguments)])


def _word(text: str) -> str:
    if all(map(_is_safe, text)):
        return shlex.quote(text)
    if text.endswith("\n"):
        text += "/"  # the shell would drop a final newline, and a folder's path may end in a slash
    spelled = "".join(char if _is_safe(char) and char != "'" else _octal(char) for char in text)
    return f"\"$(printf '{spelled}')\""


def _is_safe(char: str) -> bool:
    return char.isprintable() and char not in "%\\"


def _octal(char: str) -> str:
    return "".join(f"\\{byte:03o}" for byte in os.fsencode(char))
