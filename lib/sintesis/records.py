"""Plain data that passes between the stages. Times are Unix seconds."""

import hashlib
from dataclasses import dataclass, field
from datetime import date
from pathlib import PurePath

MEMORY, USER, FACTS, DIARY = "memory", "user", "facts", "diary"
DAY = 86_400.0


def fingerprint(text: str) -> str:
    """Identify an entry's exact text without keeping a secret that it may hold."""
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def target_of(store: str) -> str:
    """The name that users and models see. A store is one of the four above, or the path of a file in a folder."""
    return PurePath(store).name


def in_folder(store: str) -> bool:
    return store not in (MEMORY, USER, FACTS, DIARY)


@dataclass(frozen=True)
class Window:
    """The messages after `start`, up to and including `end`."""

    start: float
    end: float


@dataclass(frozen=True)
class Message:
    """Something that the user typed. It has a `ref` once it is in a digest."""

    id: int
    session: str
    source: str
    time: float
    text: str
    ref: str = ""


@dataclass(frozen=True)
class Entry:
    """One item of memory. `text` is redacted; `key` is the fingerprint of the text as stored."""

    store: str
    text: str
    key: str
    since: float | None = None
    ref: str = ""

    @property
    def target(self) -> str:
        return target_of(self.store)


@dataclass(frozen=True)
class Digest:
    """What one prompt shows to a model: messages in time order, and current memory."""

    today: date
    messages: list[Message] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)


@dataclass(frozen=True)
class Space:
    """How full a memory file is, in characters as Hermes counts them."""

    used: int
    limit: int

    @property
    def share(self) -> float:
        return self.used / max(self.limit, 1)


@dataclass(frozen=True)
class Check:
    """One line of the doctor's findings. A check that passes with a remedy is a warning."""

    name: str
    ok: bool
    detail: str
    remedy: str = ""
