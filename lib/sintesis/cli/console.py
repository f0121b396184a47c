"""Printing. Whatever passes through here can't steer the terminal, and has colour only where that is wanted."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

import click

from sintesis.api import printable


def say(*lines: str, colour: str | None = None, bold: bool = False, to_errors: bool = False) -> None:
    click.echo(_styled("\n".join(lines), colour, bold, sys.stderr if to_errors else sys.stdout), err=to_errors)


def say_in_colours(*parts: tuple[str, str | None]) -> None:
    """One passage, whose coloured parts are bold too."""
    click.echo("".join(_styled(text, colour, bool(colour), sys.stdout) for text, colour in parts if text))


def _styled(text: str, colour: str | None, bold: bool, stream: TextIO) -> str:
    # cron's bare environment may promise only ASCII.
    text = printable(text).encode(stream.encoding or "utf-8", errors="replace").decode(stream.encoding or "utf-8")
    is_wanted = (colour or bold) and not os.environ.get("NO_COLOR")
    return click.style(text, fg=colour, bold=bold or None) if is_wanted else text


def can_print(text: str) -> bool:
    """Python writes UTF-8 even in the C locale, so a terminal that has asked for no more than ASCII is told by that."""
    asked = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
    encoding = "ascii" if asked in ("C", "POSIX") or os.environ.get("TERM") == "dumb" else sys.stdout.encoding
    return text.encode(encoding or "utf-8", errors="ignore").decode(encoding or "utf-8") == text


def emit(fields: dict[str, Any]) -> None:
    click.echo(json.dumps(fields, default=str))


@contextmanager
def working(doing: str) -> Iterator[None]:
    """A spinner, at a terminal only."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console

    with Console(stderr=True).status(f"{doing}…", spinner_style="none"):
        yield
