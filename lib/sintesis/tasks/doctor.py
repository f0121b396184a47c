"""The checks that come before any submission, and that `doctor` shows."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from sintesis.agents.hermes.conversations import check_database
from sintesis.errors import SintesisError
from sintesis.records import Check, Space, name_of
from sintesis.services import Workspace
from sintesis.text import entry_file
from sintesis.text.words import count
from sintesis.writing.history import find_git


def check_setup(workspace: Workspace) -> list[Check]:
    """Everything but the lane."""
    places, folder = workspace.places, workspace.settings.memory_dir
    checks = [
        Check(
            "settings", True, str(places.config) if places.config.exists() else "the defaults; there is no config.toml"
        ),
        _attempt("database", lambda: check_database(places.conversations)),
        *(_memory_file(workspace, store) for store in workspace.stores.limits),
    ]
    if workspace.stores.fact_store:
        checks.append(_attempt("fact store", lambda: count(len(workspace.stores.facts()), "fact")))
    if folder:
        checks.append(
            _attempt("memory folder", lambda: f"{folder}: {count(len(workspace.stores.notes(folder)), 'file')}")
        )
    checks += [_writable("home", places.home), _writable("reports", workspace.reports_dir)]
    if not find_git():
        checks.append(Check("history", True, "git was not found", "Install git to get a history of the memory files."))
    return checks


def check_lane(workspace: Workspace, name: str) -> list[Check]:
    try:
        return workspace.lane(name).doctor() or [Check("lane", True, name)]
    except SintesisError as error:
        return [Check("lane", False, error.problem, error.remedy)]


def insist(checks: Sequence[Check]) -> None:
    if failed := [check for check in checks if not check.ok]:
        raise SintesisError("\n".join(check.detail for check in failed), "\n".join(check.remedy for check in failed))


def _attempt(name: str, check: Callable[[], str]) -> Check:
    try:
        return Check(name, True, check())
    except SintesisError as error:
        return Check(name, False, error.problem, error.remedy)


def _memory_file(workspace: Workspace, store: str) -> Check:
    try:
        content = workspace.stores.read(store)
    except SintesisError as error:
        return Check(name_of(store), False, error.problem, error.remedy)
    clean = entry_file.join(entry_file.parse(content))
    room = Space(len(clean), workspace.stores.limits[store])
    detail = f"{room.used:,} of {room.limit:,} characters ({room.share:.0%} full)"
    remedy = "It is nearly full, or over. `sintesis compact` proposes ways to make room." if room.is_crowded else ""
    if (content or "").replace("\r\n", "\n").strip() != clean:
        remedy = (
            "It is not in Hermes's exact format, so Hermes may refuse to edit it. The next change to it mends that."
        )
    return Check(name_of(store), True, detail, remedy)


def _writable(name: str, folder: Path) -> Check:
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if existing.is_dir() and os.access(existing, os.W_OK | os.X_OK):
        return Check(name, True, str(folder))
    choose = "SINTESIS_HOME" if name == "home" else "--reports-dir"
    problem = f"Can't write to {folder}: {existing} is not a writable folder."
    return Check(name, False, problem, f"Mend its permissions, or choose another folder with {choose}.")
