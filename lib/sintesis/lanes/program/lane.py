"""What the lanes that run a program share: one start, a deadline, and a true account of how it ended."""

import os
import secrets
import subprocess
import sys
import threading
import time
from abc import abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from sintesis import limits
from sintesis.lanes.lane import Job, Lane, LaneError, Refused
from sintesis.lanes.program.attempt import Attempt, Cause, Ending
from sintesis.lanes.program.complaints import is_refusal, last_words
from sintesis.lanes.program.locate import locate
from sintesis.locks import LockHeld, hold
from sintesis.settings.programs import ProgramSettings

_STARTING_SECONDS = 30
_GRACE_SECONDS = 60  # past its deadline by this much, it is the worker itself that hangs
MAY_HAVE_ARRIVED = "The prompt may have arrived, so it is not sent again unasked."


@dataclass(frozen=True)
class Invocation:
    argv: list[str]
    variables: dict[str, str] = field(default_factory=dict)  # besides our own


class ProgramLane(Lane):
    needs_check_word = True
    table: ClassVar[str]  # of config.toml

    @abstractmethod
    def invocation(self) -> Invocation:
        """What to start."""

    def answer_in(self, output: str) -> str:
        """The model's text, from all that a program which succeeded has printed."""
        return output

    def submit(self, job: Job) -> str:
        attempt, permit, patience = Attempt(job.folder), secrets.token_hex(8), self._patience_ends
        attempt.permit(permit).touch(0o600)
        worker = self._start_worker(job, permit)
        reaper = threading.Thread(target=worker.wait, daemon=True)  # or a long `poll --wait` would collect zombies
        reaper.start()
        given_up = time.monotonic() + _STARTING_SECONDS
        while reaper.is_alive() and not attempt.start() and time.monotonic() < given_up:
            time.sleep(0.02)
        reaper.join(max(0, patience - time.monotonic()))
        return permit

    def poll(self, job: Job, ticket: str | None) -> str | None:
        attempt = Attempt(job.folder)
        try:
            with hold(attempt.lock, 0):
                attempt.withdraw_permits()
        except LockHeld:
            if not attempt.ending():
                if (start := attempt.start()) and time.time() > start.deadline + _GRACE_SECONDS:
                    start.end_processes()
                    raise self._too_slow(attempt) from None
                return None
        if ending := attempt.ending():
            return self._answer(job, attempt, ending)
        why = f" The cause is in {attempt.crash}." if attempt.crash.exists() else ""
        if start := attempt.start():
            start.end_processes()
            raise LaneError(f"The process that waited for the answer ended before it came.{why}", MAY_HAVE_ARRIVED)
        raise LaneError(f"The program was never started, so nothing was sent.{why}", "Run it again.", retry_after=0)

    def cancel(self, job: Job) -> None:
        attempt = Attempt(job.folder)
        attempt.withdraw_permits()
        if not attempt.ending() and (start := attempt.start()):
            start.end_processes()

    @property
    def _timing(self) -> ProgramSettings:
        timing: ProgramSettings = getattr(self.settings, self.table)
        return timing

    @cached_property
    def _patience_ends(self) -> float:
        """One wait for all of a command's prompts, or many quick answers would add up to a cron script's limit."""
        return time.monotonic() + self._timing.wait_seconds

    def _start_worker(self, job: Job, permit: str) -> subprocess.Popen[bytes]:
        invocation = self.invocation()
        name, *arguments = invocation.argv
        program = locate(name, self.home) or name
        # A script's interpreter, such as node, is often beside it, and not on cron's PATH.
        path = os.pathsep.join([os.environ.get("PATH") or os.defpath, str(Path(program).parent)])
        # The package may be running from a checkout that was never installed. PYTHONPATH would reach the program too.
        code = f"import runpy, sys; sys.path.insert(0, {str(Path(limits.__file__).parents[1])!r}); "
        code += f"runpy.run_module('{__package__}.worker', run_name='__main__')"
        order = [str(job.prompt_file), permit, str(self._timing.timeout_seconds), program, *arguments]
        try:
            return subprocess.Popen(
                [sys.executable, "-P", "-c", code, *order],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | invocation.variables | {"PATH": path},
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise LaneError(f"Can't start {name!r}: {error}.", self._check_table(), retry_after=0) from error

    def _answer(self, job: Job, attempt: Attempt, ending: Ending) -> str:
        output, errors = (path.read_bytes().decode() for path in (attempt.output, attempt.errors))
        if ending.cause == Cause.NOT_STARTED:
            raise LaneError(f"Can't start the program: {errors}.", self._check_table(), retry_after=0)
        if ending.cause == Cause.TOO_SLOW:
            raise self._too_slow(attempt)
        if ending.cause == Cause.TOO_LONG:
            problem = f"The program printed more than {limits.ANSWER_BYTES:,} bytes, and was stopped."
            raise LaneError(problem, f"{self._check_table()} The end of it is in {attempt.folder}.")
        if not ending.status and output.strip():
            return self.answer_in(output)
        # Some programs complain on standard output.
        said = " ".join(filter(None, (last_words(text, job.prompt) for text in (output, errors))))
        raise self._failure(ending, said, attempt)

    def _failure(self, ending: Ending, said: str, attempt: Attempt) -> LaneError:
        """Why a program that ended by itself gave no answer. `said` is its last words."""
        how = f"was ended by signal {-ending.status}" if ending.status < 0 else f"exited with status {ending.status}"
        problem = f"The {self.table} lane's program {how} and gave no answer" + (f": {said}" if said else ".")
        kept = f"Its error output is in {attempt.errors}."
        if not ending.read_prompt or is_refusal(said):
            return Refused(problem, f"Mend that, and the next run or tick tries again. {kept}", retry_after=0)
        return LaneError(problem, f"{MAY_HAVE_ARRIVED} {kept}")

    def _too_slow(self, attempt: Attempt) -> LaneError:
        return LaneError(
            f"No answer came within {self._timing.timeout_seconds:g} seconds, and the program was stopped.",
            f"Raise timeout_seconds under [{self.table}] in config.toml, or see in {attempt.errors} whether it waited "
            f"for something. {MAY_HAVE_ARRIVED}",
        )

    def _check_table(self) -> str:
        return f"Check [{self.table}] in config.toml."
