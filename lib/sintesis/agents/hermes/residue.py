"""What Hermes's fact store keeps of a fact that was removed: its entities, its index, its log and its free pages."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database

from sintesis.agents.database import columns, connect, plain_errors, read_only

Test = Callable[[str], bool]

_UNLINKED = "entity_id NOT IN (SELECT entity_id FROM fact_entities JOIN facts USING (fact_id))"


def doomed_entities(path: Path, is_secret: Test) -> list[str]:
    with read_only(path) as database:
        return list(_doomed(database, is_secret).values())


def erase_residue(path: Path, is_secret: Test, timeout: float) -> None:
    """No fact changes. While Hermes is in the midst of a read, the old pages stay; the search afterwards finds them."""
    with plain_errors(path), closing(connect(path, "mode=rw", timeout)) as connection:
        database = Database(connection, execute_plugins=False)
        connection.execute("PRAGMA secure_delete = on")
        connection.execute("BEGIN IMMEDIATE")
        for entity in _doomed(database, is_secret):
            connection.execute("DELETE FROM fact_entities WHERE entity_id = ?", [entity])
            connection.execute("DELETE FROM entities WHERE entity_id = ?", [entity])
        if columns(database, "facts_fts"):  # a deletion only adds a record that repeats the deleted words
            connection.execute("INSERT INTO facts_fts (facts_fts) VALUES ('rebuild')")
        connection.execute("COMMIT")
        connection.execute("VACUUM")
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _doomed(database: Database, is_secret: Test) -> dict[int, str]:
    """An entity that a remaining fact uses is part of memory, and stays."""
    if "name" not in columns(database, "entities") or not columns(database, "fact_entities"):
        return {}
    rows = database.query(f"SELECT * FROM entities WHERE {_UNLINKED}")
    return {
        row["entity_id"]: str(row["name"])
        for row in rows
        if any(is_secret(str(name)) for name in (row["name"], *str(row.get("aliases") or "").split(",")) if name)
    }
