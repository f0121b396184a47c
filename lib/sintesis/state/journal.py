"""Every change to memory, ours or another's. Finishing one updates the ledger, the archive and the decisions."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace

from sqlite_utils import Database

from sintesis.records import StoreId
from sintesis.records.changes import Change
from sintesis.state.archive import Archive
from sintesis.state.candidates import Candidates
from sintesis.state.ledger import Ledger
from sintesis.state.stored import from_json, to_json


class Journal:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._table = db.table("changes")
        self.ledger = Ledger(db)
        self.archive = Archive(db)

    def begin(self, change: Change, now: float) -> Change:
        number = self._db.execute("SELECT coalesce(max(id), 0) + 1 FROM changes").fetchone()[0]
        change = replace(change, id=number, at=now)
        self._table.insert(
            {"id": number, "kind": change.kind, "status": "pending", "committed": 0, "data": _stored(change)}
        )
        return change

    def save(self, change: Change) -> None:
        """Note how far a pending change has come."""
        self._table.update(change.id, {"data": _stored(change)})

    def atomic(self) -> AbstractContextManager[object]:
        return self._db.atomic()

    def finish(self, change: Change) -> None:
        with self._db.atomic():
            self._table.update(change.id, {"kind": change.kind, "status": "done", "data": _stored(change)})
            # A note is followed only once it has been sighted, or if we made it for an agent.
            made = {step.store for step in change.steps if step.scope}
            for rewrite in change.rewrites:
                is_seen = self._db.execute("SELECT 1 FROM last_seen WHERE store = ?", [rewrite.store]).fetchone()
                if is_seen or not rewrite.store.is_note or (rewrite.before is None and rewrite.store in made):
                    self.see({rewrite.store: rewrite.after})
            for decision in change.decisions:
                Candidates(self._db).set_status(decision.candidate, decision.after, change.at)
            self.ledger.follow(change)
            self.archive.keep(change)

    def see(self, contents: Mapping[StoreId, str | None]) -> None:
        """Note what those files hold now, to compare with next time."""
        with self._db.atomic():
            for store, content in contents.items():
                if content is None and store.is_note:
                    self._db.execute("DELETE FROM last_seen WHERE store = ?", [store])
                else:
                    self._db.execute(
                        "INSERT OR REPLACE INTO last_seen (store, content) VALUES (?, ?)", [store, content]
                    )

    def record(self, change: Change, now: float) -> None:
        """For a change that has already happened."""
        with self._db.atomic():
            self.finish(self.begin(change, now))

    def drop(self, change: Change) -> None:
        self._table.delete(change.id)

    def mark_committed(self, change: Change) -> None:
        self._table.update(change.id, {"committed": 1})

    def is_empty(self) -> bool:
        return not self._table.count

    def needs_recovery(self) -> bool:
        return bool(self._table.count_where("status = 'pending' OR NOT committed"))

    def pending(self) -> list[Change]:
        return self._where("status = 'pending'")

    def mark_all_uncommitted(self) -> None:
        self._db.execute("UPDATE changes SET committed = 0")

    def uncommitted(self) -> list[Change]:
        return self._where("status = 'done' AND NOT committed")

    def done(self) -> list[Change]:
        """Oldest first."""
        return self._where("status = 'done'")

    def last_seen(self) -> dict[str, str | None]:
        return {row["store"]: row["content"] for row in self._db.table("last_seen").rows}

    def _where(self, condition: str) -> list[Change]:
        return [from_json(Change, row["data"]) for row in self._table.rows_where(condition, order_by="id")]


def _stored(change: Change) -> str:
    """Of the trash only the paths are ever needed again, and its text would be one more copy for a purge to find."""
    return to_json(replace(change, trash=[replace(file, after=None) for file in change.trash]))
