"""What a report holds."""

import shlex
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal

from sintesis.records import Entry, LaneName, Scope, Space, StoreId, TaskName, where
from sintesis.records.candidates import Candidate, Category, Discarded, Evidence, Kind
from sintesis.records.notices import Words
from sintesis.translation import Phrase


def week_name(day: date) -> str:
    year, week, _ = day.isocalendar()
    return f"{year}-W{week:02}"


@dataclass(frozen=True)
class Lost:
    """An entry that someone else took out of memory. `number` is its place in the archive."""

    number: int
    change: int
    store: StoreId
    text: str
    reworded: bool
    scope: Scope | None = None
    depth: int = 0

    @property
    def where(self) -> str:
        return where(self.store, self.scope, self.depth)


@dataclass(frozen=True)
class Verdict:
    """What an audit found of one entry, with the latest words that say so."""

    entry: Entry
    name: Literal["overturned", "confirmed", "unmentioned"]
    evidence: Evidence | None = None


@dataclass(frozen=True)
class Written:
    """An entry that someone else added, or what they changed of one."""

    store: StoreId
    text: str
    reworded: bool
    is_unsupported: bool = False  # and the report has no place left to offer it
    scope: Scope | None = None

    @property
    def where(self) -> str:
        return where(self.store, self.scope)


@dataclass(frozen=True)
class Report:
    kind: TaskName
    title: str
    today: date
    lane: LaneName | Literal[""]  # empty if no model was asked
    candidates: list[Candidate]
    discarded: list[Discarded] = field(default_factory=list)
    warnings: list[Words] = field(default_factory=list)
    notes: list[Words] = field(default_factory=list)
    lapsed: list[Discarded] = field(default_factory=list)
    lost: list[Lost] = field(default_factory=list)
    space: dict[StoreId, Space] = field(default_factory=dict)
    waiting: int = 0
    as_of: float = 0
    marker: str = ""
    flags: list[str] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    written: list[Written] = field(default_factory=list)
    space_after: dict[StoreId, Space] = field(default_factory=dict)  # of the notes in `space`, with all accepted
    excerpts: dict[str, str] = field(default_factory=dict)  # by id: what a block holds, if not the whole text
    worth_sending: list[str] = field(default_factory=list)  # ids of new facts about the person that an agent lacks

    def of(self, *categories: Category) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.category in categories]

    def judged(self, name: str) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.name == name]

    @property
    def decisions(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.action != "none"]

    @property
    def tally(self) -> Phrase:
        if self.kind is TaskName.WEEKLY:
            kinds = Counter("room" if c.kind is Kind.DEMOTION else c.category for c in self.candidates)
            tally = Phrase("{a} new, {b} stale, {c} not worth recording", a=kinds["A"], b=kinds["B"], c=kinds["C"])
            return Phrase("{tally}, {n} to make room", tally=tally, n=kinds["room"]) if kinds["room"] else tally
        if self.kind is TaskName.AUDIT:
            counts = {name: len(self.judged(name)) for name in ("overturned", "confirmed", "unmentioned")}
            tally = Phrase(
                "{overturned:#entry/entries} overturned, {confirmed} confirmed, {unmentioned} not mentioned", **counts
            )
            if (n := len(self.decisions)) in (0, counts["overturned"]):
                return tally
            return Phrase("{n:#correction} for {tally}", n=n, tally=tally)  # one may change several entries
        kept = len(self.candidates) - len(self.decisions)
        tally = Phrase("{n:#change} proposed", n=len(self.decisions))
        return Phrase("{tally}, {n:#gravestone} kept", tally=tally, n=kept) if kept else tally

    def command(self, *words: object) -> str:
        """One that acts on the home that this report belongs to."""
        return shlex.join(["sintesis", *map(str, words), *self.flags])


@dataclass(frozen=True)
class Filed:
    """A report as it was first written, and where."""

    run: int
    report: Report
    path: Path

    @property
    def ratify_command(self) -> str:
        return self.report.command("ratify", "--report", self.path.stem)
