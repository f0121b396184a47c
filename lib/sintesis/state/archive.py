"""What has left memory, word for word, and the search over it."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from sqlite_utils import Database

from sintesis.records import Fate, StoreId, fingerprint
from sintesis.records.changes import Change, Step
from sintesis.state.stored import from_json
from sintesis.text.words import FILLERS, is_unspaced, stem, words

_MOST_TERMS = 200


@dataclass(frozen=True)
class Archived:
    id: int
    store: StoreId
    text: str
    fate: Fate
    reason: str
    at: float
    change: int
    as_file: bool


def index_terms(text: str) -> str:
    """FTS5 can't split Chinese or Japanese, so it is given stems, single characters and pairs of them."""
    spelled = words(text)
    return " ".join([*map(stem, spelled), *_pairs(spelled)])


def query_terms(query: str) -> list[str]:
    spelled = words(query)
    pairs = _pairs(spelled)
    telling = [stem(word) for word in spelled if word not in FILLERS and not (pairs and is_unspaced(word))]
    return list(dict.fromkeys(telling + pairs or spelled))[:_MOST_TERMS]


def matching_terms(query: str, text: str) -> int:
    """For a few texts that are not in the index."""
    return len(set(query_terms(query)) & set(index_terms(text).split()))


def _as_fts(term: str) -> str:
    """A longer word finds its relatives too: "allergy" finds "allergic"."""
    if len(term) <= 3:
        return f'"{term}"'
    return f'"{term.removesuffix("y").removesuffix("ic") if len(term) > 6 else term}"*'


def _pairs(spelled: list[str]) -> list[str]:
    return [first + second for first, second in pairwise(spelled) if is_unspaced(first) and is_unspaced(second)]


class Archive:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._table = db.table("archive")

    def keep(self, change: Change) -> None:
        self._table.insert_all(
            {
                "store": step.store,
                "text": step.old,
                "terms": index_terms(step.old),
                "fate": step.fate.value,
                "reason": str(step.reason),
                "at": change.at,
                "change": change.id,
                "as_file": step.as_file,
                "mentioned": change.kind != "outside",
            }
            for step in change.steps
            if step.old
        )

    def search(self, query: str) -> list[Archived]:
        """Best match first. Only words reach FTS5, each in quotes, so no punctuation can act as an operator."""
        match = " OR ".join(map(_as_fts, query_terms(query)))
        if not match:
            return _records(self._table.rows_where("instr(text, nullif(?, ''))", [query.strip()], order_by="id desc"))
        return _records(self._table.search(match))

    def get(self, number: int) -> Archived | None:
        return next(iter(_records(self._table.rows_where("id = ?", [number]))), None)

    def numbers(self, change: int, texts: list[str | None]) -> list[int]:
        """Those under which that change archived the texts."""
        return [row["id"] for row in self._table.rows_where("change = ?", [change]) if row["text"] in texts]

    def rewording(self, store: str, key: str, after: int) -> tuple[int, str, str] | None:
        """The last change after that one by which we reworded the entry with this fingerprint, and both wordings."""
        query = """SELECT change, text FROM archive JOIN changes ON changes.id = change
                   WHERE store = ? AND change > ? AND kind IN ('ratify', 'edit') ORDER BY change DESC"""
        for change, text in self._db.execute(query, [store, after]).fetchall():
            if fingerprint(text) == key and (new := self.step(change, store, text).new):
                return change, text, new
        return None

    def step(self, change: int, store: str, text: str) -> Step:
        """The step by which that change took the text out of memory."""
        query = """SELECT value FROM changes, json_each(data, '$.steps')
                   WHERE changes.id = ? AND json_extract(value, '$.store') = ? AND json_extract(value, '$.old') = ?"""
        steps = (from_json(Step, step) for (step,) in self._db.execute(query, [change, store, text]))
        return next(steps, Step(StoreId(store), text, None))

    def unmentioned(self) -> list[Archived]:
        """What others took out of memory, and no report has told of yet."""
        return _records(self._table.rows_where("NOT mentioned", order_by="id"))

    def mark_mentioned(self) -> None:
        self._db.execute("UPDATE archive SET mentioned = 1 WHERE NOT mentioned")


def _records(rows: Iterable[dict[str, Any]]) -> list[Archived]:
    return [
        Archived(
            row["id"], StoreId(row["store"]), row["text"], Fate(row["fate"]), row["reason"], row["at"], row["change"],
            bool(row["as_file"]),
        )
        for row in rows
    ]  # fmt: skip
