"""What every task does: prepare prompts, verify their answers, and conclude."""

import secrets
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from sintesis.deciding.service import Decisions
from sintesis.records import LaneName, TaskName
from sintesis.records.calendar import Calendar
from sintesis.settings.schema import Settings
from sintesis.state.runs import Material, Run
from sintesis.tasks.outcome import Outcome
from sintesis.tasks.publish import Publisher
from sintesis.writing.memory import ReadMemory

Request = TypeVar("Request")
Verified = TypeVar("Verified")


@dataclass(frozen=True)
class Round:
    """One prompt for each digest of the material. The template is the task's own unless another is named."""

    material: Material
    context: dict[str, Any] = field(default_factory=dict)
    template: str = ""


@dataclass(frozen=True)
class Task(ABC, Generic[Request, Verified]):
    """The queue calls `conclude` under the change lock."""

    name: ClassVar[TaskName]
    suits_local_lane: ClassVar[bool] = False

    settings: Settings
    calendar: Calendar
    read_memory: ReadMemory
    decisions: Decisions
    publisher: Publisher

    def check(self, request: Request) -> None:
        """Raise if the request can't be carried out. Nothing has been read or stored yet."""
        return

    @abstractmethod
    def prepare(self, request: Request) -> tuple[Run, Round]: ...

    @abstractmethod
    def verify(self, run: Run, material: Material) -> Verified:
        """Check all the answers so far against what their prompts showed."""

    def next_round(self, run: Run, verified: Verified) -> Round | None:
        """Further prompts that the answers call for, if any."""
        return None

    @abstractmethod
    def conclude(self, run: Run, material: Material, verified: Verified) -> Outcome: ...

    @property
    def has_model(self) -> bool:
        return self.suits_local_lane or self.settings.lane is not LaneName.LOCAL

    def new_run(self, asks_model: bool, as_of: float | None = None, **details: Any) -> Run:
        now, settings = time.time(), self.settings
        details |= {"memory_dir": settings.memory_dir, "reports_dir": settings.reports_dir}
        return Run(self.name, secrets.token_hex(6), settings.lane if asks_model else "", now, as_of or now, **details)
