"""A candidate: one proposed change to memory, with its proof."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from sintesis.records import Entry, Fate, in_folder, target_of
from sintesis.records.changes import Edit
from sintesis.text.words import covers, fold, overlap, wording


class Kind(StrEnum):
    NEW = "new"
    CONTRADICTED = "contradicted"
    EXPIRED = "expired"
    SILENT = "silent"
    LOG = "log"
    CONFLICT = "conflict"
    DUPLICATE = "duplicate"
    DEMOTION = "demotion"
    PASSED_OVER = "passed-over"
    FORGET = "forget"
    GRAVESTONE = "gravestone"
    MERGE = "merge"
    DIARY = "diary"


class Status(StrEnum):
    OPEN = "open"
    WAITING = "waiting"  # no report has had room for it yet
    NOTED = "noted"  # asks for no decision
    ACCEPTED = "accepted"
    EDITED = "edited"
    REJECTED = "rejected"
    UNDONE = "undone"
    LAPSED = "lapsed"  # memory changed, so it no longer applies


APPLIED = (Status.ACCEPTED, Status.EDITED)
_FATES = dict.fromkeys((Kind.DUPLICATE, Kind.DEMOTION, Kind.MERGE, Kind.DIARY), Fate.DEMOTED) | {
    Kind.FORGET: Fate.FORGOTTEN
}


@dataclass(frozen=True)
class Evidence:
    """Checked words, from a message or from another entry. Hermes prunes rows, so it stands without its row."""

    quote: str
    message_id: int | None = None
    time: float | None = None
    session: str = ""
    source: str = ""
    entry: Entry | None = None


@dataclass(frozen=True)
class Candidate:
    """`also` leaves together with `old`. A twin is a copy of `old`, and follows it. `number` is its stored row."""

    category: str
    kind: Kind
    store: str
    text: str = ""
    old: Entry | None = None
    reason: str = ""
    evidence: list[Evidence] = field(default_factory=list)
    also: list[Entry] = field(default_factory=list)
    twins: list[Entry] = field(default_factory=list)
    links: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    as_of: float = 0
    is_edited: bool = False
    id: str = ""
    number: int | None = None

    @property
    def target(self) -> str:
        return target_of(self.store)

    @property
    def action(self) -> str:
        if self.kind in (Kind.PASSED_OVER, Kind.GRAVESTONE):
            return "none"
        return "add" if self.old is None else "replace" if self.text else "remove"

    @property
    def retired(self) -> list[Entry]:
        return [self.old, *self.also] if self.old and self.action != "none" else []

    @property
    def said(self) -> list[Evidence]:
        return [evidence for evidence in self.evidence if evidence.entry is None]

    @property
    def witnesses(self) -> list[Entry]:
        return [evidence.entry for evidence in self.evidence if evidence.entry]

    def edits(self, text: str) -> list[Edit]:
        """What accepting it with this wording asks of the writer."""
        if self.kind is Kind.GRAVESTONE:
            return []
        quote = " … ".join(evidence.quote for evidence in self.said)
        edit = Edit(self.id, self.store, text, self.old, _FATES.get(self.kind, Fate.STALE), self.reason, quote)
        kept_copy = next(iter(self.witnesses), None) if self.kind in (Kind.DUPLICATE, Kind.LOG) else None
        return [
            replace(edit, relies_on=kept_copy),
            *(replace(edit, store=entry.store, old=entry, text="") for entry in self.also),
            *(replace(edit, store=twin.store, old=twin, if_present=True) for twin in self.twins),
        ]

    def added_to(self, store: str) -> "Candidate":
        """As a new entry of that store, which retires nothing."""
        return replace(self, store=store, old=None, also=[], twins=[], evidence=self.said)

    def with_twins(self, entries: Sequence[Entry]) -> "Candidate":
        """Hermes copies what it adds into the fact store, and leaves that copy behind when the entry changes."""
        if not self.old or in_folder(self.old.store) or _FATES.get(self.kind):
            return self
        spared, said = {entry.place for entry in self.witnesses}, wording(self.old.text)
        mirrored = (entry for entry in entries if not in_folder(entry.store) and entry.place not in spared)
        copies = [entry for entry in mirrored if said and wording(entry.text) == said]
        if self.old.place in (places := [entry.place for entry in copies]):
            del copies[places.index(self.old.place)]
        return replace(self, twins=copies)

    def repeats(self, other: "Candidate") -> bool:
        """Whether the other makes this one needless, beyond doubt."""
        if not self.old:
            return bool(self.text and other.text) and covers(other.text, self.text)
        ours = {entry.place for entry in (*self.retired, *self.twins)}
        theirs = {entry.place for entry in (*other.retired, *other.twins)}
        files = {entry.store for entry in other.retired if entry.is_file}
        # Of two entries that each speak against the other, one must stay.
        mutual = ours & {entry.place for entry in other.witnesses} and theirs & {
            entry.place for entry in self.witnesses
        }
        return bool(ours & theirs or mutual or self.store in files)

    def shares_quote(self, other: "Candidate") -> bool:
        return any(
            (ours.time, ours.session) == (theirs.time, theirs.session) and _quotes_meet(ours.quote, theirs.quote)
            for ours in self.said
            for theirs in other.said
        )


@dataclass(frozen=True)
class Discarded:
    """What a model proposed and code refused. It has no id, so it can't be ratified."""

    category: str
    text: str
    reason: str
    unsupported: bool = True


class Refused(Exception):
    """Raised with the reason by a check that a proposal fails."""


def _quotes_meet(first: str, second: str) -> bool:
    return fold(first) in fold(second) or fold(second) in fold(first) or overlap(first, second) >= 0.5
