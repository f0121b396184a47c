"""Starting an audit, and taking it up again after a kill, a failure or a usage limit.

An audit can take hours, so it has a queue and a lock of its own, and the weekly run never waits behind it.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from sintesis.errors import SintesisError, UsageError
from sintesis.lanes.answer import UnreadableAnswer, read_answer
from sintesis.locks import LockHeld
from sintesis.records import DAY, LaneName, TaskName
from sintesis.records.calendar import Calendar
from sintesis.records.notices import Words
from sintesis.records.notices.audit import Audit
from sintesis.settings.schema import Settings
from sintesis.state.runs import Auditing, Run
from sintesis.tasks.outcome import Outcome
from sintesis.tasks.queue import Queue

_WEEK = 7 * DAY
_WORTH_RESUMING = 2 * _WEEK
_REMIND_AFTER = 3 * DAY
_TICK_SECONDS = 60  # a scheduler may start no tick while one is running, so a tick sends no prompt after this
_PROMPT_RETRIES, _SLOW_RETRY = 3, 3600


@dataclass(frozen=True)
class Auditor:
    queue: Queue
    settings: Settings
    calendar: Calendar

    def start(self, request: Auditing, again: bool = False) -> Outcome:
        """Go on with the unfinished audit, unless a different one is asked for."""
        try:
            with self.queue.locked():
                run = self._unfinished()
                if again or not run or request not in (run.auditing, Auditing()) or _age(run) > _WORTH_RESUMING:
                    return self._with_progress(self.queue.begin(TaskName.AUDIT, request))
                if run.failure and run.failure.is_limit and not self._may_retry(run):
                    raise SintesisError(
                        f"The {run.lane} lane's usage limit lasts until "
                        f"{self.calendar.minute(run.failure.retry_at or 0)}. Nothing was sent.",
                        "Run it again then, or with another --lane; `tick` does so too.",
                    )
                if run.failure and not run.answers:  # nothing is lost, and the settings may have been mended
                    return self._with_progress(self.queue.begin(TaskName.AUDIT, run.auditing))
                return self._with_progress(self._taken_up(run), Audit.RESUMED(day=self.calendar.day(run.started)))
        except LockHeld as held:
            return self._elsewhere(held)
        except UsageError:
            raise
        except SintesisError as error:
            if (run := self._unfinished()) and run.failure and run.answers:
                kept = Audit.KEPT(answers=len(run.answers))
                raise SintesisError(error.problem, f"{error.remedy}\n{kept}") from error
            raise

    def plan(self, request: Auditing) -> Outcome:
        """What a new audit would read and send. Nothing is stored."""
        task = self.queue.task(TaskName.AUDIT)
        task.check(request)
        run, asked = task.prepare(request)
        prompts = len(asked.material.digests)
        return Outcome("planned", run, notes=_plan(run, prompts) if prompts else run.notes, planned=prompts)

    def poll(self, others: Queue, pasted: str | None) -> Outcome:
        """A pasted answer goes to the queue that expects it. Otherwise the other runs come first."""
        if pasted is not None:
            return self._with_progress(self.queue.poll(pasted)) if self._expects(pasted) else others.poll(pasted)
        if not self._unfinished():
            return others.poll()
        first = others.poll() if others.own("queued") else None
        if first and first.status not in ("queued", "idle"):
            return first
        audit = self._poll()
        return first if first and not audit.filed else audit

    def cancel(self) -> list[Run]:
        return self.queue.cancel() if self._unfinished() else []

    def tick(self, due: float) -> Outcome | None:
        """One short step, if an audit is under way or the setting calls for one in the week that began at `due`."""
        if not (self._unfinished() or self._is_due(due)):
            return None
        deadline = time.monotonic() + _TICK_SECONDS
        brief = self._before_each_send(lambda _: time.monotonic() < deadline)
        try:
            with self.queue.locked(0):
                return brief._step(due)
        except LockHeld as held:
            return self._elsewhere(held)

    def telling(self, progress: Callable[[str], None] | None) -> "Auditor":
        """One that says what it will take before the first prompt goes, and then how far it is."""

        def tell(run: Run) -> bool:
            if progress and run.lane != LaneName.MANUAL:
                lines = [] if run.answers else _plan(run, len(run.parts))
                lines += [_sending(run)] if len(run.parts) > 1 else []
                for line in lines:
                    progress(str(line))
            return True

        return self._before_each_send(tell)

    def _before_each_send(self, may_send: Callable[[Run], bool]) -> "Auditor":
        return replace(self, queue=replace(self.queue, jobs=replace(self.queue.jobs, may_send=may_send)))

    def _expects(self, pasted: str) -> bool:
        """Whether the answer is to one of the audit's prompts."""
        with suppress(UnreadableAnswer):
            if run := self._unfinished():
                return read_answer(pasted)["token"] in (part.token for part in run.parts)
        return False

    def _poll(self) -> Outcome:
        try:
            with self.queue.locked(0):
                if (run := self._unfinished()) and run.failure and not self._may_retry(run):
                    raise SintesisError(f"The audit has stopped: {run.failure.problem}", run.failure.remedy)
                return self._with_progress(self._go_on(run)) if run else Outcome("idle")
        except LockHeld as held:
            return self._elsewhere(held)

    def _step(self, due: float) -> Outcome | None:
        run = self._unfinished()
        if self._is_due(due) and (not run or _age(run) > _WORTH_RESUMING):
            return self.queue.begin(TaskName.AUDIT, Auditing())
        if not run:
            return None
        if run.failure and not self._may_retry(run, pause=_SLOW_RETRY * (run.attempts >= _PROMPT_RETRIES)):
            if run.failure.is_limit:
                return self.queue.queued(run)
            raise SintesisError(f"The audit has stopped: {run.failure.problem}", run.failure.remedy)
        outcome = self._go_on(run)
        if outcome.status == "queued" and run.lane == LaneName.MANUAL and _age(run) > _REMIND_AFTER:
            raise SintesisError(
                f"The audit of {self.calendar.day(run.started)} is waiting for your answers.",
                "`sintesis status` lists its prompts, and `sintesis cancel` drops it. Weekly runs go on meanwhile.",
            )
        return outcome

    def _taken_up(self, run: Run) -> Outcome:
        """A person asks for it, so a prompt that an earlier process lost is sent once more, and not just told of."""
        left = [part for part in run.unanswered if part.submitted and run.status == "queued"]
        try:
            return self._go_on(run)
        except SintesisError:
            run = self.queue.runs.get(run.id)
            if not run.failure or run.failure.is_limit or not any(part in left for part in run.unanswered):
                raise
            return self._go_on(run)

    def _go_on(self, run: Run) -> Outcome:
        """Only prompts that have no answer are ever sent."""
        if run.status == "failed":
            return self.queue.proceed(self.queue.jobs.retry(run, self.settings.lane))
        was_killed = any(part.submitted and part.ticket is None for part in run.unanswered)
        try:
            return self.queue.proceed(run)
        except SintesisError:
            if was_killed and self._may_retry(run := self.queue.runs.get(run.id)):
                return self._go_on(run)
            raise

    def _may_retry(self, run: Run, pause: float = 0) -> bool:
        """Not if the prompt may have arrived: then only a person sends it again."""
        if not run.failure or run.failure.retry_at is None:
            return False
        return run.lane != self.settings.lane or time.time() >= run.failure.retry_at + pause

    def _is_due(self, due: float) -> bool:
        """Weeks count from the start of the last audit, however that ended, so a cancelled one stays cancelled."""
        weeks, last = self.settings.audit.every_weeks, self.queue.runs.latest(TaskName.AUDIT)
        # An hour's grace, since a week is that much longer when the clocks go back.
        return bool(weeks) and (not last or last.started < due - (weeks - 1) * _WEEK - 3600 * (weeks > 1))

    def _unfinished(self) -> Run | None:
        return self.queue.runs.latest(TaskName.AUDIT, "queued", "failed")

    def _elsewhere(self, held: LockHeld) -> Outcome:
        if held.path != self.queue.lock:
            raise held
        if not (run := self._unfinished()):
            return Outcome("idle", notes=[Audit.ELSEWHERE()])
        return self._with_progress(self.queue.queued(run), Audit.ELSEWHERE())

    def _with_progress(self, outcome: Outcome, *notes: Words) -> Outcome:
        if outcome.status != "queued" or not (run := outcome.run):
            return outcome
        so_far = [Audit.ANSWERED(answered=len(run.answers), prompts=len(run.parts))] if run.answers else []
        is_new = not run.answers and run.lane == LaneName.MANUAL
        return replace(outcome, notes=[*(_plan(run, len(run.parts)) if is_new else so_far), *notes])


def _age(run: Run) -> float:
    return time.time() - run.started


def _plan(run: Run, prompts: int) -> list[Words]:
    cost = Audit.WILL_SWEEP(prompts=prompts) if run.sweeps else Audit.WILL_TAKE(prompts=prompts)
    return [*run.notes, *run.warnings, *([] if run.lane == LaneName.LOCAL else [cost])]


def _sending(run: Run) -> Words:
    number = len(run.answers) + 1
    if number <= run.sweeps or not run.sweeps:
        return Audit.SENDING(number=number, prompts=len(run.parts))
    return Audit.JUDGING(number=number - run.sweeps, prompts=len(run.parts) - run.sweeps)
