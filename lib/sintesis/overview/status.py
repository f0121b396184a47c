"""`status`: what is under way, and the record from which to judge a lane."""

from dataclasses import dataclass

from sintesis.records import Space
from sintesis.records.candidates import APPLIED, Status
from sintesis.services import Workspace
from sintesis.state.runs import Filed, Run
from sintesis.tasks.tick import next_start


@dataclass(frozen=True)
class Record:
    """One weekly report. A candidate counts in the week that first proposed it. `overruled` counts Cs."""

    week: str
    lane: str
    accepted: int
    edited: int
    rejected: int
    undone: int
    undecided: int
    overruled: int
    unsupported: int


@dataclass(frozen=True)
class Standing:
    """`due` is None if the week's run is due now."""

    due: float | None
    unfinished: list[Run]
    open_reports: list[tuple[Filed, list[str]]]
    waiting: int
    space: dict[str, Space]
    records: list[Record]


def standing(workspace: Workspace) -> Standing:
    open_reports = []
    undecided = {candidate.number for candidate in workspace.candidates.having(Status.OPEN)}
    for filed in map(workspace.runs.report_of, workspace.candidates.runs_listing(Status.OPEN)):
        if listed := [candidate for candidate in filed.report.candidates if candidate.number in undecided]:
            open_reports.append((filed, [candidate.id for candidate in listed]))
            undecided -= {candidate.number for candidate in listed}
    records = []
    for filed in reversed(workspace.runs.filed("weekly")):
        tally, passed_over = (workspace.candidates.tally(filed.run, *categories) for categories in ("AB", "C"))
        decided = (tally[status] for status in (Status.ACCEPTED, Status.EDITED, Status.REJECTED, Status.UNDONE))
        unsupported = sum(discarded.unsupported for discarded in filed.report.discarded)
        overruled = sum(passed_over[status] for status in APPLIED)
        numbers = (*decided, tally[Status.OPEN] + tally[Status.WAITING], overruled, unsupported)
        records.append(Record(filed.path.stem, filed.report.lane or "none", *numbers))
    waiting = len(workspace.candidates.having(Status.WAITING))
    unfinished = workspace.runs.find(None, "queued", "failed")
    return Standing(next_start(workspace), unfinished, open_reports, waiting, workspace.stores.space(), records)
