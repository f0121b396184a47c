"""A folder of Markdown notes as one store. Each note has an id of its own: its path."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from sintesis.agents.files import FileStore
from sintesis.agents.folder.draft import Draft
from sintesis.agents.folder.limits import Limit
from sintesis.agents.folder.notes import Note, file_key
from sintesis.agents.folder.revert import is_made, reverted
from sintesis.agents.store import mode_of, read_file
from sintesis.errors import SintesisError
from sintesis.records import AgentName, Entry, Scope, Space, StoreId
from sintesis.records.changes import Edit, Plan, Rewrite, Step
from sintesis.records.notices import Notice
from sintesis.records.notices.folders import Folders
from sintesis.text.words import printable
from sintesis.translation import Phrase


def markdown_in(folder: Path, deep: bool = False, on_error: Callable[[OSError], None] | None = None) -> list[Path]:
    """Those of the folder itself come first. A symlink may lead out of the folder, so it is left alone."""
    try:
        with os.scandir(folder) as listing:
            found = sorted((each for each in listing if each.name[0] != "."), key=lambda each: each.name)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        if not on_error:
            raise
        on_error(error)
        return []
    paths = [folder / each.name for each in found if each.name.endswith(".md") and each.is_file(follow_symlinks=False)]
    below = [folder / each.name for each in found if deep and each.is_dir(follow_symlinks=False)]
    return paths + [path for each in below for path in markdown_in(each, deep, on_error)]


class Folder(FileStore):
    scope: Scope | None = None
    note_type: type[Note] = Note
    keeps_trash = True  # False where the folder is not memory's own, such as a project that has a CLAUDE.md
    makes_folders = False

    def __init__(self, path: Path) -> None:
        self.id = StoreId(path)
        self.path = path
        self.skipped: dict[Path, Notice] = {}  # what could not be read, and why
        self._parsed: dict[StoreId, Note] = {}

    @property
    def reader(self) -> AgentName:
        """The agent whose limits these are."""
        return self.scope.agent if self.scope else AgentName.CLAUDE_CODE

    def note_paths(self) -> list[Path]:
        return markdown_in(self.path)

    def log_paths(self) -> list[Path]:
        """Dated notes that record the past. Nothing in them goes stale, so only `forget` reads them."""
        return []

    def limits(self) -> dict[StoreId, Limit]:
        """The notes that the agent puts in every prompt, up to a limit. They need not exist."""
        return {}

    def form(self, edit: Edit, note_of: Callable[[StoreId], Note | None]) -> list[Edit]:
        """A new fact in the agent's own form. `note_of` gives a note as this change has it so far."""
        return [edit]

    def inserted(self, note: Note, text: str) -> Note:
        return note.appended(text)

    def parse(self, store: StoreId, content: str, modified: float | None = None) -> Note:
        return self.note_type(store, content, modified, self.scope, self._depth(store))

    def note(self, store: StoreId) -> Note | None:
        """As it is now. It is parsed again only if it has changed."""
        if (content := read_file(path := Path(store))) is None:
            return None
        try:
            modified = path.stat().st_mtime
        except FileNotFoundError:  # its agent has just removed it
            return None
        if not (note := self._parsed.get(store)) or (note.content, note.modified) != (content, modified):
            note = self._parsed[store] = self.parse(store, content, modified)
        return note

    def notes(self) -> list[Note]:
        return [note for path in self.note_paths() if (note := self._listed(path))]

    def logs(self) -> list[Note]:
        overflows = self.overflows()
        return self._readable(path for path in self.log_paths() if path not in overflows)

    def overflows(self) -> list[Path]:
        """What has moved there is still memory, wherever the file lies."""
        stores = (limit.overflow_of(store) for store, limit in self.limits().items())
        return [path for store in stores if store and (path := Path(store)).is_file()]

    def entries(self) -> list[tuple[Entry, str]]:
        return [(note.entry(block), block.text) for note in self.notes() for block in note.current]

    def limited(self) -> list[tuple[Note, Limit]]:
        """Each note that has a limit. One that doesn't exist yet is empty, and one that can't be read is left out."""
        found = []
        for store, limit in self.limits().items():
            notes = self._readable([Path(store)])
            if notes or Path(store) not in self.skipped:
                found.append((notes[0] if notes else self.parse(store, ""), limit))
        return found

    def loaded(self) -> dict[StoreId, Space]:
        return {note.store: replace(limit.space(note.content), scope=self.scope) for note, limit in self.limited()}

    def unread(self) -> list[Entry]:
        """The entries that a limit cuts off."""
        return [note.entry(block) for note, limit in self.limited() for block in limit.unread(note)]

    def space(self, rewrite: Rewrite | None = None) -> Space | None:
        if not (rewrite and (limit := self.limits().get(rewrite.store))):
            return None
        return replace(limit.space(rewrite.after or ""), scope=self.scope)

    def find(self, entry: Entry) -> str | None:
        note = self.note(entry.store)
        if note and entry.is_file:
            return note.content if file_key(note.content) == entry.key else None
        return block.text if note and (block := note.find(entry.key)) else None

    def plan(self, edits: Sequence[Edit]) -> Plan:
        return Draft(self).plan(edits)

    def own_step(self, step: Step) -> Step:
        """The step, saying whose note it changed."""
        return replace(step, scope=step.scope or self.scope, depth=step.depth or self._depth(step.store))

    def revert(self, done: Plan, strict: bool) -> Plan:
        rewrites = []
        for theirs in done.rewrites:
            current, mode = read_file(Path(theirs.store)), mode_of(Path(theirs.store), theirs.mode)
            after = reverted(theirs, current, strict, self.where(theirs.store))
            rewrites.append(Rewrite(theirs.store, current, after, mode, new_folders=theirs.new_folders))
        ours = {rewrite.store: rewrite for rewrite in rewrites}
        return Plan([self.own_step(s) for s in done.steps if strict or is_made(s, ours[s.store])], rewrites)

    def path_of(self, store: StoreId) -> Path:
        return Path(store)

    def where(self, store: StoreId) -> str:
        return self.parse(store, "").where

    def paths(self) -> list[Path]:
        return [self.path]

    def _depth(self, store: StoreId) -> int:
        return store.count(os.sep, len(self.id) + 1) if store.startswith(self.id + os.sep) else 0

    def _listed(self, path: Path) -> Note | None:
        if printable(name := str(path).removeprefix(self.id)) != name:
            raise SintesisError(f"The name of the file {path!a} is not plain UTF-8.", "Rename that file.")
        return self.note(StoreId(path))

    def _readable(self, paths: Iterable[Path]) -> list[Note]:
        notes: list[Note] = []
        for path in paths:
            try:
                notes += filter(None, [self._listed(path)])
            except SintesisError as error:
                self.skipped[path] = Folders.SKIPPED(
                    problem=Phrase("{problem} {remedy}", problem=error.problem, remedy=error.remedy)
                )
            except OSError as error:
                self.skipped[path] = Folders.SKIPPED(
                    problem=Phrase("Can't read {path}: {why}.", path=path, why=error.strerror)
                )
        return notes
