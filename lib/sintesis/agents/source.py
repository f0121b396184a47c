"""What every source does: give the messages that a person typed."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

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


@dataclass(frozen=True)
class Searched:
    """`reach` says whether the messages are all that there are, those that an index gave, or only the newest."""

    messages: list[Message] = field(default_factory=list)  # not redacted
    reach: Literal["all", "index", "recent"] = "recent"
    unsettled: set[int] = field(default_factory=set)  # the positions of subjects with too many finds to read


@runtime_checkable
class Searchable(Protocol):
    """A source that can look beyond the week without reading its whole history."""

    def search(self, subjects: Sequence[Collection[str]], window: Window) -> Searched:
        """The newest messages outside the window, and older ones with words that begin as a subject's roots do."""
