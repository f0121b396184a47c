"""`status`: how far memory can be trusted, what is under way, and the record from which to judge a lane."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from sintesis.agents.stores import Stores
from sintesis.deciding.choices import is_old_diary
from sintesis.errors import SintesisError
from sintesis.overview.trust import Trust, trust_in
from sintesis.overview.weeks import Week, last_weeks
from sintesis.records import Space, StoreId, TaskName
from sintesis.records.calendar import Calendar
from sintesis.records.candidates import APPLIED, CARRIED_OVER, Category, Status
from sintesis.records.notices import Notice
from sintesis.records.report import Filed
from sintesis.state.past import Past
from sintesis.state.state import State
from sintesis.tasks.outcome import Outcome
from sintesis.tasks.queue import Queue
from sintesis.writing.memory import Memory


@dataclass(frozen=True)
class Record:
    """How one weekly report's candidates fared. A candidate counts in the week that first proposed it."""

    week: str
    lane: str
    accepted: int
    edited: int
    rejected: int
    undone: int
    undecided: int
    overruled: int  # Cs that were kept after all
    unsupported: int
    lapsed: int


@dataclass(frozen=True)
class Standing:
    due: float | None  # when `tick` starts the next run; None if its next call does
    unfinished: list[Outcome]
    open_reports: list[tuple[Filed, list[str]]]  # with the ids that are worth bringing up
    all_open: list[tuple[Filed, list[str]]]  # with the diaries of earlier weeks too
    waiting: int
    space: dict[StoreId, Space]
    records: list[Record]
    audit: Filed | None  # the last one
    today: date
    trust: Trust | None  # None if some of memory can't be read
    unreadable: list[str]  # why not, or which notes were skipped
    weeks: list[Week]
    cut_off: list[Notice] = field(default_factory=list)  # what an agent doesn't read, since a file is too long


def standing(
    queue: Queue, state: State, stores: Stores, read_memory: Callable[[], Memory], calendar: Calendar, due: float | None
) -> Standing:
    candidates, past = state.candidates, Past(state.db)
    try:
        memory = read_memory()
        cut_off = memory.warnings
        space, trust, unreadable = memory.space, trust_in(memory.entries, past), [*map(str, memory.skipped)]
    except SintesisError as error:  # what is queued or open is still worth knowing
        space, trust, unreadable = stores.whole(), None, [str(error)]
        cut_off = []
    open_reports, all_open = [], []
    newest = queue.runs.newest_report(TaskName.WEEKLY)
    undecided = {c.number: is_old_diary(c, newest) for c in candidates.having(Status.OPEN)}
    for filed in map(queue.runs.report_of, candidates.runs_listing(Status.OPEN)):
        if listed := [candidate for candidate in filed.report.candidates if candidate.number in undecided]:
            all_open.append((filed, [candidate.id for candidate in listed]))
            if current := [candidate.id for candidate in listed if not undecided.pop(candidate.number)]:
                open_reports.append((filed, current))
    records, tallies = [], candidates.tallies()
    for run, week, lane, unsupported in queue.runs.weeks():
        tally = {status: sum(tallies[run][category, status] for category in CARRIED_OVER) for status in Status}
        records.append(
            Record(
                week=week,
                lane=lane or "none",
                accepted=tally[Status.ACCEPTED],
                edited=tally[Status.EDITED],
                rejected=tally[Status.REJECTED],
                undone=tally[Status.UNDONE],
                undecided=tally[Status.OPEN] + tally[Status.WAITING],
                overruled=sum(tallies[run][Category.PASSED_OVER, status] for status in APPLIED),
                unsupported=unsupported,
                lapsed=tally[Status.LAPSED] + tally[Status.AGED],
            )
        )
    waiting = len(candidates.having(Status.WAITING))
    unfinished = [queue.queued(run) for run in queue.runs.find(None, "queued", "failed")]
    audit, weeks = queue.runs.newest_report(TaskName.AUDIT), last_weeks(past, tallies, stores, space, calendar)
    today = calendar.day(time.time())
    return Standing(
        due,
        unfinished,
        open_reports,
        all_open,
        waiting,
        space,
        records,
        audit,
        today,
        trust,
        unreadable,
        weeks,
        cut_off,
    )
