"""The checks that come before any submission, and that `doctor` shows."""

import os
from collections.abc import Sequence
from pathlib import Path

from sintesis.agents.source import Source
from sintesis.agents.stores import Stores
from sintesis.errors import SintesisError
from sintesis.lanes import OpenLane
from sintesis.places import Places
from sintesis.records import Check
from sintesis.settings.schema import Settings
from sintesis.text.words import count
from sintesis.writing.history import find_git


def check_setup(places: Places, settings: Settings, sources: Sequence[Source], stores: Stores) -> list[Check]:
    """Everything but the lane."""
    config = str(places.config) if places.config.exists() else "the defaults; there is no config.toml"
    checks = [Check("settings", True, config), *(source.check() for source in sources)]
    checks += [check for store in stores.of_agents for check in store.checks()]
    if folder := settings.memory_dir:
        checks.append(
            Check.of("memory folder", lambda: f"{folder}: {count(len(stores.folder(folder).notes()), 'file')}")
        )
    checks += [_writable("home", places.home), _writable("reports", settings.reports_dir or places.reports)]
    if not find_git():
        checks.append(Check("history", True, "git was not found", "Install git to get a history of the memory files."))
    return checks


def check_lane(lane: OpenLane, name: str) -> list[Check]:
    try:
        return lane(name).doctor() or [Check("lane", True, name)]
    except SintesisError as error:
        return [Check("lane", False, error.problem, error.remedy)]


def insist(checks: Sequence[Check]) -> None:
    if failed := [check for check in checks if not check.ok]:
        raise SintesisError("\n".join(check.detail for check in failed), "\n".join(check.remedy for check in failed))


def _writable(name: str, folder: Path) -> Check:
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if existing.is_dir() and os.access(existing, os.W_OK | os.X_OK):
        return Check(name, True, str(folder))
    choose = "SINTESIS_HOME" if name == "home" else "--reports-dir"
    problem = f"Can't write to {folder}: {existing} is not a writable folder."
    return Check(name, False, problem, f"Mend its permissions, or choose another folder with {choose}.")
