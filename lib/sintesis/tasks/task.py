"""How a run stands when a command ends. A failure is an exception instead."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from sintesis.state.runs import Filed, Run


@dataclass(frozen=True)
class Outcome:
    status: Literal["queued", "quiet", "reported", "idle"]
    run: Run | None = None
    filed: Filed | None = None
    prompts: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
