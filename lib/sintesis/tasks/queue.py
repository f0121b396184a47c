"""Taking runs from their request to their report. It knows a task only by its interface."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sintesis.errors import SintesisError
from sintesis.locks import LockHeld, hold
from sintesis.records import LaneName, TaskName
from sintesis.records.notices.caution import Caution
from sintesis.state.runs import Run, Runs, RunStatus
from sintesis.tasks.jobs import Jobs
from sintesis.tasks.outcome import Outcome
from sintesis.tasks.task import Task
from sintesis.text.words import one_line
from sintesis.translation import Phrase
from sintesis.writing.writer import Writer


@dataclass(frozen=True)
class Queue:
    """`begin`, `proceed` and `resume` are called under `locked`; the other methods take that lock themselves.

    It takes up only runs of its own `kinds`. Others belong to another queue, with another lock.
    """

    runs: Runs
    jobs: Jobs
    writer: Writer
    task: Callable[[TaskName], Task[Any, Any]]
    lock: Path
    fallback: LaneName | None
    kinds: Collection[TaskName]

    def locked(self, seconds: float | None = None) -> AbstractContextManager[None]:
        return hold(self.lock, self.writer.lock_seconds if seconds is None else seconds)

    def start(self, name: TaskName, request: object, keep_queued: bool = False) -> Outcome:
        """The new run takes the place of any unfinished one of its task, unless a queued one is to be kept."""

        def kept() -> Outcome | None:
            run = self.runs.latest(name, "queued") if keep_queued else None
            return self.queued(run, "It was queued before, so nothing was sent again.") if run else None

        if outcome := kept():  # before the lock too, since the process that queued it may hold that for minutes
            return outcome
        try:
            with self.locked():
                return kept() or self.begin(name, request)
        except LockHeld:
            if outcome := kept():
                return outcome
            raise

    def begin(self, name: TaskName, request: object) -> Outcome:
        task = self.task(name)
        task.check(request)
        with self.writer.changing():
            self.writer.observe()
        run, asked = task.prepare(request)
        run = self.jobs.write_prompts(run, asked)
        for unfinished in self.runs.find(name, "queued", "failed"):
            self.jobs.cancel(unfinished)
        return self.proceed(self.runs.add(run, self.jobs.redactor.throughout(asked.material)))

    def proceed(self, run: Run) -> Outcome:
        """Take the run as far as it can go now."""
        task = self.task(run.kind)
        try:
            run = self.jobs.advance(run)
        except SintesisError as error:
            run, fallback = self.runs.get(run.id), self.fallback
            if not fallback or fallback == run.lane or (fallback is LaneName.LOCAL and not task.suits_local_lane):
                raise self.jobs.fail(run, error) from error
            note = Caution.FALLBACK(lane=run.lane, fallback=fallback, problem=one_line(error.problem, 200))
            return self.proceed(self.jobs.retry(replace(run, warnings=[*run.warnings, note]), fallback))
        if run.unanswered:
            return self.queued(run)
        material = self.runs.material(run)
        verified = task.verify(run, material)
        if (asked := task.next_round(run, verified)) and asked.material.digests:
            digests = material.digests + self.jobs.redactor.throughout(asked.material.digests)
            return self.proceed(self.runs.save(self.jobs.write_prompts(run, asked), replace(material, digests=digests)))
        with self.writer.changing():
            return task.conclude(run, material, verified)

    def resume(self) -> Outcome | None:
        """The first queued run that finishes, else the newest one that doesn't."""
        outcome = None
        for run in reversed(self.own("queued")):
            if (outcome := self.proceed(run)).status != "queued":
                break
        return outcome

    def queued(self, run: Run, *notes: str) -> Outcome:
        return Outcome("queued", run, prompts=self.jobs.prompts(run), notes=[*notes])

    def poll(self, pasted: str | None = None) -> Outcome:
        try:
            with self.locked():
                outcome = self.resume() if pasted is None else self.proceed(self.jobs.take_pasted(pasted))
        except LockHeld:
            if pasted is not None or not (run := next(iter(self.own("queued")), None)):
                raise
            return self.queued(run, "Another process is working on it.")
        if not outcome and (last := self.runs.latest()) and last in self.own("failed") and (failure := last.failure):
            raise SintesisError(f"Nothing is queued, since the last run failed: {failure.problem}", failure.remedy)
        return outcome or Outcome("idle", notes=[Phrase("Nothing is queued.")])

    def wait(self, outcome: Outcome) -> Outcome:
        """Follow this one run to its end, which each lane's deadline ensures. Only a person ends a manual one."""
        from tenacity import Retrying, retry_if_result, wait_exponential

        def is_pending(found: Outcome) -> bool:
            return found.status == "queued" and bool(found.run and found.run.lane != LaneName.MANUAL)

        if not is_pending(outcome) or not outcome.run:
            return outcome
        return Retrying(retry=retry_if_result(is_pending), wait=wait_exponential(0.25, max=3))(
            self._follow, outcome.run
        )

    def cancel(self) -> list[Run]:
        with self.locked():
            for run in (runs := self.own("queued", "failed")):
                self.jobs.cancel(run)
        return runs

    def own(self, *statuses: RunStatus) -> list[Run]:
        return [run for run in self.runs.find(None, *statuses) if run.kind in self.kinds]

    def _follow(self, run: Run) -> Outcome:
        try:
            with self.locked():
                if (run := self.runs.get(run.id)).status == "queued":
                    return self.proceed(run)
        except LockHeld:
            return self.queued(run)
        # Another process has ended it.
        if run.failure and run.status == "failed":
            raise SintesisError(run.failure.problem, run.failure.remedy)
        if run.status == "cancelled":
            return Outcome("idle", notes=[f"The {run.kind} run was cancelled."])
        return (
            Outcome("reported", run, self.runs.report_of(run.id)) if run.status == "reported" else Outcome("quiet", run)
        )
