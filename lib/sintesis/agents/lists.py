"""Stores that are a flat list of entries, and the kind that keeps its list in one file, with § between entries."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path

from sintesis.agents.files import FileStore
from sintesis.agents.store import Conflict, Store, mode_of, pass_over_taken, read_file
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


class EntryFile(ListStore, FileStore):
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
        held = Counter(entry_file.parse(current))
        added_anew = {text for theirs in done.rewrites for text in _moved_down(theirs, current)}
        left = set() if strict else added_anew | {step.new for step in overtaken(done.steps, held.keys() - added_anew)}
        rewrites = [
            Rewrite(self.id, current, _reverted(theirs, current, strict, left), mode_of(self.path, theirs.mode))
            for theirs in done.rewrites
        ]
        then = Counter(text for ours in rewrites for text in entry_file.parse(ours.after))
        going, coming = held - then, then - held
        steps = (step if step.new in coming else replace(step, new=None) for step in done.steps)
        steps = (step if strict or step.old in going else replace(step, old=None) for step in steps)
        return Plan([step for step in steps if step.old or step.new], rewrites)

    def path_of(self, store: StoreId) -> Path:
        return self.path


def overtaken(steps: Sequence[Step], ours: Collection[str]) -> list[Step]:
    """The reversed steps of each candidate whose new text is no longer there as we wrote it.

    Someone has removed or corrected it, and putting back what it replaced would revive what they wanted gone.
    """
    brought_back = {step.new for step in steps}
    lost = [step for step in steps if step.old and step.old not in ours and step.old not in brought_back]
    labels = {step.label for step in lost if step.label}
    return [step for step in steps if step in lost or step.label in labels]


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


def _moved_down(rewrite: Rewrite, current: str | None) -> set[str]:
    """The entries we added that now come after one that they preceded. An agent adds at the end, so it added them."""
    after, had = entry_file.parse(rewrite.after), set(entry_file.parse(rewrite.before))
    places = {text: place for place, text in enumerate(entry_file.parse(current))}
    return {
        text
        for index, text in enumerate(after)
        if text in places and text not in had and any(places.get(later, inf) < places[text] for later in after[index:])
    }


def _reverted(rewrite: Rewrite, current: str | None, strict: bool, left: Collection[str | None]) -> str | None:
    """The entries in `left` are neither removed nor put back."""
    if current == rewrite.after:
        return rewrite.before
    if not strict and current in (None, rewrite.before):
        return current
    before, after, entries = map(entry_file.parse, (rewrite.before, rewrite.after, current))
    for added in (Counter(after) - Counter(before)).elements():
        if added in entries and added not in left:
            entries.remove(added)
        elif strict:
            raise Conflict(rewrite.store, added)
    position, kept = 0, set(after)
    for entry in before:
        if entry in entries:
            position = entries.index(entry) + 1
        elif entry not in kept and entry not in left:
            entries.insert(position, entry)
            position += 1
    return current if entries == entry_file.parse(current) else entry_file.join(entries)
