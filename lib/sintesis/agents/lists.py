"""Stores that are a flat list of entries, and the kind that keeps its list in one file, with § between entries."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sintesis.agents.store import Conflict, Store, mode_of, pass_over_taken, read_file, write_file
from sintesis.records import Entry, StoreId, fingerprint
from sintesis.records.changes import Edit, Plan, Rewrite, Step
from sintesis.records.notices import Notice
from sintesis.records.notices.writing import Writing
from sintesis.secrets.redact import redact
from sintesis.text import entry_file


class ListStore(Store):
    @abstractmethod
    def texts(self) -> list[str]: ...

    def entry(self, text: str, since: float | None = None) -> Entry:
        return Entry(self.id, redact(text), fingerprint(text), since, seen=since)

    def entries(self) -> list[tuple[Entry, str]]:
        return [(self.entry(text), text) for text in self.texts()]

    def find(self, entry: Entry) -> str | None:
        return _keyed(self.texts(), entry.key)

    def vet(self, text: str) -> Notice | None:
        return Writing.DELIMITER() if entry_file.holds_delimiter(text) else None


class EntryFile(ListStore):
    """The diary is one as it stands. An agent's adds a lock and a limit."""

    def __init__(self, store: StoreId, path: Path) -> None:
        self.id = store
        self.path = path

    def read(self) -> str | None:
        return read_file(self.path)

    def texts(self) -> list[str]:
        return entry_file.parse(self.read())

    def plan(self, edits: Sequence[Edit]) -> Plan:
        texts = entry_file.parse(before := self.read())
        steps = edit_list(texts, edits)
        return Plan(steps, [Rewrite(self.id, before, entry_file.join(texts), mode_of(self.path))] if steps else [])

    def revert(self, done: Plan, strict: bool) -> Plan:
        current = self.read()
        rewrites = [
            Rewrite(self.id, current, _reverted(theirs, current, strict), mode_of(self.path, theirs.mode))
            for theirs in done.rewrites
        ]
        coming = Counter(text for ours in rewrites for text in entry_file.parse(ours.after))
        coming -= Counter(entry_file.parse(current))
        steps = (step if step.new in coming else replace(step, new=None) for step in done.steps)
        return Plan([step for step in steps if step.old or step.new], rewrites)

    def write(self, plan: Plan) -> None:
        for rewrite in plan.rewrites:
            write_file(self.path, rewrite)


def edit_list(texts: list[str], edits: Sequence[Edit]) -> list[Step]:
    """Make the edits in `texts`, and return those that changed it."""
    steps = []
    for edit in edits:
        old = _keyed(texts, edit.old.key) if edit.old else None
        if edit.old and old is None:
            pass_over_taken(edit, edit.old)
        elif old != edit.text:
            new = [edit.text] if edit.text and edit.text not in texts else []
            # Of two copies, an agent loads the first.
            position = len(texts) if old is None else len(texts) - 1 - texts[::-1].index(old)
            texts[position : position + 1] = new
            steps += [edit.step(old, edit.text if new else None)] if old or new else []
    return steps


def _keyed(texts: Sequence[str], key: str) -> str | None:
    return next((text for text in texts if fingerprint(text) == key), None)


def _reverted(rewrite: Rewrite, current: str | None, strict: bool) -> str | None:
    if current == rewrite.after or (current == rewrite.before and not strict):
        return rewrite.before
    before, after, entries = map(entry_file.parse, (rewrite.before, rewrite.after, current))
    for added in (Counter(after) - Counter(before)).elements():
        if added in entries:
            entries.remove(added)
        elif strict:
            raise Conflict(rewrite.store, added)
    position, kept = 0, set(after)
    for entry in before:
        if entry in entries:
            position = entries.index(entry) + 1
        elif entry not in kept:
            entries.insert(position, entry)
            position += 1
    return current if entries == entry_file.parse(current) else entry_file.join(entries)
