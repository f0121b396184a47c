"""Opening our database."""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

from sqlite_utils import Database

from sintesis.errors import SintesisError
from sintesis.locks import hold
from sintesis.state.journal import Journal
from sintesis.state.migrations import migrations
from sintesis.state.upgrade import is_behind, upgrade, upgraded_in_memory


def open_database(path: Path | None, lock_seconds: float, may_upgrade: bool = True) -> Database:
    """With no path it is empty and in memory, for a command that must leave no trace.

    Unless it `may_upgrade`, an earlier version's file stays as it is, and the result is an upgraded copy in memory.
    """
    try:
        with ExitStack() as on_failure:
            connection = on_failure.enter_context(closing(sqlite3.connect(path or ":memory:", timeout=lock_seconds)))
            db = Database(connection, execute_plugins=False)
            db.execute("PRAGMA secure_delete = on")
            if path is None:
                migrations.apply(db)
            elif is_behind(db, path):
                if not may_upgrade and not _is_interrupted(db):
                    return upgraded_in_memory(db)
                with hold(path.with_suffix(".lock"), lock_seconds):
                    upgrade(db, path)
            on_failure.pop_all()
    except sqlite3.Error as error:
        raise database_fault(path, error) from error
    return db


def _is_interrupted(db: Database) -> bool:
    """Any command finishes off such a change in the memory files, and so must be able to record that it did."""
    with closing((copy := upgraded_in_memory(db)).conn):
        return Journal(copy).needs_recovery()


def database_fault(path: Path | None, error: sqlite3.Error) -> SintesisError:
    if "locked" in str(error):
        return SintesisError(f"{path} is locked by another program.", "Close that program and try again.")
    if isinstance(error, sqlite3.OperationalError):
        return SintesisError(f"Can't use {path}: {error}.", "Check the free disk space and the folder's permissions.")
    return SintesisError(
        f"{path} is damaged: {error}.",
        "Put back a copy from a backup, or move it and history/ aside to start afresh. Memory itself is untouched.",
    )
