"""Memory as it is now, redacted and dated."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from sintesis.agents.folder.fullness import past_limits
from sintesis.agents.folder.limits import Limit
from sintesis.agents.folder.notes import Note
from sintesis.agents.folder.store import Folder
from sintesis.agents.stores import Stores
from sintesis.records import DAY, Entry, Space, StoreId, fingerprint
from sintesis.records.candidates import Candidate
from sintesis.records.notices import Notice
from sintesis.state.ledger import Ledger
from sintesis.writing.room import forecast

_SUMMARY = re.compile(r"description:|name: *+\S++ \S")  # a name of one word is an address, which links use


@dataclass(frozen=True)
class Memory:
    loaded: list[Entry]  # what the agent always sees
    facts: list[Entry]  # what it looks up
    blocks: list[Entry]  # the entries of the memory folders
    notes: dict[Entry, Note]  # each file of those folders, under an entry with no text
    diary: list[Entry]
    space: dict[StoreId, Space]  # of every file that an agent loads up to a limit
    stored: dict[Entry, str]  # for each entry outside the folders, its text before redaction
    stores: Stores
    memory_dir: Path | None

    @property
    def folders(self) -> list[Folder]:
        return self.stores.folders(self.memory_dir)

    @property
    def skipped(self) -> list[Notice]:
        """What could not be read."""
        return self.stores.skipped(self.memory_dir)

    @property
    def warnings(self) -> list[Notice]:
        """Of notes that are longer than their agent reads."""
        return past_limits(self.folders)

    def limit_of(self, store: StoreId) -> Limit | None:
        return next(filter(None, (folder.limits().get(store) for folder in self.folders)), None)

    def space_after(self, candidates: Sequence[Candidate]) -> dict[StoreId, Space]:
        return forecast(self.stores, self.space, candidates)

    @property
    def whole(self) -> dict[StoreId, Space]:
        """The stores of `loaded`, which every prompt shows whole."""
        return {store: room for store, room in self.space.items() if not store.is_note}

    @cached_property
    def logs(self) -> dict[Entry, Note]:
        """Daily notes, as in `notes`. They record the past, so only `forget` looks at them."""
        return {note.handle: note for folder in self.folders for note in folder.logs()}

    @property
    def all_notes(self) -> dict[Entry, Note]:
        return self.notes | self.logs

    @property
    def entries(self) -> list[Entry]:
        """All of the agent's memory. The diary is ours, not the agent's."""
        return [*self.loaded, *self.facts, *self.blocks]

    @property
    def descriptions(self) -> list[Entry]:
        """What the front matter of each note says of it."""
        fields = ((note, block) for note in self.notes.values() for block in note.head)
        return [note.entry(block) for note, block in fields if _SUMMARY.match(block.text)]

    @property
    def texts(self) -> list[tuple[StoreId, str]]:
        """Each store with what it holds, secrets included."""
        files = [(note.store, note.searchable) for note in self.all_notes.values()]
        return [*((entry.store, text) for entry, text in self.stored.items()), *files]


ReadMemory = Callable[[Path | None], Memory]


def read_memory(stores: Stores, ledger: Ledger, folder: Path | None) -> Memory:
    # An age that was noted under a clock far ahead of this one is unknown.
    noted = (life for life in ledger.lives(only_current=True) if life.seen <= time.time() + DAY)
    lives = {(life.store, life.text): life for life in noted}
    stored: dict[Entry, str] = {}
    pinned = ledger.pinned()

    def dated(held: Iterable[tuple[Entry, str]]) -> list[Entry]:
        entries = []
        for entry, text in held:
            if not entry.since and (life := lives.get((entry.store, text))):
                entry = replace(entry, since=life.since, seen=life.since or life.seen)
            if pinned and (entry.store, fingerprint(text)) in pinned:
                entry = replace(entry, is_pinned=True)
            if not entry.store.is_note:
                stored[entry] = text
            entries.append(entry)
        return entries

    whole, folders = stores.whole(), stores.folders(folder)
    notes = [note for each in folders for note in each.notes()]
    looked_up = [store for store in stores.of_agents if store.is_enabled and store.id not in whole]
    return Memory(
        loaded=[entry for store in stores.of_agents if store.id in whole for entry in dated(store.entries())],
        facts=[entry for store in looked_up for entry in dated(store.entries())],
        blocks=dated((note.entry(block), block.text) for note in notes for block in note.current),
        notes={note.handle: note for note in notes},
        diary=dated(stores.diary.entries()),
        space=stores.space(folder),
        stored=stored,
        stores=stores,
        memory_dir=folder,
    )


def with_refs(entries: Sequence[Entry]) -> list[Entry]:
    return [replace(entry, ref=f"e{number}") for number, entry in enumerate(entries, 1)]
