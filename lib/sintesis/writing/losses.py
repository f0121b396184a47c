"""Noticing what an agent's own clean-up has taken out of its notes.

An agent adds to its notes and rewords them all day, and that is not recorded. What is gone altogether is.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from sintesis.agents.folder.notes import Note
from sintesis.agents.folder.owned import AgentFolder
from sintesis.agents.store import mode_of
from sintesis.agents.stores import Stores
from sintesis.errors import SintesisError
from sintesis.records import Fate, StoreId
from sintesis.records.changes import Change, Rewrite, Step
from sintesis.state.journal import Journal
from sintesis.text.bare import bare
from sintesis.text.words import stems
from sintesis.writing.outside import steps_between

_KEPT = 0.8  # an entry with this share of its words in one new text was moved or merged


@dataclass(frozen=True)
class Sighting:
    """`contents` has each note that differs from when it was last seen, with None for one that is gone."""

    contents: dict[StoreId, str | None] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)  # one for each folder that has lost something


def look_at_notes(stores: Stores, journal: Journal, only: Collection[StoreId] | None) -> Sighting:
    if not stores.agents:
        return Sighting()
    known = {StoreId(store): content for store, content in journal.last_seen().items()}
    listed = (note.store for folder in stores.agent_folders for note in folder.notes())
    logs = {StoreId(path) for owner in set(map(stores.owner, only or ())) if owner for path in _logs(owner)}
    changed: dict[AgentFolder, dict[StoreId, Note | None]] = defaultdict(dict)
    for store in dict.fromkeys([*known, *listed] if only is None else sorted(set(only) - logs)):
        if folder := stores.owner(store):
            try:
                note = folder.note(store)
            except (SintesisError, OSError):  # it is not gone, and the report names it
                continue
            if (note.content if note else None) != known.get(store):
                changed[folder][store] = note
    found = Sighting()
    for folder, notes in changed.items():
        found.contents.update({store: note.content if note else None for store, note in notes.items()})
        if steps := list(map(folder.own_step, _lost(folder, known, notes, journal))):
            befores = (folder.parse(store, known[store] or "") for store in dict.fromkeys(s.store for s in steps))
            rewrites = [_only_the_loss(before, steps) for before in befores]
            found.changes.append(Change("outside", f"Changed outside Sintesis, in {folder.scope}", steps, rewrites))
    return found


def _logs(folder: AgentFolder) -> set[Path]:
    return set(folder.log_paths()) - set(folder.overflows())


def _only_the_loss(before: Note, steps: list[Step]) -> Rewrite:
    """An undo then brings back what went, and keeps whatever else the agent wrote meanwhile."""
    path, own = Path(before.store), {step.old: step.new or "" for step in steps if step.store == before.store}
    rest = before.rewritten({block: own[block.text] for block in before.blocks if block.text in own})
    after = None if any(step.as_file and step.store == before.store for step in steps) else rest.content
    missing = sum(not folder.exists() for folder in path.parents)
    return Rewrite(before.store, before.content, after, mode_of(path), new_folders=missing)


def _lost(
    folder: AgentFolder, known: Mapping[StoreId, str | None], now: Mapping[StoreId, Note | None], journal: Journal
) -> Iterator[Step]:
    before = {store: folder.parse(store, content) for store in now if (content := known.get(store))}
    texts = {store: [block.text for block in note.blocks] if note else [] for store, note in now.items()}
    old = {block.text for note in before.values() for block in note.blocks}
    held = {text for each in texts.values() for text in each}
    came = [stems(text) for text in held - old] if before else []

    def is_lost(text: str) -> bool:
        own = set() if text in held or text.startswith("#") else stems(bare(text))
        return bool(own) and not any(len(own & other) >= _KEPT * len(own) for other in came)

    for store, was in before.items():
        if not now[store]:
            if any(is_lost(block.text) for block in was.blocks):
                yield Step(store, was.content, None, fate=Fate.VANISHED, as_file=True)
            continue
        ours = set(journal.ledger.texts(store))  # `log` tells the life of each entry that we wrote
        for step in steps_between(store, [block.text for block in was.blocks], texts[store]):
            if step.old and (step.old in ours or (not step.new and is_lost(step.old))):
                yield step
