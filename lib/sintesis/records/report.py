"""What a report holds."""

import shlex
from dataclasses import dataclass, field
from datetime import date

from sintesis.records import Space
from sintesis.records.candidates import Candidate, Discarded
from sintesis.text.words import count


def week_name(day: date) -> str:
    year, week, _ = day.isocalendar()
    return f"{year}-W{week:02}"


@dataclass(frozen=True)
class Lost:
    """An entry that someone else took out of memory. `number` is its place in the archive."""

    number: int
    change: int
    store: str
    text: str
    reworded: bool


@dataclass(frozen=True)
class Report:
    kind: str
    title: str
    today: date
    lane: str
    candidates: list[Candidate]
    discarded: list[Discarded] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lost: list[Lost] = field(default_factory=list)
    space: dict[str, Space] = field(default_factory=dict)
    waiting: int = 0
    as_of: float = 0
    marker: str = ""
    flags: list[str] = field(default_factory=list)

    def of(self, *categories: str) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.category in categories]

    @property
    def decisions(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.action != "none"]

    @property
    def tally(self) -> str:
        if self.kind == "weekly":
            return f"{len(self.of('A'))} new, {len(self.of('B'))} stale, {len(self.of('C'))} not worth recording"
        kept = len(self.candidates) - len(self.decisions)
        proposed = f"{count(len(self.decisions), 'change')} proposed"
        return f"{proposed}, {count(kept, 'gravestone')} kept" if kept else proposed

    def command(self, *words: object) -> str:
        """One that acts on the home that this report belongs to."""
        return shlex.join(["sintesis", *map(str, words), *self.flags])
