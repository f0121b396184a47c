"""What is asked of the writer, and the record of what it did."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from sintesis.records import Entry, Fate, Scope, StoreId, where
from sintesis.records.notices import Words

ChangeKind = Literal["ratify", "add", "edit", "pin", "undo", "restore", "outside", "first", "interrupted", "recovery"]
Landed = dict[StoreId, bool | None]  # whether our write to each file or store was made; None if we can't know


@dataclass(frozen=True)
class Edit:
    """Add `text`, or put it in place of `old`, or with no text remove `old`. `label` names it in errors."""

    label: str
    store: StoreId
    text: str = ""
    old: Entry | None = None
    fate: Fate = Fate.STALE
    reason: Words = ""
    quote: str = ""
    if_present: bool = False
    as_file: bool = False
    relies_on: Entry | None = None
    dropped: list[str] = field(default_factory=list)
    is_for_room: bool = False  # `old` is still wanted, so a store that has a second place for it puts it there
    scope: Scope | None = None  # whose memory `store` was when the edit was proposed

    @property
    def owner(self) -> Scope | None:
        return self.old.scope if self.old else self.scope

    def step(self, old: str | None, new: str | None) -> "Step":
        step = Step(self.store, old, new, self.label, self.fate, self.reason, self.quote, self.as_file)
        return replace(step, dropped=self.dropped)


@dataclass(frozen=True)
class Step:
    """One entry that came, went or was reworded, word for word. `row` is all of a removed fact, for putting it back."""

    store: StoreId
    old: str | None
    new: str | None
    label: str = ""
    fate: Fate = Fate.STALE
    reason: Words = ""
    quote: str = ""
    as_file: bool = False
    row: dict[str, Any] | None = None
    new_row: dict[str, Any] | None = None
    dropped: list[str] = field(default_factory=list)  # facts that went with the stale one, and may still be true
    scope: Scope | None = None  # this and `depth` are as in an Entry
    depth: int = 0

    @property
    def where(self) -> str:
        return where(self.store, self.scope, self.depth)

    @property
    def folder(self) -> Path:
        """The memory folder of its note."""
        return Path(self.store).parents[self.depth]

    def reversed(self, reason: str) -> "Step":
        swapped = replace(self, old=self.new, new=self.old, row=self.new_row, new_row=self.row)
        return replace(swapped, fate=Fate.UNDONE, reason=reason, quote="", dropped=[])


@dataclass(frozen=True)
class Rewrite:
    """A file's exact content before and after. None means that there is no file."""

    store: StoreId
    before: str | None
    after: str | None
    mode: int = 0o600
    stamp: int | None = None  # the modification time of the version that a recovery would replace
    new_folders: int = 0  # how many of the folders above it are there for its sake, and go with it if they are empty


@dataclass(frozen=True)
class Plan:
    """What a change would do to one store or to several."""

    steps: list[Step] = field(default_factory=list)
    rewrites: list[Rewrite] = field(default_factory=list)


@dataclass(frozen=True)
class Pin:
    """An entry that a change pinned or set free, known by the fingerprint of its text."""

    store: StoreId
    key: str
    is_on: bool = True


@dataclass(frozen=True)
class Decision:
    candidate: int
    before: str
    after: str


@dataclass(frozen=True)
class Progress:
    """How far a pending change has come. While `landed` is None, the stores know, by what is staged under `token`."""

    token: str
    landed: Landed | None


@dataclass(frozen=True)
class Change:
    """All that one command did, or that someone else did between two commands."""

    kind: ChangeKind
    summary: str
    steps: list[Step] = field(default_factory=list)
    rewrites: list[Rewrite] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    trash: list[Rewrite] = field(default_factory=list)  # what it puts in the trash; a recovery takes it out
    pins: list[Pin] = field(default_factory=list)
    undoes: int | None = None
    purged: bool = False
    id: int = 0
    at: float = 0
    notes: list[Words] = field(default_factory=list)  # what a recovery left as it was, and why
    progress: Progress | None = None

    @property
    def new_folders(self) -> set[Path]:
        """Those that it made, or as an undo removed again."""
        return {folder for rewrite in self.rewrites for folder in Path(rewrite.store).parents[: rewrite.new_folders]}

    @property
    def stores(self) -> set[StoreId]:
        return {step.store for step in self.steps} | {rewrite.store for rewrite in self.rewrites}
