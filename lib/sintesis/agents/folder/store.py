"""A folder of Markdown notes as one store. Each note has an id of its own: its path."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from sintesis.agents.files import FileStore
from sintesis.agents.folder.notes import Block, Note, file_key
from sintesis.agents.folder.revert import is_made, reverted
from sintesis.agents.store import mode_of, pass_over_taken, read_file
from sintesis.errors import SintesisError
from sintesis.records import Entry, StoreId, fingerprint
from sintesis.records.changes import Edit, Plan, Rewrite, Step
from sintesis.records.notices.writing import Writing
from sintesis.text.words import printable


class Folder(FileStore):
    def __init__(self, path: Path) -> None:
        self.id = StoreId(path)
        self.path = path
        self._parsed: dict[StoreId, Note] = {}

    def note(self, store: StoreId) -> Note | None:
        """As it is now. It is parsed again only if it has changed."""
        if (content := read_file(Path(store))) is None:
            return None
        if (note := Note(store, content, Path(store).stat().st_mtime)) != self._parsed.get(store):
            self._parsed[store] = note
        return self._parsed[store]

    def notes(self) -> list[Note]:
        """A symlink may lead out of the folder that the user named, so it is left alone."""
        if not self.path.is_dir():
            raise SintesisError(
                f"The memory folder {self.path} does not exist.", "Correct --memory-dir or the memory_dir setting."
            )
        paths = [path for path in sorted(self.path.iterdir()) if path.suffix == ".md" and path.name[0] != "."]
        if odd := [path for path in paths if printable(path.name) != path.name]:
            raise SintesisError(f"The name of the file {odd[0]!a} is not plain UTF-8.", "Rename that file.")
        return [
            note for path in paths if path.is_file() and not path.is_symlink() and (note := self.note(StoreId(path)))
        ]

    def entries(self) -> list[tuple[Entry, str]]:
        return [(note.entry(block), block.text) for note in self.notes() for block in note.blocks]

    def find(self, entry: Entry) -> str | None:
        note = self.note(entry.store)
        if note and entry.is_file:
            return note.content if file_key(note.content) == entry.key else None
        return block.text if note and (block := note.find(entry.key)) else None

    def plan(self, edits: Sequence[Edit]) -> Plan:
        draft = _Draft(self)
        removals = {edit.store: edit for edit in edits if edit.old and edit.old.is_file}
        others = [edit for edit in edits if edit.store not in removals]
        draft.change_blocks(others)
        for edit in (edit for edit in others if not edit.old):
            draft.add(edit)
        draft.remove_files(removals.values())
        return draft.plan()

    def revert(self, done: Plan, strict: bool) -> Plan:
        rewrites = []
        for theirs in done.rewrites:
            current, mode = read_file(Path(theirs.store)), mode_of(Path(theirs.store), theirs.mode)
            rewrites.append(Rewrite(theirs.store, current, reverted(theirs, current, strict), mode))
        ours = {rewrite.store: rewrite for rewrite in rewrites}
        return Plan([step for step in done.steps if strict or is_made(step, ours[step.store])], rewrites)

    def path_of(self, store: StoreId) -> Path:
        return Path(store)


class _Draft:
    """Edits tried on copies of the notes."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._before: dict[StoreId, str | None] = {}
        self._notes: dict[StoreId, Note | None] = {}
        self._steps: list[Step] = []

    def plan(self) -> Plan:
        after = {step.store: note.content if (note := self._notes[step.store]) else None for step in self._steps}
        rewrites = [Rewrite(store, self._before[store], text, mode_of(Path(store))) for store, text in after.items()]
        return Plan(self._steps, rewrites)

    def _note(self, store: StoreId) -> Note | None:
        if store not in self._notes:
            note = self._notes[store] = self._folder.note(store)
            self._before[store] = note.content if note else None
        return self._notes[store]

    def change_blocks(self, edits: Iterable[Edit]) -> None:
        """All at once, since a block is known by its place in the file as read."""
        texts: dict[StoreId, dict[Block, str]] = defaultdict(dict)
        for edit, old in ((edit, edit.old) for edit in edits if edit.old):
            block = note.find(old.key) if (note := self._note(edit.store)) else None
            if not block or block in texts[edit.store]:
                pass_over_taken(edit, old)
            elif block.text != edit.text:
                texts[edit.store][block] = edit.text
                self._steps.append(edit.step(block.text, edit.text or None))
        for store, changed in texts.items():
            self._notes[store] = Note(store, self._before[store] or "").rewritten(changed)

    def add(self, edit: Edit) -> None:
        note = self._note(edit.store)
        if edit.as_file and note and note.content != edit.text:
            raise SintesisError(f"{edit.store} exists again, with other content.", "Move that file away first.")
        if not (note and (edit.as_file or note.find(fingerprint(edit.text)))):
            whole = Note(edit.store, edit.text)
            self._notes[edit.store] = whole if edit.as_file else (note or Note(edit.store, "")).appended(edit.text)
            self._steps.append(edit.step(None, edit.text))

    def remove_files(self, edits: Iterable[Edit]) -> None:
        """Links and index lines that lead to a removed file go with it."""
        names: set[str] = set()
        for edit in edits:
            if note := self._note(edit.store):
                names, fate, self._notes[edit.store] = names | note.names, edit.fate, None
                self._steps.append(replace(edit.step(note.content, None), as_file=True))
        staying = [note for listed in self._folder.notes() if (note := self._note(listed.store))] if names else []
        names -= {name for note in staying for name in note.names}
        for note in staying:
            if cleaned := dict(note.dead_links(names)):
                self._notes[note.store] = note.rewritten(cleaned)
                self._steps += [
                    Step(note.store, block.text, text or None, "", fate, Writing.DEAD_LINK())
                    for block, text in cleaned.items()
                ]
