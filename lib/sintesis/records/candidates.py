"""A candidate: one proposed change to memory, with its proof."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from sintesis.records import HERMES, AgentName, Entry, Fate, Scope, StoreId, where
from sintesis.records.changes import Edit
from sintesis.records.notices import Words
from sintesis.text.bare import bare
from sintesis.text.rewording import are_independent
from sintesis.text.spans import Borrowed
from sintesis.text.words import covers, fold, one_line, overlap, stems, wording


class Category(StrEnum):
    """A report's sections. The letter opens each id."""

    NEW = "A"
    STALE = "B"
    PASSED_OVER = "C"
    DIARY = "D"
    FORGET = "F"
    COMPACT = "M"
    AUDIT = "S"


class Kind(StrEnum):
    NEW = "new"
    CONTRADICTED = "contradicted"
    EXPIRED = "expired"
    SILENT = "silent"
    LOG = "log"
    CONFLICT = "conflict"
    UNSUPPORTED = "unsupported"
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
    LAPSED = "lapsed"  # memory changed, or something later overtook it
    AGED = "aged"  # it stayed undecided for too long


CARRIED_OVER = (Category.NEW, Category.STALE)  # the next weekly report takes these up while they are undecided
APPLIED = (Status.ACCEPTED, Status.EDITED)
_FATES = dict.fromkeys((Kind.DUPLICATE, Kind.DEMOTION, Kind.MERGE, Kind.DIARY), Fate.DEMOTED) | {
    Kind.FORGET: Fate.FORGOTTEN
}


@dataclass(frozen=True)
class Evidence:
    """Checked words, from a message or from another entry. They outlast the message, which may be pruned."""

    quote: str
    message_id: int | str | None = None
    time: float | None = None
    session: str = ""
    source: str = ""
    entry: Entry | None = None
    sentence: str = ""  # around the quote
    borrowed: Borrowed = ""
    agent: str = ""  # the turn that the words answer
    origin: str = "hermes"  # this and `project` are the message's
    project: str = ""

    @property
    def shown(self) -> str:
        """A quote by itself can mislead, so it is shown alone only where no sentence was stored."""
        return self.sentence or one_line(self.quote, 600)

    @property
    def said_to(self) -> Scope:
        return Scope(AgentName(self.origin), self.project)

    @property
    def channel(self) -> str:
        """Where it was typed: one of Hermes's sources, or another agent."""
        return self.source if self.origin == AgentName.HERMES else str(self.said_to)

    @property
    def exchange(self) -> str:
        return f"{self.agent} {self.shown}"

    @property
    def told(self) -> str:
        """The quote on one line of a log, where a bare "yes" would explain nothing."""
        return f"{self.quote} [in reply to: {self.agent}]" if self.agent else self.quote

    @property
    def speaker(self) -> str:
        return {"": "you", "quoted": "quoted in your message", "pasted": "pasted in your message"}[self.borrowed]


@dataclass(frozen=True)
class Copy:
    """Another entry that holds the same stale fact, and its whole text once that fact is changed."""

    entry: Entry
    text: str


@dataclass(frozen=True)
class Addition:
    """A candidate's new fact, as a new entry of another agent's memory."""

    store: StoreId
    text: str
    scope: Scope | None = None
    label: str = ""  # opens the text, and names the project that it is about
    is_courtesy: bool = False  # code added it to a correction, and it is left out where it doesn't fit

    @property
    def owner(self) -> Scope:
        return self.scope or HERMES

    @property
    def where(self) -> str:
        return where(self.store, self.scope)


@dataclass(frozen=True)
class Candidate:
    category: Category
    kind: Kind
    store: StoreId
    text: str = ""
    old: Entry | None = None
    reason: Words = ""
    evidence: list[Evidence] = field(default_factory=list)
    also: list[Entry] = field(default_factory=list)  # leave together with `old`
    twins: list[Entry] = field(default_factory=list)  # copies of `old`, which change as it does
    links: list[Entry] = field(default_factory=list)  # link to `old`, and are cleaned when it goes
    warnings: list[Words] = field(default_factory=list)
    as_of: float = 0
    is_edited: bool = False
    outdated: list[str] = field(default_factory=list)  # the facts of `old` that it says are no longer true
    dropped: list[str] = field(default_factory=list)  # its other facts that would go all the same
    copies: list[Copy] = field(default_factory=list)
    mentions: list[Entry] = field(default_factory=list)  # facts elsewhere that name the old value, and stay
    id: str = ""  # in its report, such as "B1"
    number: int | None = None  # in our database
    scope: Scope | None = None  # of the store that a new entry goes to
    is_personal: bool = False  # about the person, so that no project bounds it
    additions: list[Addition] = field(default_factory=list)

    @property
    def owner(self) -> Scope:
        return self.old.owner if self.old else self.scope or HERMES

    @property
    def where(self) -> str:
        return self.old.where if self.old else where(self.store, self.scope)

    @property
    def target(self) -> str:
        return self.store.target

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

    def proof(self, text: str) -> list[Evidence]:
        """The fewest quotes that speak of all that this wording changes. Of equals, the one that was said last."""
        changing = stems(text) ^ stems(self.old.text if self.old else "")
        chosen: list[Evidence] = []
        for _ in self.said if self.old else self.said[:1]:
            best = max(reversed(self.said), key=lambda e: (len(changing & stems(e.exchange)), e.time or 0))
            if chosen and not changing & stems(best.exchange) & stems(text):
                break
            chosen.append(best)
            changing -= stems(best.exchange)
        return [evidence for evidence in self.said if evidence in chosen]

    @property
    def witnesses(self) -> list[Entry]:
        return [evidence.entry for evidence in self.evidence if evidence.entry]

    @property
    def reached(self) -> list[Scope]:
        """Whose memories accepting it changes."""
        return [self.owner, *(copy.entry.owner for copy in self.places), *(new.owner for new in self.additions)]

    @property
    def subject(self) -> str:
        """The facts that it changes, or its whole entry if that holds no others."""
        whole, part = self.old.text if self.old else "", "; ".join(self.outdated)
        return part if part and wording(part) != wording(whole) else whole

    @property
    def is_housekeeping(self) -> bool:
        """Whether code found it, and nothing that the person said calls for."""
        return self.kind in (Kind.EXPIRED, Kind.SILENT, Kind.LOG, Kind.DUPLICATE, Kind.DEMOTION, Kind.UNSUPPORTED)

    @property
    def places(self) -> list[Copy]:
        """Every entry that accepting it changes, with its text afterwards."""
        own = [Copy(entry, self.text if entry is self.old else "") for entry in self.retired]
        return [*own, *(Copy(twin, self.text) for twin in self.twins), *self.copies]

    def edits(self, text: str) -> list[Edit]:
        """What accepting it with this wording asks of the writer."""
        if self.kind is Kind.GRAVESTONE:
            return []
        quote = " … ".join(evidence.told for evidence in self.said)
        edit = Edit(self.id, self.store, text, self.old, _FATES.get(self.kind, Fate.STALE), self.reason, quote)
        edit = replace(
            edit, dropped=self.dropped, is_for_room=self.kind is Kind.DEMOTION and not text, scope=self.scope
        )
        kept_copy = next(iter(self.witnesses), None) if self.kind in (Kind.DUPLICATE, Kind.LOG) else None
        return [
            replace(edit, relies_on=kept_copy),
            *(replace(edit, store=entry.store, old=entry, text="") for entry in self.also),
            *(replace(edit, store=twin.store, old=twin, if_present=True) for twin in self.twins),
            *(replace(edit, store=c.entry.store, old=c.entry, text=c.text, if_present=True) for c in self.copies),
            *(
                replace(edit, store=new.store, old=None, text=new.text, dropped=[], scope=new.scope)
                for new in self.additions
            ),
        ]

    def added_to(self, store: StoreId, scope: Scope | None = None) -> "Candidate":
        """As a new entry of that store, which retires nothing."""
        alone = replace(self, old=None, also=[], twins=[], copies=[], additions=[], evidence=self.said)
        return replace(alone, store=store, scope=scope)

    def with_twins(self, entries: Sequence[Entry]) -> "Candidate":
        """An agent may copy an entry into another store, and leave that copy behind when the entry changes."""
        if not self.old or self.old.store.is_note or _FATES.get(self.kind):
            return self
        spared, said = {entry.place for entry in self.witnesses}, wording(self.old.text)
        mirrored = (entry for entry in entries if not entry.store.is_note and entry.place not in spared)
        alike = (entry for entry in mirrored if said and wording(entry.text) == said)
        copies = [entry for entry in alike if not entry.may_hide_another_secret_than(self.old)]
        if self.old.place in (places := [entry.place for entry in copies]):
            del copies[places.index(self.old.place)]
        return replace(self, twins=copies)

    def repeats(self, other: "Candidate") -> bool:
        """Whether the other makes this one needless or impossible. Two may change different facts of one entry."""
        if not self.old:
            texts = [other.text] * self.owner.sees(other.owner)
            texts += [c.text for c in other.copies if c.entry.owner != other.owner and self.owner.sees(c.entry.owner)]
            texts += [new.text for new in other.additions if self.owner.sees(new.owner)]
            return bool(self.text) and any(text and covers(bare(text), self.text) for text in texts)
        ours, theirs = ({copy.entry.place: copy for copy in each.places} for each in (self, other))
        clashes = not all(
            self.kind is not Kind.MERGE
            and are_independent(ours[place].entry.text, ours[place].text, theirs[place].text)
            for place in ours.keys() & theirs.keys()
        )
        files = {entry.store for entry in other.retired if entry.is_file}
        # Of two entries that each speak against the other, one must stay.
        mutual = any(e.place in ours for e in other.witnesses) and any(e.place in theirs for e in self.witnesses)
        return clashes or mutual or self.store in files

    def shares_quote(self, other: "Candidate") -> bool:
        return any(
            (ours.time, ours.origin, ours.session) == (theirs.time, theirs.origin, theirs.session)
            and _quotes_meet(ours.quote, theirs.quote)
            for ours in self.said
            for theirs in other.said
        )


@dataclass(frozen=True)
class Suspect:
    """A fact that someone else wrote into an entry, from `start` to `end`, and that the person may never have said."""

    entry: Entry
    start: int
    end: int
    fact: str
    is_claim: bool  # code is sure that it is about the person, or a standing rule
    needs_model: bool = False  # the prompt shows words that may support it
    searched: Words = ""


@dataclass(frozen=True)
class Discarded:
    """What a model proposed and code refused. It has no id, so it can't be ratified."""

    category: str
    text: str
    reason: Words
    unsupported: bool = True


class Refused(Exception):
    """Raised by a check that a proposal fails."""

    def __init__(self, reason: Words) -> None:
        self.reason = reason


def _quotes_meet(first: str, second: str) -> bool:
    return fold(first) in fold(second) or fold(second) in fold(first) or overlap(first, second) >= 0.5
