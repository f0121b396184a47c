"""A purge's work in our database."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from sintesis.records import StoreId
from sintesis.records.candidates import Status
from sintesis.records.changes import Change, Step
from sintesis.secrets.named import Secret
from sintesis.state.archive import index_terms
from sintesis.state.state import State
from sintesis.state.stored import from_json, to_json
from sintesis.text.words import count, one_line
from sintesis.writing.erasing import Eraser

# Every other table is searched, so that a new one needs no mention here.
_APART = ("changes", "archive", "print", "_", "sqlite_")


class Records:
    def __init__(self, state: State, secret: Secret, eraser: Eraser, memory: str) -> None:
        self._state, self._db = state, state.db
        self._secret, self._eraser, self._memory = secret, eraser, memory

    def listing(self) -> Iterator[str]:
        for row, rest in self._archive:
            fate = "deleted" if rest is None else "only the secret goes"
            yield f"archive entry {row['id']}, {fate}: “{one_line(self._secret.masked(row['text']), 100)}”"
        for change in self._changes():
            is_final = change.purged and change.kind != "first"
            yield f"change {change.id}: the lines that hold it" + (
                ", so it can no longer be undone" if is_final else ""
            )
        if rows := len(list(self._rows())):
            yield f"our database: the lines that hold it, in {count(rows, 'other record')}"

    def archived(self) -> list[str]:
        return [text for (text,) in self._db.execute("SELECT text FROM archive")]

    def erase(self) -> None:
        db = self._db
        with db.atomic():
            for change in list(self._changes()):
                db.table("changes").update(change.id, {"data": to_json(change)})
            for row, rest in self._archive:
                if rest is None:
                    db.table("archive").delete(row["id"])
                else:
                    kept = {"text": rest, "terms": index_terms(rest), "reason": self._eraser.text(row["reason"])}
                    db.table("archive").update(row["id"], kept)
            for table, rowid, values in list(self._rows()):
                columns = ", ".join(f'"{column}" = ?' for column in values)
                db.execute(f'UPDATE OR REPLACE "{table}" SET {columns} WHERE rowid = ?', [*values.values(), rowid])
            db.execute("INSERT INTO archive_fts (archive_fts) VALUES ('rebuild')")
        db.vacuum()

    @cached_property
    def _archive(self) -> list[tuple[dict[str, Any], str | None]]:
        """Each entry that changes, with the text that stays. Its other facts may have no other copy."""
        found: list[tuple[dict[str, Any], str | None]] = []
        for row in self._db.table("archive").rows:
            text, store = row["text"], StoreId(row["store"])
            if self._eraser.moves_it([Step(store, text, None)]):
                rest = self._secret.cut(text, self._secret.spans(text) + self._secret.perhaps(text))
                is_clean = not self._eraser.moves_it([Step(store, rest, None)])
                is_its_file = row["as_file"] and self._secret.is_title(store.name.removesuffix(".md"))
                found.append((row, rest if is_clean and rest not in self._memory and not is_its_file else None))
            elif self._eraser.text(row["reason"]) != row["reason"]:
                found.append((row, text))
        return found

    def _changes(self) -> Iterator[Change]:
        """One that only stood beside the secret can still be taken back."""
        for change in self._state.journal.done():
            if (erased := self._eraser.document(stored := to_json(change))) != stored:
                yield replace(from_json(Change, erased), purged=change.purged or self._eraser.moves_it(change.steps))

    def _rows(self) -> Iterator[tuple[str, int, dict[str, str]]]:
        for table in (name for name in self._db.table_names() if not name.startswith(_APART)):
            for row in list(self._db.query(f'SELECT rowid AS _rowid, * FROM "{table}"')):
                texts = {column: text for column, text in row.items() if isinstance(text, str)}
                erased = {column: self._erased(text, column) for column, text in texts.items()}
                if changed := {column: text for column, text in erased.items() if text != texts[column]}:
                    is_open = table == "candidates" and row["status"] in (Status.OPEN, Status.WAITING)
                    yield table, row["_rowid"], changed | ({"status": Status.LAPSED.value} if is_open else {})

    def _erased(self, text: str, column: str) -> str:
        return self._eraser.document(text) if text.startswith(("{", "[")) else str(self._eraser.value(text, column))
