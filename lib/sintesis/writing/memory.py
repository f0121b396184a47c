"""Memory as it is now, redacted and dated."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sintesis.agents.folder.notes import Note, file_key
from sintesis.agents.store import Store
from sintesis.agents.stores import Stores
from sintesis.records import DAY, Entry, Space, StoreId, fingerprint
from sintesis.state.ledger import Ledger


@dataclass(frozen=True)
class Memory:
    loaded: list[Entry]  # what the agent always sees
    facts: list[Entry]  # what it looks up
    blocks: list[Entry]  # the entries of the memory folder
    notes: dict[Entry, Note]  # each file of that folder, under an entry with no text
    diary: list[Entry]
    space: dict[StoreId, Space]
    stored: dict[Entry, str]  # for each entry outside the folder, its text before redaction

    @property
    def entries(self) -> list[Entry]:
        """All of the agent's memory. The diary is ours, not the agent's."""
        return [*self.loaded, *self.facts, *self.blocks]

    @property
    def descriptions(self) -> list[Entry]:
        fields = ((note, block) for note in self.notes.values() for block in note.head)
        return [note.entry(block) for note, block in fields if block.text.startswith("description:")]

    @property
    def texts(self) -> list[tuple[StoreId, str]]:
        """Each store with what it holds, secrets included."""
        files = [(note.store, note.searchable) for note in self.notes.values()]
        return [*((entry.store, text) for entry, text in self.stored.items()), *files]


ReadMemory = Callable[[Path | None], Memory]


def read_memory(stores: Stores, ledger: Ledger, folder: Path | None) -> Memory:
    # An age that was noted under a clock far ahead of this one is unknown.
    noted = (life for life in ledger.lives(only_current=True) if life.seen <= time.time() + DAY)
    lives = {(life.store, life.text): life for life in noted}
    stored: dict[Entry, str] = {}
    pinned = ledger.pinned()

    def dated(store: Store) -> list[Entry]:
        entries = []
        for entry, text in store.entries():
            if not entry.since and (life := lives.get((entry.store, text))):
                entry = replace(entry, since=life.since, seen=life.since or life.seen)
            if pinned and (entry.store, fingerprint(text)) in pinned:
                entry = replace(entry, is_pinned=True)
            if not entry.store.is_note:
                stored[entry] = text
            entries.append(entry)
        return entries

    notes: dict[Entry, Note] = {}
    space, named = stores.space(), [stores.folder(folder)] if folder else []
    for each, scope in [*((each, None) for each in named), *((each, each.scope) for each in stores.agent_folders)]:
        notes |= {Entry(n.store, "", file_key(n.content), seen=n.modified, scope=scope): n for n in each.notes()}
    return Memory(
        loaded=[entry for store in stores.of_agents if store.id in space for entry in dated(store)],
        facts=[
            entry for store in stores.of_agents if store.is_enabled and store.id not in space for entry in dated(store)
        ],
        blocks=[entry for each in (*named, *stores.agent_folders) for entry in dated(each)],
        notes=notes,
        diary=dated(stores.diary),
        space=space,
        stored=stored,
    )


def with_refs(entries: Sequence[Entry]) -> list[Entry]:
    return [replace(entry, ref=f"e{number}") for number, entry in enumerate(entries, 1)]
