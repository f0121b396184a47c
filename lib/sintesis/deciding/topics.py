"""How an agent's notes hang together: which are about the person, and which lines of an index lead to each."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from sintesis.agents.folder.notes import Note
from sintesis.records import USER, Entry, StoreId
from sintesis.records.topics import is_hook, topic_of


def profiles_among(notes: Iterable[Note]) -> set[StoreId]:
    """The notes that their agent keeps for facts about the person."""
    return {
        note.store
        for note in notes
        if note.fields.get("type", "user" if note.file_name.lower().startswith("user") else "") == "user"
    }


def in_profile(entry: Entry, profiles: Collection[StoreId]) -> bool:
    return entry.store == USER or (bool(entry.scope) and topic_of(entry) in profiles)


def by_topic(entries: Sequence[Entry]) -> dict[StoreId, list[Entry]]:
    """Each note that has a hook, with its hooks and its own entries."""
    found = defaultdict(list)
    for entry in (entry for entry in entries if entry.scope):
        found[topic_of(entry)].append(entry)
    return {store: members for store, members in found.items() if any(map(is_hook, members))}
