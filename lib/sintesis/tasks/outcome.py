"""How a run stands when a command ends."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from sintesis.records.candidates import Candidate
from sintesis.records.notices import Words
from sintesis.records.report import Filed
from sintesis.state.runs import Run


@dataclass(frozen=True)
class Outcome:
    """A failure is raised instead, but for one that `tick` has reported already today, and a purge that fell short."""

    status: Literal["queued", "quiet", "reported", "idle", "purged", "failed", "planned"]
    run: Run | None = None
    filed: Filed | None = None
    prompts: list[Path] = field(default_factory=list)  # those still to be answered
    notes: list[Words] = field(default_factory=list)
    still_in: list[str] = field(default_factory=list)  # after a purge, the stores that hold the secret or its label
    found_in: list[str] = field(default_factory=list)  # where its search still found the secret, or could not look
    planned: int = 0  # after a dry run, the prompts that would be sent first
    needs_pasting: bool = False  # a tick has just left a prompt for the manual lane

    @property
    def tokens(self) -> list[str]:
        return [part.token for part in self.run.unanswered or self.run.parts] if self.run else []

    @property
    def report(self) -> Path | None:
        return self.filed.path if self.filed else None

    @property
    def candidates(self) -> list[Candidate]:
        return self.filed.report.candidates if self.filed else []

    @property
    def is_news(self) -> bool:
        """Whether a scheduler should pass it on."""
        return bool(self.filed or self.needs_pasting or (self.status == "quiet" and self.run and self.run.warnings))
