"""The checks that come before any submission, and that `doctor` shows."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sintesis.agents.folder.fullness import folder_checks
from sintesis.agents.source import Source
from sintesis.agents.stores import Stores
from sintesis.errors import SintesisError
from sintesis.lanes import OpenLane
from sintesis.places import Places
from sintesis.records import Check
from sintesis.settings.schema import Settings
from sintesis.text.words import count
from sintesis.writing.history import find_git

_ROOM_BYTES = 64 * 1024  # about what a week adds


def check_setup(places: Places, settings: Settings, sources: Sequence[Source], stores: Stores) -> list[Check]:
    """Everything but the lane."""
    config = str(places.config) if places.config.exists() else "the defaults; there is no config.toml"
    checks = [Check("settings", True, config), *(source.check() for source in sources)]
    checks += [check for store in stores.of_agents for check in store.checks()]
    if folder := settings.memory_dir:
        checks.append(
            Check.of("memory folder", lambda: f"{folder}: {count(len(stores.folder(folder).notes()), 'file')}")
        )
    checks += folder_checks(stores.folders(folder if checks[-1].ok else None))
    home = _writable("home", places.home)
    if home.ok and not (jobs := _writable("home", places.jobs)).ok:
        home = jobs
    checks += [home, _writable("reports", settings.reports_dir or places.reports)]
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
    existing = next(path for path in (folder, *folder.parents) if path.exists() or path.is_symlink())
    choose = f"choose another folder with {'SINTESIS_HOME' if name == 'home' else '--reports-dir'}"
    if not (existing.is_dir() and os.access(existing, os.W_OK | os.X_OK)):
        problem = f"Can't write to {folder}: {existing} is not a writable folder."
        return Check(name, False, problem, f"Mend its permissions, or {choose}.")
    try:
        with tempfile.TemporaryFile(dir=existing) as trial:  # only a write shows a full disk or a spent quota
            trial.write(os.urandom(_ROOM_BYTES))
    except OSError as error:
        return Check(name, False, f"Can't write to {folder}: {error.strerror}.", f"Free some disk space, or {choose}.")
    return Check(name, True, str(folder))
