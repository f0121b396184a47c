"""Memory as it is now, redacted and dated, with what earlier decisions have settled about it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sintesis.agents.folder.notes import Note, file_key
from sintesis.deciding.sift import Settled
from sintesis.records import DIARY, ERASED, FACTS, MEMORY, USER, Entry, Space, fingerprint
from sintesis.records.candidates import APPLIED, Kind, Status
from sintesis.secrets.redact import redact
from sintesis.services import Workspace
from sintesis.state.runs import Forgetting
from sintesis.text.topic import Topic


@dataclass(frozen=True)
class Memory:
    """`loaded` is what the agent always sees. `notes` maps each file, as an entry with no text, to its content.

    `stored` maps each entry outside the folder to its text before redaction.
    """

    loaded: list[Entry]
    facts: list[Entry]
    blocks: list[Entry]
    notes: dict[Entry, Note]
    diary: list[Entry]
    space: dict[str, Space]
    stored: dict[Entry, str]

    @property
    def entries(self) -> list[Entry]:
        """All of the agent's memory. The diary is ours, not the agent's."""
        return [*self.loaded, *self.facts, *self.blocks]

    @property
    def texts(self) -> list[tuple[str, str]]:
        """Each store with what it holds, secrets included."""
        files = [(note.store, note.searchable) for note in self.notes.values()]
        return [*((entry.store, text) for entry, text in self.stored.items()), *files]


def read_memory(workspace: Workspace, folder: Path | None) -> Memory:
    lives = {(life.store, life.text): life for life in workspace.journal.ledger.lives(only_current=True)}
    stored = {}

    def dated(entry: Entry, text: str, created: float | None = None) -> Entry:
        life = lives.get((entry.store, text))
        if not (life or created):
            return entry
        since = created or (life.since if life else None)
        return replace(entry, since=since, seen=since or (life.seen if life else None))

    def outside(store: str, text: str, created: float | None = None) -> Entry:
        stored[entry := dated(Entry(store, redact(text), fingerprint(text)), text, created)] = text
        return entry

    notes = workspace.stores.notes(folder) if folder else []
    return Memory(
        loaded=[outside(store, text) for store in (MEMORY, USER) for text in workspace.stores.entries(store)],
        facts=[outside(FACTS, fact.content, fact.created) for fact in workspace.stores.facts()],
        blocks=[dated(note.entry(block), block.text) for note in notes for block in note.blocks],
        notes={Entry(note.store, "", file_key(note.content), seen=note.modified): note for note in notes},
        diary=[outside(DIARY, text) for text in workspace.stores.entries(DIARY)],
        space=workspace.stores.space(),
        stored=stored,
    )


def with_refs(entries: Sequence[Entry]) -> list[Entry]:
    return [replace(entry, ref=f"e{number}") for number, entry in enumerate(entries, 1)]


def forgotten(workspace: Workspace) -> list[Forgetting]:
    """A topic is forgotten for as long as a change that forgot it stands."""
    applied = set(workspace.candidates.runs_listing(*APPLIED))
    requests = [run.forgetting for run in workspace.runs.find("forget", "reported") if run.id in applied]
    return [request for request in requests if request and request.topic != ERASED]


def settled(workspace: Workspace, memory: Memory) -> Settled:
    topics = [Topic(forgetting.topic) for forgetting in forgotten(workspace)]
    rejected = [c for c in workspace.candidates.having(Status.REJECTED) if c.kind not in (Kind.DIARY, Kind.FORGET)]
    return Settled(memory.entries, list(memory.notes), rejected, topics)
