"""The life of each entry: when it came, from which words, what took it away and what followed it."""

from dataclasses import dataclass

from sqlite_utils import Database

from sintesis.records import StoreId
from sintesis.records.changes import Change, Step
from sintesis.text import entry_file


@dataclass(frozen=True)
class Life:
    id: int
    store: StoreId
    text: str
    since: float | None  # None if it was there before we first looked
    seen: float
    quote: str
    came: int  # the change that brought it
    went: int | None  # the change that took it away
    successor: int | None


class Ledger:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._table = db.table("entries")

    def lives(self, only_current: bool = False) -> list[Life]:
        rows = self._table.rows_where("went IS NULL" if only_current else None, order_by="id")
        return [Life(store=StoreId(row.pop("store")), **row) for row in rows]

    def texts(self, store: str) -> list[str]:
        rows = self._db.execute("SELECT text FROM entries WHERE store = ? AND went IS NULL ORDER BY id", [store])
        return [text for (text,) in rows]

    def follow(self, change: Change) -> None:
        # Of two identical copies, one may remain.
        remaining = {(r.store, text) for r in change.rewrites for text in entry_file.parse(r.after)}
        for step in change.steps:
            successor = self._add(change, step) if step.new else None
            if step.old and (step.store, step.old) not in remaining:
                self._db.execute(
                    "UPDATE entries SET went = ?, successor = ? WHERE store = ? AND text = ? AND went IS NULL",
                    [change.id, successor, step.store, step.old],
                )

    def _add(self, change: Change, step: Step) -> int | None:
        since, seen, quote = None if change.kind == "first" else change.at, change.at, step.quote
        if change.kind in ("undo", "restore"):  # an entry that comes back is as old as it was
            query = "SELECT since, seen, quote FROM entries WHERE store = ? AND text = ? ORDER BY id DESC"
            since, seen, quote = self._db.execute(query, [step.store, step.new]).fetchone() or (None, seen, quote)
        return self._db.execute(
            "INSERT INTO entries (store, text, since, seen, quote, came) VALUES (?, ?, ?, ?, ?, ?)",
            [step.store, step.new, since, seen, quote, change.id],
        ).lastrowid
