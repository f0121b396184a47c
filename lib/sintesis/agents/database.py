"""Opening a SQLite file that belongs to an agent, which may be writing to it."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from itertools import combinations
from pathlib import Path

from sqlite_utils import Database

from sintesis.errors import SintesisError

_READ_WAIT_SECONDS = 5.0
_PERMISSIONS = "Check the permissions of the file and its folder, and run as the user that runs {}."
_MOST_ROOTS = 8


@contextmanager
def read_only(path: Path, agent: str = "Hermes") -> Iterator[Database]:
    """One consistent view of the database. Nothing is copied, and nothing can be written."""
    with plain_errors(path, agent), closing(_reader(path)) as connection:
        database = Database(connection, execute_plugins=False)
        connection.execute("BEGIN")
        yield database


def connect(path: Path, options: str, timeout: float) -> sqlite3.Connection:
    """A connection that begins no transaction by itself and never creates the file."""
    if not path.is_file():
        raise SintesisError(
            f"There is no database at {path}.",
            "Name Hermes's home with --hermes-home or HERMES_HOME. If Hermes is new, talk to it once first.",
        )
    uri = f"{path.resolve().as_uri()}?{options}"
    connection = sqlite3.connect(uri, uri=True, timeout=timeout, isolation_level=None)
    connection.text_factory = lambda data: data.decode(errors="replace")
    return connection


def columns(database: Database, table: str) -> set[str]:
    """A table's column names. Agents add columns without changing their schema version."""
    return {name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [table])}


def match_any_two(roots: Collection[str]) -> str:
    """A full-text query for two of the roots, or the only one. They are letters or digits, so none is an operator."""
    terms = [f'"{root.removesuffix("y") or root}"*' for root in sorted(roots, key=lambda r: (-len(r), r))[:_MOST_ROOTS]]
    return " OR ".join(f"({' AND '.join(group)})" for group in combinations(terms, min(len(terms), 2)))


@contextmanager
def plain_errors(path: Path, agent: str = "Hermes") -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise explain(error, path, agent) from error
    except PermissionError as error:
        raise SintesisError(f"Can't open {path}: {error.strerror}.", _PERMISSIONS.format(agent)) from error


def explain(error: sqlite3.Error, path: Path, agent: str) -> SintesisError:
    match _code(error):
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return SintesisError(
                f"{path} is locked by another process.", f"Try again in a minute; if it stays locked, restart {agent}."
            )
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
            return SintesisError(f"Can't use {path}: {error}.", _PERMISSIONS.format(agent))
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return SintesisError(f"Can't use {path}: {error}.", "Check that the disk is sound and has free space.")
    return SintesisError(
        f"{path} is damaged, or is not {agent}'s database: {error}.",
        f"Check that it is the right file. If it is, stop {agent} and restore it from a backup.",
    )


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _reader(path: Path) -> sqlite3.Connection:
    connection = connect(path, "mode=ro", _READ_WAIT_SECONDS)
    try:
        connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        connection.close()
        # In a folder that we can't write to, SQLite can't make its side files. `immutable` needs none, but it ignores
        # the write-ahead log, so it is right only when there is no log.
        no_side_files = _code(error) in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
        if not no_side_files or any(Path(f"{path.resolve()}-{log}").exists() for log in ("wal", "journal")):
            raise
        return connect(path, "mode=ro&immutable=1", _READ_WAIT_SECONDS)
    return connection
