"""What every lane does: check itself, take a prompt, and later say how it went."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sintesis.errors import SintesisError
from sintesis.records import Check, Digest, TaskName
from sintesis.records.notices import Notice
from sintesis.settings.schema import Settings

PROMPT_FILE = "prompt.txt"
MORE_ROOM = (
    "Give the model a larger context (for Ollama, start its server with OLLAMA_CONTEXT_LENGTH=32768), "
    "choose another model, or lower digest.total_chars."
)


@dataclass(frozen=True)
class Job:
    """One prompt. `folder` is private to it and outlives the process; it holds prompt.txt and the lane's own files."""

    token: str
    folder: Path
    digest: Digest
    task: TaskName = TaskName.WEEKLY

    @property
    def prompt_file(self) -> Path:
        return self.folder / PROMPT_FILE

    @property
    def prompt(self) -> str:
        return self.prompt_file.read_bytes().decode()


class LaneError(SintesisError):
    """A job has failed for good.

    `retry_after` is None when the site may hold the prompt, so that only a person may send it again. Otherwise it is
    the seconds after which sending is safe: 0, or a usage limit that the site stated.
    """

    def __init__(self, problem: str, remedy: str, retry_after: float | None = None) -> None:
        super().__init__(problem, remedy)
        self.retry_after = retry_after


class Refused(LaneError):
    """The prompt was turned down unread, so a change to the settings is reason enough to try again.

    `retry_after` is how soon it is worth trying with the same settings, or None for never.
    """


class Lane(ABC):
    # True where the start of a prompt can be dropped unseen. The answer must then repeat the word that opens it.
    needs_check_word = False

    def __init__(self, settings: Settings, home: Path, hermes_env: Mapping[str, str]) -> None:
        """`home` is the Sintesis home, and `hermes_env` holds the variables in Hermes's .env."""
        self.settings = settings
        self.home = home
        self.hermes_env = hermes_env

    @abstractmethod
    def doctor(self) -> list[Check]:
        """Check that a job could be sent, and send nothing."""

    @abstractmethod
    def submit(self, job: Job) -> str:
        """Send the prompt, once, and return a ticket. Raises LaneError."""

    @abstractmethod
    def poll(self, job: Job, ticket: str | None) -> str | None:
        """The whole answer, or None while it is pending. Raises LaneError.

        The ticket is None if our process died inside `submit`.
        """

    def cancel(self, job: Job) -> None:  # noqa: B027 - most lanes leave nothing running
        """Stop whatever still works on the job."""

    def caveat(self) -> Notice | None:
        """What the report's reader should know about this lane's judgement."""
        return None
