"""Bringing an earlier version's database up to date, which that version can't open afterwards. So a copy is kept."""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database

from sintesis.errors import SintesisError
from sintesis.state.migrations import migrations
from sintesis.textfile import write_atomically

_log = logging.getLogger(__name__)


def is_behind(db: Database, path: Path) -> bool:
    """A later version's database is an error."""
    with closing(sqlite3.connect(":memory:")) as empty:
        known = {migration.name for migration in migrations.pending(Database(empty, execute_plugins=False))}
    applied = {migration.name for migration in migrations.applied(db)}
    if applied - known:
        raise SintesisError(f"{path} was written by a later version.", "Upgrade sintesis-mingguan.")
    return applied != known


def upgrade(db: Database, path: Path) -> None:
    """Call it under a lock. The copy is named for its format, so resuming after a kill can't replace an older one."""
    applied = migrations.applied(db)
    if not applied or not migrations.pending(db):
        migrations.apply(db)
        return
    copy = path.with_name(f"{path.stem}.{applied[-1].name.partition('_')[0]}.backup")
    try:
        write_atomically(copy, _bytes_of(db, path))
    except OSError as error:
        raise SintesisError(
            f"{path} needs an upgrade, but no copy could be kept first: {error.strerror}. Nothing was changed.",
            "Free some disk space, and check the folder's permissions.",
        ) from error
    migrations.apply(db)
    _log.warning(f"Upgraded {path}. Earlier versions can't open it now, so it is kept as it was in {copy.name}.")


def _bytes_of(db: Database, path: Path) -> bytes:
    """Read inside a transaction, so that no other process is halfway through a write."""
    db.conn.execute("BEGIN IMMEDIATE")
    try:
        return path.read_bytes()
    finally:
        db.conn.rollback()


def upgraded_in_memory(db: Database) -> Database:
    copy = Database(sqlite3.connect(":memory:"), execute_plugins=False)
    db.conn.backup(copy.conn)
    migrations.apply(copy)
    return copy


def is_in_memory(db: Database) -> bool:
    return not db.execute("PRAGMA database_list").fetchone()[2]


def copies_of(path: Path) -> list[Path]:
    return sorted(path.parent.glob(f"{path.stem}.m*.backup"))
