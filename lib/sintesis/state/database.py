"""Opening our database."""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

from sqlite_utils import Database

from sintesis.errors import SintesisError
from sintesis.locks import hold
from sintesis.state.migrations import migrations


def open_database(path: Path | None, lock_seconds: float) -> Database:
    """With no path it is empty and in memory, for a command that must leave no trace."""
    try:
        with ExitStack() as on_failure:
            connection = on_failure.enter_context(closing(sqlite3.connect(path or ":memory:", timeout=lock_seconds)))
            db = Database(connection, execute_plugins=False)
            db.execute("PRAGMA secure_delete = on")
            _migrate(db, path, lock_seconds)
            on_failure.pop_all()
    except sqlite3.Error as error:
        raise database_fault(path, error) from error
    return db


def _migrate(db: Database, path: Path | None, lock_seconds: float) -> None:
    if path is None:
        migrations.apply(db)
    elif migrations.pending(db):
        with hold(path.with_suffix(".lock"), lock_seconds):
            migrations.apply(db)
    with closing(sqlite3.connect(":memory:")) as empty:
        known = {migration.name for migration in migrations.pending(Database(empty, execute_plugins=False))}
    if any(applied.name not in known for applied in migrations.applied(db)):
        raise SintesisError(f"{path} was written by a later version.", "Upgrade sintesis-mingguan.")


def database_fault(path: Path | None, error: sqlite3.Error) -> SintesisError:
    if "locked" in str(error):
        return SintesisError(f"{path} is locked by another program.", "Close that program and try again.")
    if isinstance(error, sqlite3.OperationalError):
        return SintesisError(f"Can't use {path}: {error}.", "Check the free disk space and the folder's permissions.")
    return SintesisError(
        f"{path} is damaged: {error}.",
        "Put back a copy from a backup, or move it and history/ aside to start afresh. Memory itself is untouched.",
    )
