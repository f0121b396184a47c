"""Plain data that passes between the stages. Times are Unix seconds."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from enum import StrEnum
from functools import cached_property
from pathlib import PurePath
from typing import Any

from sintesis.errors import SintesisError
from sintesis.translation import Phrase

DAY = 86_400.0
CROWDED = 0.85
WHOLE_FILE = "file:"
MARK = "[REDACTED]"  # stands for a secret
ERASED = "[purged]"


def fingerprint(text: str) -> str:
    """Identify an entry's exact text without keeping a secret that it may hold."""
    return hashlib.sha256(text.encode()).hexdigest()[:24]


class StoreId(str):
    """The identity of a store: a fixed word, or the whole path of a note in a memory folder."""

    @cached_property
    def is_note(self) -> bool:
        return PurePath(self).is_absolute()

    @property
    def target(self) -> str:
        """What models and scripts call it."""
        return PurePath(self).name

    @property
    def name(self) -> str:
        """What a sentence calls it."""
        return "/".join(PurePath(self).parts[-2:]) if self.is_note else _NAMES[self]

    def path_within(self, depth: int) -> str:
        """A note's path from the memory folder in which it lies so many subfolders down."""
        return "/".join(PurePath(self).parts[-1 - depth :])

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> Any:
        from pydantic_core import core_schema

        return core_schema.no_info_after_validator_function(cls, core_schema.str_schema())


MEMORY, USER, FACTS, DIARY = map(StoreId, ("memory", "user", "facts", "diary"))
_NAMES = {MEMORY: "MEMORY.md", USER: "USER.md", FACTS: Phrase("the fact store"), DIARY: Phrase("the diary")}


class AgentName(StrEnum):
    HERMES = "hermes"
    CLAUDE_CODE = "claude-code"
    OPENCLAW = "openclaw"

    @property
    def brand(self) -> str:
        return "OpenClaw" if self is AgentName.OPENCLAW else self.replace("-", " ").title()


@dataclass(frozen=True)
class Scope:
    """Whose memory a note is, and where it applies. `project` is a folder's path, or empty for everywhere."""

    agent: AgentName
    project: str = ""

    def __str__(self) -> str:
        return f"{self.agent.brand} ({PurePath(self.project).name})" if self.project else self.agent.brand

    def sees(self, other: "Scope") -> bool:
        """Whether the agent has that memory before it when it works here."""
        return other.agent is self.agent and other.project in ("", self.project)


HERMES = Scope(AgentName.HERMES)


def where(store: StoreId, scope: Scope | None, depth: int = 0) -> str:
    """What a sentence calls a store, so that the MEMORY.md of one agent can't be taken for another's."""
    return f"{scope}: {store.path_within(depth)}" if scope else store.name


class LaneName(StrEnum):
    LOCAL = "local"
    BROWSER = "browser"
    API = "api"
    HERMES = "hermes"
    COMMAND = "command"
    MANUAL = "manual"


class TaskName(StrEnum):
    WEEKLY = "weekly"
    FORGET = "forget"
    COMPACT = "compact"
    AUDIT = "audit"


class Fate(StrEnum):
    """Why an entry left memory."""

    STALE = "stale"
    DEMOTED = "demoted"
    FORGOTTEN = "forgotten"
    UNDONE = "undone"
    VANISHED = "vanished"
    REWORDED = "reworded"
    EDITED = "edited"


@dataclass(frozen=True)
class Window:
    """The messages after `start`, up to and including `end`."""

    start: float
    end: float


@dataclass(frozen=True)
class Message:
    """Something that the user typed. It has a `ref` once it is in a digest."""

    id: int | str
    session: str
    source: str
    time: float
    text: str
    ref: str = ""
    whole: str = ""  # the text before a digest shortened it, for checking a quote. No prompt shows it.
    agent: str = ""  # the end of the agent's turn before it, or the question that it answers
    origin: str = "hermes"  # the agent that it was typed to
    project: str = ""  # as in a Scope, if that agent keeps a memory for each project

    @property
    def size(self) -> int:
        """The characters that it takes of a digest."""
        return len(self.text) + len(self.agent)

    @property
    def told(self) -> Scope:
        return Scope(AgentName(self.origin), self.project)

    @property
    def conversation(self) -> tuple[str, str]:
        """Two agents may give their sessions the same name."""
        return self.origin, self.session


@dataclass(frozen=True)
class Entry:
    """One item of memory, with its secrets redacted."""

    store: StoreId
    text: str
    key: str  # the fingerprint of the text as stored
    since: float | None = None  # when it entered memory, if we know
    ref: str = ""
    seen: float | None = None  # it has not changed since this time
    is_pinned: bool = False
    scope: Scope | None = None  # None in Hermes's stores, the diary and the `memory_dir`
    depth: int = 0  # how many subfolders down its note lies in its memory folder

    @property
    def where(self) -> str:
        return where(self.store, self.scope, self.depth)

    @property
    def target(self) -> str:
        return self.store.target

    @property
    def owner(self) -> Scope:
        return self.scope or HERMES

    @property
    def written(self) -> date | None:
        """Roughly when it was written, which gives the year of a date that has none."""
        return None if self.since is None else datetime.fromtimestamp(self.since - 7 * DAY, UTC).date()

    @property
    def written_by(self) -> date | None:
        """The same, or for an entry of unknown age the day that we first saw it: its dates are no later for that."""
        return self.written or (datetime.fromtimestamp(self.seen, UTC).date() if self.seen else None)

    @property
    def place(self) -> tuple[StoreId, str]:
        return self.store, self.key

    def may_hide_another_secret_than(self, other: "Entry") -> bool:
        """Two entries can read the same once they are redacted, and hold different passwords."""
        return MARK in self.text and self.key != other.key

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
    """How full a memory file is, in characters as its agent counts them."""

    used: int
    limit: int
    lines: int = 0
    line_limit: int = 0  # 0 if its agent doesn't count lines
    scope: Scope | None = None

    def __str__(self) -> str:
        return str(self.phrase)

    @property
    def phrase(self) -> Phrase:
        if not self.line_limit:
            return Phrase("{used:,} of {limit:,} characters", used=self.used, limit=self.limit)
        return Phrase(
            "{lines:,} of {line_limit:,} lines and {used:,} of {limit:,} characters",
            lines=self.lines,
            line_limit=self.line_limit,
            used=self.used,
            limit=self.limit,
        )

    @property
    def share(self) -> float:
        """Of the limit that it is nearer to."""
        return max(self.used / max(self.limit, 1), self.lines / self.line_limit if self.line_limit else 0)

    def where(self, store: StoreId) -> str:
        return where(store, self.scope)

    @property
    def is_over(self) -> bool:
        return self.share > 1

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

    @classmethod
    def of(cls, name: str, attempt: Callable[[], str]) -> "Check":
        """It passes with what the attempt returns, or fails with the error that it raises."""
        try:
            return cls(name, True, attempt())
        except SintesisError as error:
            return cls(name, False, error.problem, error.remedy)
