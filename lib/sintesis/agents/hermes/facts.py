"""Hermes's holographic fact store, memory_store.db. Checked against 0.19.0.

Hermes's triggers keep its full-text index in step. Its memory banks are a cache that its next write rebuilds.
"""

import base64
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from sintesis.agents.database import columns, connect, plain_errors, read_only
from sintesis.agents.hermes.vectors import Layout, entities_of, fact_vector
from sintesis.errors import SintesisError

_MARK = "sintesis: change in progress"


@dataclass(frozen=True)
class Fact:
    content: str
    created: float | None


class FactStore:
    def __init__(self, path: Path, trust: float, dim: int) -> None:
        self.path = path
        self.trust = trust
        self.dim = dim

    def read(self) -> list[Fact]:
        with read_only(self.path) as database:
            self._require_facts(database)
            return _facts(database)

    @contextmanager
    def transaction(self, timeout: float) -> Iterator["FactWriter"]:
        """Holds the store's write lock. Commits on a clean exit; closing without that rolls back."""
        with plain_errors(self.path):
            connection = connect(self.path, "mode=rw", timeout)
        with closing(connection):
            with plain_errors(self.path):
                database = Database(connection, execute_plugins=False)
                connection.execute("BEGIN IMMEDIATE")
                self._require_facts(database)
            yield FactWriter(self, database)  # an error in the caller's own database must not be blamed on this one
            with plain_errors(self.path):
                connection.execute("COMMIT")

    def _require_facts(self, database: Database) -> None:
        if not {"fact_id", "content", "created_at"} <= columns(database, "facts"):
            raise SintesisError(
                f"{self.path} is not Hermes's fact store: it has no table of facts.",
                "Check plugins.hermes-memory-store.db_path in Hermes's config.yaml, or move the file away.",
            )


class FactWriter:
    """Changes inside one transaction. Adding what is there, or removing what isn't, does nothing."""

    def __init__(self, store: FactStore, database: Database) -> None:
        self._store = store
        self._database = database

    def contents(self) -> list[str]:
        with plain_errors(self._store.path):
            return [fact.content for fact in _facts(self._database)]

    def add(self, content: str, category: str = "general") -> None:
        with plain_errors(self._store.path):
            if self._one("facts", "content", content):
                return
            names = entities_of(content)
            row: dict[str, Any] = {"content": content, "category": category, "trust_score": self._store.trust}
            if self._wants_vectors():
                row["hrr_vector"] = fact_vector(content, names, self._layout())
            fact_id = self._insert("facts", row)
            for name in names:
                self._link(fact_id, {"name": name})

    def snapshot(self, content: str) -> dict[str, Any]:
        """All that `restore` needs, in a form that JSON can hold."""
        with plain_errors(self._store.path):
            row = self._one("facts", "content", content)
            if row is None:
                raise SintesisError(
                    f"A fact is no longer in {self._store.path}.", "Run `sintesis run --again` for a fresh report."
                )
            entities = self._database.query(
                "SELECT e.* FROM entities e JOIN fact_entities USING (entity_id) WHERE fact_id = ? ORDER BY entity_id",
                [row["fact_id"]],
            )
            return {"row": _encoded(row), "entities": [_encoded(entity) for entity in entities]}

    def remove(self, content: str) -> None:
        with plain_errors(self._store.path):
            if row := self._one("facts", "content", content):
                self._database.conn.execute("DELETE FROM fact_entities WHERE fact_id = ?", [row["fact_id"]])
                self._database.conn.execute("DELETE FROM facts WHERE fact_id = ?", [row["fact_id"]])

    def restore(self, snapshot: dict[str, Any]) -> None:
        with plain_errors(self._store.path):
            row = _decoded(snapshot["row"])
            if self._one("facts", "content", row["content"]):
                return
            if self._one("facts", "fact_id", row["fact_id"]):  # only a store that was made anew reuses an id
                del row["fact_id"]
            fact_id = self._insert("facts", row)
            for entity in snapshot["entities"]:
                self._link(fact_id, _decoded(entity))

    def row_id(self, content: str) -> int | None:
        with plain_errors(self._store.path):
            return row["fact_id"] if (row := self._one("facts", "content", content)) else None

    def mark(self, number: int | None) -> None:
        """Leave a number that is committed with our changes or not at all. None removes it.

        It is a row of SQLite's own table of counters, under a name that no table has, so Hermes never meets it.
        """
        with plain_errors(self._store.path):
            if columns(self._database, "sqlite_sequence"):
                self._database.conn.execute("DELETE FROM sqlite_sequence WHERE name = ?", [_MARK])
                if number is not None:
                    self._database.conn.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [_MARK, number])

    def is_marked(self, number: int) -> bool | None:
        """None if this store has no place for a mark."""
        with plain_errors(self._store.path):
            if not columns(self._database, "sqlite_sequence"):
                return None
            return self._one("sqlite_sequence", "name", _MARK) == {"name": _MARK, "seq": number}

    def _wants_vectors(self) -> bool:
        """While no fact has a vector, Hermes's probe falls back to search. A first vector would hide all the others."""
        if "hrr_vector" not in columns(self._database, "facts"):
            return False
        query = "SELECT EXISTS (SELECT 1 FROM facts WHERE hrr_vector IS NOT NULL) OR NOT EXISTS (SELECT 1 FROM facts)"
        return bool(self._database.execute(query).fetchone()[0])

    def _layout(self) -> Layout:
        """That of most facts. The setting counts only while there are none, since it may have changed since."""
        query = (
            "SELECT substr(hrr_vector, 1, 4), length(hrr_vector) FROM facts WHERE typeof(hrr_vector) = 'blob'"
            " GROUP BY length(hrr_vector) ORDER BY count(*) DESC, max(fact_id) DESC"
        )
        layouts = (Layout.of(start or b"", size) for start, size in self._database.execute(query).fetchall())
        return next(filter(None, layouts), Layout(self._store.dim))

    def _link(self, fact_id: int, entity: dict[str, Any]) -> None:
        known = self._database.execute(
            "SELECT entity_id FROM entities WHERE name = :name COLLATE NOCASE"
            " OR instr(lower(',' || aliases || ','), lower(',' || :name || ','))"
            " ORDER BY entity_id IS :id DESC, name = :name COLLATE NOCASE DESC",
            {"name": entity["name"], "id": entity.get("entity_id")},
        ).fetchone()
        entity_id = known[0] if known else self._insert("entities", entity | {"entity_id": None})
        self._database.conn.execute(
            "INSERT OR IGNORE INTO fact_entities (fact_id, entity_id) VALUES (?, ?)", [fact_id, entity_id]
        )

    def _one(self, table: str, column: str, value: object) -> dict[str, Any] | None:
        cursor: sqlite3.Cursor = self._database.execute(f"SELECT * FROM {table} WHERE {column} = ?", [value])
        row = cursor.fetchone()
        return None if row is None else {name: item for (name, *_), item in zip(cursor.description, row, strict=True)}

    def _insert(self, table: str, row: dict[str, Any]) -> int:
        """Plain SQL, since sqlite-utils' own writing methods manage transactions themselves."""
        names = sorted(row.keys() & columns(self._database, table))
        quoted = ", ".join('"' + name.replace('"', '""') + '"' for name in names)
        query = f"INSERT INTO {table} ({quoted}) VALUES ({', '.join('?' * len(names))})"
        return self._database.conn.execute(query, [row[name] for name in names]).lastrowid or 0


def _facts(database: Database) -> list[Fact]:
    query = (
        "SELECT content, created_at, CAST(content AS BLOB) FROM facts WHERE typeof(content) = 'text' ORDER BY fact_id"
    )
    # A row whose text is not UTF-8 could be neither named nor put back word for word, so it is left alone.
    return [Fact(text, _seconds(created)) for text, created, raw in database.execute(query) if text.encode() == raw]


def _seconds(created: object) -> float | None:
    try:
        time = datetime.fromisoformat(str(created))
    except ValueError:
        return None
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def _encoded(row: dict[str, Any]) -> dict[str, Any]:
    return {k: {"base64": base64.b64encode(v).decode()} if isinstance(v, bytes) else v for k, v in row.items()}


def _decoded(row: dict[str, Any]) -> dict[str, Any]:
    return {k: base64.b64decode(v["base64"]) if isinstance(v, dict) else v for k, v in row.items()}
