"""The life of each entry: when it came, from which words, what took it away and what followed it."""

from dataclasses import dataclass

from sqlite_utils import Database

from sintesis.records import StoreId, fingerprint
from sintesis.records.changes import Change, Pin, Step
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

    def pinned(self) -> set[tuple[str, str]]:
        """Each store with the fingerprint of a pinned text."""
        return set(self._db.execute("SELECT store, key FROM pins"))

    def chosen_since(self, time: float) -> set[tuple[str, str]]:
        """The same for each entry that the person has accepted, written or brought back since then."""
        query = """SELECT store, text FROM entries JOIN changes ON changes.id = came
                   WHERE went IS NULL AND kind NOT IN ('first', 'outside') AND json_extract(data, '$.at') > ?"""
        return {(store, fingerprint(text)) for store, text in self._db.execute(query, [time])}

    def last_change(self, before: float = float("inf")) -> int:
        query = "SELECT id FROM changes WHERE json_extract(data, '$.at') <= ? ORDER BY id DESC LIMIT 1"
        return next((number for (number,) in self._db.execute(query, [before])), 0)

    def from_outside(self, after: int, until: int) -> dict[tuple[str, str], str]:
        """What others brought in those changes and is still there, by store and text, with its wording before them."""
        query = """SELECT entries.id, store, text, went FROM entries JOIN changes ON changes.id = came
                   WHERE kind = 'outside' AND came > ? AND came <= ?"""
        came = {number: rest for number, *rest in self._db.execute(query, [after, until])}
        query = "SELECT successor, id, text FROM entries WHERE went > ? AND successor IS NOT NULL"
        before = {successor: (number, text) for successor, number, text in self._db.execute(query, [after])}

        def first_wording(number: int) -> str:
            text = ""
            while number in came and number in before:
                number, text = before[number]
            return "" if number in came else text

        return {(store, text): first_wording(number) for number, (store, text, went) in came.items() if went is None}

    def taken_from_outside(self, after: int) -> list[str]:
        """The entries that were there after that change, or that we wrote since, and that others have taken away."""
        query = """SELECT text FROM entries JOIN changes taking ON taking.id = went JOIN changes own ON own.id = came
                   WHERE went > :after AND taking.kind = 'outside' AND (came <= :after OR own.kind != 'outside')"""
        return [text for (text,) in self._db.execute(query, {"after": after})]

    def follow(self, change: Change) -> None:
        pinned = self.pinned()
        reworded = (s for s in change.steps if s.old and s.new and (s.store, fingerprint(s.old)) in pinned)
        for pin in (*(Pin(step.store, fingerprint(step.new or "")) for step in reworded), *change.pins):
            self._db.execute("DELETE FROM pins WHERE store = ? AND key = ?", [pin.store, pin.key])
            if pin.is_on:
                self._db.execute("INSERT INTO pins VALUES (?, ?)", [pin.store, pin.key])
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
        if change.kind in ("undo", "restore", "recovery"):  # an entry that comes back is as old as it was
            query = "SELECT since, seen, quote FROM entries WHERE store = ? AND text = ? ORDER BY id DESC"
            since, seen, quote = self._db.execute(query, [step.store, step.new]).fetchone() or (None, seen, quote)
        return self._db.execute(
            "INSERT INTO entries (store, text, since, seen, quote, came) VALUES (?, ?, ?, ?, ?, ?)",
            [step.store, step.new, since, seen, quote, change.id],
        ).lastrowid
