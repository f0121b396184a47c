"""The few of Claude Code's own settings that say where memory is, and whether it is read."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from sintesis import limits
from sintesis.errors import SintesisError
from sintesis.textfile import read_bytes
from sintesis.userpath import user_path

_KEPT_DAYS = 30


class Config:
    """The user's settings, or those in force in a project. Claude Code too passes over a file that it can't parse."""

    def __init__(self, home: Path, project: str = "") -> None:
        own, shared, local = _table(home / "settings.json"), {}, {}
        if Path(project).is_absolute():
            shared, local = (
                _table(Path(project, ".claude", name)) for name in ("settings.json", "settings.local.json")
            )
        days = own.get("cleanupPeriodDays")
        self.kept_days = days if isinstance(days, int) and days >= 0 else _KEPT_DAYS
        self.has_auto_memory = (own | shared | local).get("autoMemoryEnabled") is not False
        # A file that comes with a repository doesn't get to say which folders we read and write.
        self.memory_folder = _folder((own | local).get("autoMemoryDirectory"))


def _table(path: Path) -> dict[str, Any]:
    with suppress(OSError, SintesisError, ValueError, RecursionError):
        if path.is_file() and isinstance(table := json.loads(read_bytes(path, limits.CONFIG_BYTES)), dict):
            return table
    return {}


def _folder(value: object) -> Path | None:
    """Never the home folder or one above it, in which every Markdown file would count as memory."""
    if not isinstance(value, str) or "\0" in value or not (path := user_path(value)).is_absolute():
        return None
    return None if Path.home().resolve().is_relative_to(path.resolve()) else path
