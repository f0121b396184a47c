"""What the worker has done so far, in the job's folder, where a later process can read it."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from sintesis.lanes.lane import PROMPT_FILE, LaneError
from sintesis.locks import LockHeld, hold
from sintesis.settings.browser import Driver
from sintesis.textfile import write_atomically


class Fault(BaseModel):
    problem: str
    remedy: str
    retry_after: float | None


class Progress(BaseModel):
    """The worker's state. `clicking` and `repairing` are stored before their click, so no send goes unrecorded."""

    owner: str = Field(pattern=r"^sintesis-[0-9a-f]{16}$")
    driver: Driver
    site: str
    deadline: float
    stage: Literal["starting", "waiting", "opening", "clicking", "sent", "repairing", "answered"] = "starting"
    pid: int | None = None
    url: str = ""
    answers_before: int = 0
    answer_before: str = ""
    first_is_lossy: bool = False
    reopened: int = 0
    trouble: str = ""
    failure: Fault | None = None
    swept: bool = False

    @property
    def maybe_sent(self) -> bool:
        return self.stage not in ("starting", "waiting", "opening")

    @property
    def ended(self) -> bool:
        return self.stage == "answered" or self.failure is not None


class JobFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.prompt = folder / PROMPT_FILE
        self.first_answer = folder / "answer-1.txt"
        self.answer = folder / "browser-answer.txt"
        self.screenshot = folder / "failure.png"
        self.log = folder / "worker.log"
        self._progress = folder / "browser.json"
        # The worker holds this for life. Unlike a pid, it can't outlive the process or pass to another.
        self.lock = folder / "worker.lock"

    def read(self) -> Progress | None:
        try:
            return Progress.model_validate_json(self._progress.read_bytes())
        except FileNotFoundError:
            return None
        except (OSError, ValidationError) as error:
            raise LaneError(
                f"{self._progress} is damaged, so it is unknown whether the prompt was sent.",
                "Look for the chat on the site before you run again.",
            ) from error

    def write(self, progress: Progress) -> None:
        write_atomically(self._progress, progress.model_dump_json(indent=1))

    def fail(self, progress: Progress, error: LaneError, refused: bool = False) -> None:
        """Record a failure. After a click only the site's own refusal makes it safe to send again."""
        remedy, retry_after = error.remedy, error.retry_after or 0
        unsure = progress.maybe_sent and not refused
        if unsure:
            where = f"at {progress.url}" if progress.url else "on the site."
            remedy = f"{remedy} The prompt may have been sent, so it was not sent again: look for its answer {where}"
        progress.failure = Fault(
            problem=error.problem, remedy=remedy.strip(), retry_after=None if unsure else retry_after
        )
        self.write(progress)

    def worker_gone(self, within_seconds: float = 0) -> bool:
        try:
            with hold(self.lock, within_seconds):
                return True
        except LockHeld:
            return False
