"""What passes between a chat and the service that decides."""

from collections.abc import Iterable
from dataclasses import dataclass, field

_ANY_CASE = ("irc", "email")


def is_listed(platform: str, name: str, listed: Iterable[str]) -> bool:
    """Whether a user or a chat is among the `platform:id` items. An id means nothing on another platform."""
    platform = platform.lower()
    fold = str.casefold if platform in _ANY_CASE else str
    pairs = (item.partition(":") for item in listed)
    return bool(name) and any(on.lower() == platform and fold(each) == fold(name) for on, _, each in pairs)


def slash_command(platform: str) -> str:
    """Slack keeps slash commands for those in its app's manifest, so Hermes takes "!" there."""
    return "!sintesis" if platform == "slack" else "/sintesis"


@dataclass(frozen=True)
class Sender:
    """Who sent a command. `rooms` is empty in a private chat; else it is the chat, and any that this is a thread of."""

    platform: str
    user: str
    rooms: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.platform}:{self.user}"


@dataclass(frozen=True)
class Reach:
    """What a summary may show, and how its reader can answer."""

    shows_words: bool = True
    command: str = ""  # the chat command, if it can work
    is_chat: bool = False  # it is known to be delivered to a chat where that is so
    unlisted_room: str = ""  # a shared chat that it is delivered to, and that may not show memory


@dataclass(frozen=True)
class Answer:
    """Ids or ranges, as the person gave them. `words` are their own for the one id that they accept."""

    accept: list[str] = field(default_factory=list)
    reject: list[str] = field(default_factory=list)
    report: str = ""
    words: str | None = None
    everywhere: bool = False
    sent: float | None = None  # when, by the platform's clock
