"""What the person's chat has been shown, and what was last done from it.

The file holds none of their text, and is only a hint: without it, a reply that names no report is questioned more.
"""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sintesis.errors import SintesisError
from sintesis.locks import hold
from sintesis.state.stored import from_json, to_json
from sintesis.textfile import write_atomically

_LOCK_SECONDS = 5


@dataclass(frozen=True)
class Focus:
    """The marker of the report that the person last listed or named, and when they turned to it."""

    report: str
    since: float = 0


@dataclass(frozen=True)
class Listed:
    """The name of the report that was last listed, and the first id that the list had no room for."""

    report: str
    following: str
    newest: str  # the marker of the newest report then; a later one's summary is a later list


@dataclass(frozen=True)
class Exchanged:
    focus: dict[str, Focus] = field(default_factory=dict)  # for each task
    change: tuple[int, float] | None = None  # the number and time of the last change that was made from the chat
    listed: Listed | None = None


class Exchanges:
    def __init__(self, home: Path) -> None:
        self._path = home / "chat.json"

    def read(self) -> Exchanged:
        try:
            return from_json(Exchanged, self._path.read_text(encoding="utf-8"))
        except (OSError, ValueError, sqlite3.DatabaseError):
            return Exchanged()

    def update(self, changed: Callable[[Exchanged], Exchanged]) -> None:
        """A failure here must not hide a change that was made. What is out of date is dropped instead."""
        try:
            with hold(self._path.with_suffix(".lock"), _LOCK_SECONDS):
                before = self.read()
                if (after := changed(before)) != before:
                    write_atomically(self._path, to_json(after))
        except (OSError, SintesisError):
            with suppress(OSError):
                self._path.unlink()
