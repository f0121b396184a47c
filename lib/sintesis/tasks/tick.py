"""`tick`: whatever is due now, for a scheduler that calls every few minutes."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from typing import get_args

from sintesis.errors import SintesisError
from sintesis.locks import LockHeld
from sintesis.records import DAY, LaneName, TaskName
from sintesis.records.calendar import Calendar
from sintesis.settings.schema import ScheduleSettings, Settings, Weekday
from sintesis.state.cursors import Cursors
from sintesis.state.runs import Part, Run
from sintesis.tasks.audit.auditor import Auditor
from sintesis.tasks.jobs import settings_mark
from sintesis.tasks.outcome import Outcome
from sintesis.tasks.queue import Queue
from sintesis.tasks.weekly.window import Week

STUCK_AFTER = 6 * 3600
_PROMPT_RETRIES = 3  # after these, a site that keeps refusing is asked only once an hour
_SLOW_RETRY = 3600
_SOON = 8 * DAY


def slots(schedule: ScheduleSettings, zone: tzinfo, now: float) -> tuple[float, float]:
    """The last scheduled time that is not after now, and the next. Days are counted on the wall clock."""
    today = datetime.fromtimestamp(now, zone).date()
    day = today - timedelta((today.weekday() - get_args(Weekday).index(schedule.day)) % 7)
    times = [datetime.combine(day + timedelta(shift), schedule.at, zone).timestamp() for shift in (-7, 0, 7)]
    return (times[1], times[2]) if times[1] <= now else (times[0], times[1])


def _misdated(runs: list[Run], now: float) -> list[Run]:
    """Runs that began more than a day after now, and that would pass for right once the clock catches up.

    A finished one further ahead is only ignored. The next run supersedes it, and if it is today's clock that is wrong,
    by a year say, the runs of that year must stand.
    """
    ahead = (run for run in runs if run.started > now + DAY and not run.is_misdated)
    return [run for run in ahead if run.status in ("queued", "failed") or run.started < now + _SOON]


def _to_paste(run: Run | None) -> list[Part]:
    return run.unanswered if run and run.status == "queued" and run.lane == LaneName.MANUAL else []


def _announced(outcome: Outcome, waiting: set[str]) -> Outcome:
    """Nothing happens to a prompt on the manual lane until a person hears of it. `waiting` are the earlier tokens."""
    return replace(outcome, needs_pasting=any(part.token not in waiting for part in _to_paste(outcome.run)))


@dataclass(frozen=True)
class Scheduler:
    queue: Queue
    cursors: Cursors
    settings: Settings
    calendar: Calendar
    auditor: Auditor

    def tick(self) -> tuple[Outcome, tuple[float, float] | None]:
        """Also the span in which no tick has anything to do, if this one had nothing. A stuck job is an error."""
        now = time.time()
        due, upcoming = slots(self.settings.schedule, self.calendar.zone, now)
        waiting = {part.token for run in self.queue.runs.find(None, "queued") for part in _to_paste(run)}
        try:
            with self.queue.locked(0):
                outcome = self._step(now, due)
        except LockHeld as held:
            if held.path != self.queue.lock:
                raise
            return Outcome("idle"), None
        if (outcome := _announced(outcome, waiting)).needs_pasting:
            return outcome, None
        if outcome.status == "queued" and (run := outcome.run) and now - max(run.started, run.retried) > STUCK_AFTER:
            raise SintesisError(
                f"The {run.kind} run has been queued on the {run.lane} lane since {self.calendar.minute(run.started)}.",
                f"Paste {', '.join(map(str, outcome.prompts))} into a chat and run `sintesis poll --answer FILE`, "
                "or drop it with `sintesis cancel`. Its days stay unconsumed.",
            )
        # Last, and outside the run lock, so that an audit can neither delay the week's run nor hide its news.
        if outcome.status == "idle" and (audit := self.auditor.tick(due)):
            return _announced(audit, waiting), None
        if outcome.status == "queued":
            with suppress(SintesisError):  # a failure is stored, and told once the other run has ended
                if (audit := self.auditor.tick(due)) and (audit := _announced(audit, waiting)).is_news:
                    return audit, None
        return outcome, (due, upcoming) if outcome.status == "idle" else None

    def set_aside_misdated(self) -> None:
        """Before a run or a poll by hand. It takes the run lock only if there is something to do."""
        if _misdated(self.queue.runs.find(TaskName.WEEKLY), time.time()):
            with self.queue.locked():
                self._set_aside(time.time())

    def _set_aside(self, now: float) -> None:
        for run in _misdated(self.queue.runs.find(TaskName.WEEKLY), now):
            self.cursors.withdraw(run)
            if run.status in ("queued", "failed"):
                self.queue.jobs.cancel(replace(run, is_misdated=True))
            else:
                self.queue.runs.save(replace(run, is_misdated=True))

    def next_start(self) -> float | None:
        """When a tick will start a new run. None if the next one will."""
        now = time.time()
        due, upcoming = slots(self.settings.schedule, self.calendar.zone, now)
        return None if self._is_due(self._last_run(now), now, due) else upcoming

    def _last_run(self, now: float) -> Run | None:
        """One that was stored by a clock far ahead of this one says nothing about this week."""
        runs = (run for run in self.queue.runs.find(TaskName.WEEKLY) if not run.is_misdated)
        return next((run for run in runs if run.window and run.started <= now + DAY), None)

    def _is_due(self, last: Run | None, now: float, due: float) -> bool:
        if not last or not last.window:
            return True
        cursor = self.cursors.of(None, now)
        return max(min(last.window.end, last.started), cursor.time if cursor else 0) < due

    def _step(self, now: float, due: float) -> Outcome:
        self._set_aside(now)
        outcome = self.queue.resume()
        if outcome and (outcome.status != "queued" or self.queue.runs.latest(TaskName.WEEKLY, "queued")):
            return outcome
        last, lane = self._last_run(now), self.settings.lane
        failure = last.failure if last and last.status == "failed" else None
        if last and failure and failure.is_limit and now < (failure.retry_at or 0) and last.lane == lane:
            raise SintesisError(failure.problem, failure.remedy)
        if not last or self._is_due(last, now, due):
            return self.queue.begin(TaskName.WEEKLY, Week())
        if not failure:
            return outcome or Outcome("idle")
        if failure.refused_under not in ("", settings_mark(self.settings)):  # anew, since the prompt may be smaller
            return self.queue.begin(TaskName.WEEKLY, Week())
        pause = 0 if last.attempts < _PROMPT_RETRIES else _SLOW_RETRY
        if failure.retry_at is None or (now < failure.retry_at + pause and last.lane == lane):
            raise SintesisError(failure.problem, failure.remedy)
        return self.queue.proceed(self.queue.jobs.retry(last, lane))
