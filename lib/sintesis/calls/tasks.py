"""The calls that lead to a report."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING

from sintesis import idle, limits
from sintesis.calls.base import Calls
from sintesis.errors import SintesisError
from sintesis.userpath import user_path

if TYPE_CHECKING:
    from datetime import date

    from sintesis.services import Services
    from sintesis.state.runs import Run
    from sintesis.tasks.outcome import Outcome
    from sintesis.tasks.weekly.gather import Gathered


class TaskCalls(Calls):
    def run(
        self,
        lane: str | None = None,
        as_of: str | date | None = None,
        full: bool = False,
        again: bool = False,
        wait: bool = False,
    ) -> Outcome:
        """Digest the week and put it to the lane, unless a run is queued already."""
        from sintesis.tasks.weekly.window import Week

        def start(s: Services) -> Outcome:
            s.scheduler.set_aside_misdated()
            return s.queue.start(s.weekly.name, Week(s.calendar.time_of(as_of), again), keep_queued=not again)

        return self._call(_waited(start, wait), create=True, reads=True, lane=lane, digest={"full": full or None})

    def audit(
        self,
        lane: str | None = None,
        as_of: str | date | None = None,
        since: str | date | None = None,
        full: bool = False,
        again: bool = False,
        wait: bool = False,
        dry_run: bool = False,
        progress: Callable[[str], None] | None = None,
    ) -> Outcome:
        """Check every entry against the whole history, or go on with an unfinished audit. `progress` is given lines."""
        from sintesis.state.runs import Auditing

        def start(s: Services) -> Outcome:
            request = Auditing(s.calendar.time_of(as_of), s.calendar.time_of(since, "--since"), full)
            auditor = s.auditor.telling(progress)
            outcome = auditor.plan(request) if dry_run else auditor.start(request, again)
            return auditor.queue.wait(outcome) if wait else outcome

        return self._call(start, create=not dry_run, reads=True, lane=lane)

    def poll(self, answer: str | Path | IO[bytes] | None = None, wait: bool = False) -> Outcome:
        """Fetch the queued answer, or take one as text, a file or a stream."""
        from sintesis.textfile import decode, read_text, within

        def poll(s: Services) -> Outcome:
            if answer is None:
                s.scheduler.set_aside_misdated()
            if isinstance(answer, Path):
                return s.auditor.poll(s.queue, read_text(user_path(answer), limits.ANSWER_BYTES))
            if answer is None or isinstance(answer, str):
                return s.auditor.poll(s.queue, answer)
            data = within(answer.read(limits.ANSWER_BYTES + 1), limits.ANSWER_BYTES, "Standard input")
            return s.auditor.poll(s.queue, decode(data, "Standard input"))

        return self._call(_waited(poll, wait))

    def cancel(self, task: str | None = None) -> list[Run]:
        """Drop the unfinished runs: all, or those of "weekly", "audit", "forget" or "compact"."""
        return self._call(lambda s: s.cancel(task))

    def tick(self, arguments: Sequence[str] = ()) -> Outcome:
        """Do whatever is due. A failure that lasts is raised once a day. `arguments` are those for `is_idle`."""
        from sintesis.tasks.outcome import Outcome

        inputs = idle.inputs(self.places, arguments)
        try:
            outcome, idle_span = self._call(lambda s: s.scheduler.tick(), create=True)
        except SintesisError as error:
            if idle.should_tell(self.places, error.problem):
                raise
            return Outcome("failed", notes=[str(error)])
        idle.note_success(self.places, idle_span, inputs, has_finished=outcome.status in ("reported", "quiet"))
        return outcome

    def is_idle(self, arguments: Sequence[str] = ()) -> bool:
        """Whether the last tick with these arguments left word that there is nothing to do. It loads no library."""
        try:
            return idle.is_idle(self.places, arguments)
        except (SintesisError, OSError):
            return False  # the tick itself says what is wrong

    def digest(self, as_of: str | date | None = None, full: bool = False, again: bool = False) -> Gathered:
        from sintesis.tasks.weekly.window import Week

        return self._call(
            lambda s: s.weekly.digest(Week(s.calendar.time_of(as_of), again))[2],
            looks=True,
            digest={"full": full or None},
        )

    def forget(self, topic: str, gravestone: bool = False, lane: str | None = None, wait: bool = False) -> Outcome:
        from sintesis.records import TaskName
        from sintesis.state.runs import Forgetting

        request = Forgetting(topic.strip(), gravestone)
        return self._call(_waited(lambda s: s.queue.start(TaskName.FORGET, request), wait), create=True, lane=lane)

    def purge(self, secret: str, confirm: Callable[[str], bool]) -> Outcome:
        """Propose to take a secret out of memory. Once it is out, put a question to `confirm`, and erase our copies."""
        from sintesis.state.runs import Forgetting
        from sintesis.tasks.forget.purge import purge

        request = Forgetting(secret.strip(), purge=True)
        return self._call(
            lambda s: purge(s.queue, s.state, s.places, s.settings.memory_dir, request, confirm), create=True
        )

    def compact(self, lane: str | None = None, wait: bool = False) -> Outcome:
        from sintesis.records import TaskName

        return self._call(_waited(lambda s: s.queue.start(TaskName.COMPACT, None), wait), create=True, lane=lane)

    def report_waiting(self) -> Outcome:
        return self._call(lambda s: s.weekly.report_waiting())


def _waited(start: Callable[[Services], Outcome], wait: bool) -> Callable[[Services], Outcome]:
    def waited(s: Services) -> Outcome:
        outcome = start(s)
        return (s.auditor.queue if outcome.run and outcome.run.auditing else s.queue).wait(outcome)

    return waited if wait else start
