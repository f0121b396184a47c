"""Opening our database, and the migrations that any earlier one needs. Add migrations; never edit one."""

import sqlite3
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from sqlite_utils import Database, Migrations

from sintesis.errors import SintesisError
from sintesis.locks import hold

T = TypeVar("T")
migrations = Migrations("sintesis")


@migrations()
def m001_first_format(db: Database) -> None:
    run: dict[str, Any] = {"id": int, "marker": str, "kind": str, "status": str, "data": str, "cursor": float}
    db.table("runs").create(run | {"material": str, "report": str, "report_file": str}, pk="id")
    db.table("candidates").create({"id": int, "run": int, "status": str, "data": str, "decided": float}, pk="id")
    db.table("listings").create({"run": int, "label": str, "candidate": int}, pk=("run", "label"))
    db.table("changes").create({"id": int, "kind": str, "status": str, "committed": int, "data": str}, pk="id")
    db.table("last_seen").create({"store": str, "content": str}, pk="store")
    entry: dict[str, Any] = {"id": int, "store": str, "text": str, "since": float, "seen": float, "quote": str}
    db.table("entries").create(entry | {"came": int, "went": int, "successor": int}, pk="id")
    db.table("entries").create_index(["store", "text"])
    archived: dict[str, Any] = {"id": int, "store": str, "text": str, "terms": str, "fate": str, "reason": str}
    db.table("archive").create(archived | {"at": float, "change": int, "as_file": int, "mentioned": int}, pk="id")
    db.table("archive").enable_fts(["terms"], create_triggers=True, tokenize="unicode61")
    sample: dict[str, Any] = {"id": int, "series": int, "take": int, "stage": str, "question": str, "answer": str}
    db.table("samples").create(sample | {"at": float, "memory": str}, pk="id")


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


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def to_json(record: object) -> str:
    return _adapter(type(record)).dump_json(record).decode()  # type: ignore[arg-type]  # a class is hashable


def from_json(kind: type[T], text: str) -> T:
    try:
        record: T = _adapter(kind).validate_json(text)  # type: ignore[arg-type]  # a class is hashable
    except ValidationError as error:
        raise sqlite3.DatabaseError(f"a stored {kind.__name__.lower()} can't be read") from error
    return record
