"""Plain data that passes between the stages. Times are Unix seconds."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from enum import StrEnum
from pathlib import PurePath
from typing import Literal

LaneName = Literal["local", "browser", "api", "manual"]
MEMORY, USER, FACTS, DIARY = "memory", "user", "facts", "diary"
DAY = 86_400.0
CROWDED = 0.85
WHOLE_FILE = "file:"
ERASED = "[purged]"


def fingerprint(text: str) -> str:
    """Identify an entry's exact text without keeping a secret that it may hold."""
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def target_of(store: str) -> str:
    """The name that users and models see. A store is one of the four above, or the path of a file in a folder."""
    return PurePath(store).name


def name_of(store: str) -> str:
    """A store as a sentence names it."""
    names = {MEMORY: "MEMORY.md", USER: "USER.md", FACTS: "the fact store", DIARY: "the diary"}
    return names.get(store) or "/".join(PurePath(store).parts[-2:])


def in_folder(store: str) -> bool:
    return store not in (MEMORY, USER, FACTS, DIARY)


class Fate(StrEnum):
    """Why an entry left memory."""

    STALE = "stale"
    DEMOTED = "demoted"
    FORGOTTEN = "forgotten"
    UNDONE = "undone"
    VANISHED = "vanished"
    REWORDED = "reworded"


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
    """One item of memory. `text` is redacted; `key` is the fingerprint of the text as stored.

    `since` is when it came, if we know. `seen` is the earliest time at which we know that it stood as it does now.
    """

    store: str
    text: str
    key: str
    since: float | None = None
    ref: str = ""
    seen: float | None = None

    @property
    def target(self) -> str:
        return target_of(self.store)

    @property
    def written(self) -> date | None:
        """Near enough for telling the year of a date that the entry gives without one."""
        return None if self.since is None else datetime.fromtimestamp(self.since - 7 * DAY, UTC).date()

    @property
    def place(self) -> tuple[str, str]:
        return self.store, self.key

    @property
    def is_file(self) -> bool:
        """Whether it stands for a whole file of a memory folder."""
        return self.key.startswith(WHOLE_FILE)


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

    @property
    def is_crowded(self) -> bool:
        return self.share > CROWDED


@dataclass(frozen=True)
class Check:
    """One line of the doctor's findings. A check that passes with a remedy is a warning."""

    name: str
    ok: bool
    detail: str
    remedy: str = ""
