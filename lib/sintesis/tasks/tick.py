"""`tick`: whatever is due now, for a scheduler that calls every few minutes."""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import get_args

from sintesis.errors import SintesisError
from sintesis.locks import LockHeld
from sintesis.records import DAY
from sintesis.services import Workspace
from sintesis.settings.schema import ScheduleSettings, Weekday
from sintesis.state.runs import Run
from sintesis.tasks import poll, queue
from sintesis.tasks.task import Outcome
from sintesis.tasks.weekly import task as weekly

STUCK_AFTER = 6 * 3600
_PROMPT_RETRIES = 3  # after these, a site that keeps refusing is asked only once an hour
_SLOW_RETRY = 3600


@dataclass(frozen=True)
class Ticked:
    """`idle` is the span in which no tick has anything to do, as long as nothing else changes."""

    outcome: Outcome
    idle: tuple[float, float] | None = None


def slots(schedule: ScheduleSettings, zone: tzinfo, now: float) -> tuple[float, float]:
    """The last scheduled time that is not after now, and the next. Days are counted on the wall clock."""
    today = datetime.fromtimestamp(now, zone).date()
    day = today - timedelta((today.weekday() - get_args(Weekday).index(schedule.day)) % 7)
    times = [datetime.combine(day + timedelta(shift), schedule.at, zone).timestamp() for shift in (-7, 0, 7)]
    return (times[1], times[2]) if times[1] <= now else (times[0], times[1])


def tick(workspace: Workspace) -> Ticked:
    """Raises for a failure that lasts and for a job that is stuck. The caller keeps that to once a day."""
    now = time.time()
    due, upcoming = slots(workspace.settings.schedule, workspace.hermes.zone, now)
    try:
        with queue.run_lock(workspace, 0):
            outcome = _step(workspace, now, due)
    except LockHeld as held:
        if held.path != workspace.places.run_lock:
            raise
        return Ticked(Outcome("idle"))
    if outcome.status == "queued" and outcome.run and now - max(outcome.run.started, outcome.run.retried) > STUCK_AFTER:
        raise _stuck(workspace, outcome.run, outcome)
    return Ticked(outcome, (due, upcoming) if outcome.status == "idle" else None)


def next_start(workspace: Workspace) -> float | None:
    """When a tick will start a new run. None if the next one will."""
    now = time.time()
    due, upcoming = slots(workspace.settings.schedule, workspace.hermes.zone, now)
    return None if _is_due(workspace, _last_run(workspace, now), now, due) else upcoming


def _last_run(workspace: Workspace, now: float) -> Run | None:
    """One that was stored by a clock far ahead of this one says nothing about this week."""
    return next((run for run in workspace.runs.find("weekly") if run.window and run.started <= now + DAY), None)


def _is_due(workspace: Workspace, last: Run | None, now: float, due: float) -> bool:
    if not last or not last.window:
        return True
    return max(min(last.window.end, last.started), workspace.runs.cursor(now) or 0) < due


def _step(workspace: Workspace, now: float, due: float) -> Outcome:
    outcome = poll.resume_queued(workspace)
    if outcome and (outcome.status != "queued" or workspace.runs.latest("weekly", "queued")):
        return outcome
    last = _last_run(workspace, now)
    failure = last.failure if last and last.status == "failed" else None
    if last and failure and failure.is_limit and now < (failure.retry_at or 0) and last.lane == workspace.settings.lane:
        raise SintesisError(failure.problem, failure.remedy)
    if not last or _is_due(workspace, last, now, due):
        return weekly.start(workspace)
    if not failure:
        return outcome or Outcome("idle")
    pause = 0 if last.attempts < _PROMPT_RETRIES else _SLOW_RETRY
    if failure.retry_at is None or (now < failure.retry_at + pause and last.lane == workspace.settings.lane):
        raise SintesisError(failure.problem, failure.remedy)
    return poll.resume(workspace, queue.retried(workspace, last, workspace.settings.lane))


def _stuck(workspace: Workspace, run: Run, outcome: Outcome) -> SintesisError:
    since = workspace.moment(run.started)
    return SintesisError(
        f"The {run.kind} run has been queued on the {run.lane} lane since {since:%Y-%m-%d %H:%M}.",
        f"Paste {', '.join(map(str, outcome.prompts))} into a chat and run `sintesis poll --answer FILE`, "
        "or drop it with `sintesis cancel`. Its days stay unconsumed.",
    )
