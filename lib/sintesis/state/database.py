"""Opening our database."""

import sqlite3
from pathlib import Path

from sqlite_utils import Database

from sintesis.errors import SintesisError
from sintesis.locks import hold
from sintesis.state.migrations import migrations


def open_database(path: Path | None, lock_seconds: float) -> Database:
    """With no path it is empty and in memory, for a command that must leave no trace."""
    try:
        db = Database(sqlite3.connect(path or ":memory:", timeout=lock_seconds), execute_plugins=False)
        db.execute("PRAGMA secure_delete = on")
        if path is None:
            migrations.apply(db)
        elif migrations.pending(db):
            with hold(path.with_suffix(".lock"), lock_seconds):
                migrations.apply(db)
        known = {migration.name for migration in migrations.pending(Database(memory=True, execute_plugins=False))}
        if any(applied.name not in known for applied in migrations.applied(db)):
            raise SintesisError(f"{path} was written by a later version.", "Upgrade sintesis-mingguan.")
    except sqlite3.Error as error:
        raise database_fault(path, error) from error
    return db


def database_fault(path: Path | None, error: sqlite3.Error) -> SintesisError:
    if "locked" in str(error):
        return SintesisError(f"{path} is locked by another program.", "Close that program and try again.")
    if isinstance(error, sqlite3.OperationalError):
        return SintesisError(f"Can't use {path}: {error}.", "Check the free disk space and the folder's permissions.")
    return SintesisError(
        f"{path} is damaged: {error}.",
        "Put back a copy from a backup, or move it and history/ aside to start afresh. Memory itself is untouched.",
    )
