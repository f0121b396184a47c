"""Printing. Whatever passes through here can't steer the terminal, and has colour only where that is wanted."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from sintesis.api import printable


def say(*lines: str, colour: str | None = None, bold: bool = False, to_errors: bool = False) -> None:
    stream = sys.stderr if to_errors else sys.stdout
    text = printable("\n".join(lines))
    # cron's bare environment may promise only ASCII.
    text = text.encode(stream.encoding or "utf-8", errors="replace").decode(stream.encoding or "utf-8")
    if (colour or bold) and not os.environ.get("NO_COLOR"):
        text = click.style(text, fg=colour, bold=bold or None)
    click.echo(text, err=to_errors)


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
