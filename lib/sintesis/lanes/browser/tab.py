"""The browser tab that a driver provides, and how it can fail. A driver knows nothing of chats."""

from abc import ABC, abstractmethod

from sintesis.lanes.lane import LaneError

QUOTED_CHARS = 200  # of what a site or a server says, in a message of ours


class Unreachable(LaneError):
    """The browser or the site can't be had just now."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem, remedy, retry_after=0)


class TabLost(Unreachable):
    def __init__(self, why: str) -> None:
        super().__init__(f"The browser's tab was lost: {why}.", "Check that the machine has memory to spare.")


class Interrupted(Exception):
    """A script gave no result, as when the page moves on under it. It may have run, and the tab lives."""


class Tab(ABC):
    @abstractmethod
    def goto(self, url: str) -> int | None:
        """Load a page and return its HTTP status, if known. Raises Unreachable."""

    @abstractmethod
    def evaluate(self, expression: str) -> object:
        """The awaited value of an expression, which may be run more than once. Raises Interrupted or TabLost."""

    @abstractmethod
    def screenshot(self) -> bytes | None:
        """A PNG, if one can be had."""


def site_unreachable(address: str, why: str) -> Unreachable:
    return Unreachable(
        f"Can't reach {address}: {why}.", "Check the network, that the site is up, and its `url` in config.toml."
    )
