"""Which note of an agent's memory an entry belongs to."""

from pathlib import PurePath

from sintesis.records import Entry, StoreId
from sintesis.text.bare import SUMMARY_KEYS
from sintesis.text.index import INDEX, MORE, indexed_file


def topic_of(entry: Entry) -> StoreId:
    """The note that a line of an agent's index leads to. Any other entry belongs to its own store."""
    file = indexed_file(entry.text) if entry.scope and entry.target in (INDEX, MORE) else None
    return StoreId(PurePath(entry.store).parent / file) if file else entry.store


def is_hook(entry: Entry) -> bool:
    """Whether it sums up a note: its line in the index, its description or its title."""
    return bool(entry.scope) and (entry.text.startswith(SUMMARY_KEYS) or topic_of(entry) != entry.store)
