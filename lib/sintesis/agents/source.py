"""What every source does: give the messages that a person typed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from sintesis.records import Check, Message, Window
from sintesis.records.notices import Notice


@dataclass(frozen=True)
class Reading:
    messages: list[Message]  # in time order, and not yet redacted
    doubtful: int = 0  # left out, since they may be someone else's
    warnings: list[Notice] = field(default_factory=list)
    mark: str = ""


class Source(Protocol):
    name: str  # its cursor is stored under this

    def check(self) -> Check:
        """Whether it can be read."""

    def read(self, window: Window, mark: str) -> Reading:
        """`mark` is what the previous reading left, so that a source can find a message that it stored late."""

    def history(self, window: Window) -> Iterator[Reading]:
        """A window of any length, in readings that follow each other in time and are each small enough to hold."""
