"""A change as it is shown, without the whole files and rows that undo needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sintesis.agents.stores import Stores
from sintesis.records import Space, StoreId
from sintesis.records.candidates import Status
from sintesis.records.changes import Change, ChangeKind, Step


@dataclass(frozen=True)
class Changed:
    id: int  # 0 in a dry run
    kind: ChangeKind
    summary: str
    at: float
    steps: list[Step]
    space: dict[StoreId, Space] = field(default_factory=dict)  # of the files that it rewrote, afterwards
    notes: list[str] = field(default_factory=list)
    undone_by: int | None = None

    @classmethod
    def of(cls, change: Change) -> "Changed":
        steps = [replace(step, row=None, new_row=None) for step in change.steps]
        return cls(change.id, change.kind, change.summary, change.at, steps, notes=[*map(str, change.notes)])


def summarise(change: Change, stores: Stores, notes: Sequence[str] = ()) -> Changed:
    """For the command that has just made it."""
    space = {rewrite.store: room for rewrite in change.rewrites if (room := stores[rewrite.store].space(rewrite))}
    if change.kind == "undo" and any(decision.after == Status.UNDONE for decision in change.decisions):
        notes = [*notes, "Its candidates are not open again. To accept one after all, name its id to `ratify`."]
    return replace(Changed.of(change), space=space, notes=[*notes])
