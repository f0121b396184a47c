"""What a worker and the lane tell each other, through files in the job's folder.

The lane leaves a permit. The worker takes the lock, uses up the permit and only then starts the program. So whoever
holds the lock and finds no start on record can withdraw the permit, and knows that the prompt will never be sent.
"""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

import psutil

from sintesis.textfile import write_atomically


class Cause(StrEnum):
    EXITED = "exited"
    NOT_STARTED = "not started"
    TOO_SLOW = "too slow"
    TOO_LONG = "too long"


@dataclass(frozen=True)
class Start:
    deadline: float
    processes: list[tuple[int, float]] = field(default_factory=list)  # with the time of birth, since ids are reused

    def end_processes(self) -> None:
        for pid, born in self.processes:
            with suppress(psutil.Error):
                if abs((process := psutil.Process(pid)).create_time() - born) < 1:
                    end_with_children(process)


@dataclass(frozen=True)
class Ending:
    cause: str  # a Cause
    status: int = 0
    read_prompt: bool = False


class Attempt:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = folder / "program.lock"
        self.output = folder / "program-output.txt"
        self.errors = folder / "program-errors.txt"
        self.crash = folder / "worker-crash.txt"
        self._start, self._ending = folder / "program-start.json", folder / "program-ending.json"

    def permit(self, name: str) -> Path:
        return self.folder / f"permit-{name}"

    def withdraw_permits(self) -> None:
        for permit in self.folder.glob(self.permit("*").name):
            permit.unlink(missing_ok=True)

    def start(self) -> Start | None:
        return Start(**json.loads(self._start.read_bytes())) if self._start.exists() else None

    def ending(self) -> Ending | None:
        return Ending(**json.loads(self._ending.read_bytes())) if self._ending.exists() else None

    def record(self, event: Start | Ending) -> None:
        write_atomically(self._start if isinstance(event, Start) else self._ending, json.dumps(asdict(event)))


def end_with_children(process: psutil.Process) -> None:
    """The program may be a wrapper round the one that does the work."""
    family = [process]
    with suppress(psutil.Error):
        family += process.children(recursive=True)
    for member in family:
        with suppress(psutil.Error):
            member.kill()
