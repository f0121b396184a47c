"""One agent's workspace as a store: MEMORY.md, USER.md and the notes under memory/, and no other file in it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from sintesis.agents.folder.limits import OPENCLAW_MEMORY, OPENCLAW_USER, Limit, size_of
from sintesis.agents.folder.notes import Note
from sintesis.agents.folder.owned import AgentFolder
from sintesis.agents.folder.store import markdown_in
from sintesis.agents.openclaw.config import Persona
from sintesis.agents.openclaw.notes import OWN_COMMENT, MemoryNote
from sintesis.agents.store import read_file
from sintesis.errors import SintesisError
from sintesis.records import AgentName, Fate, Scope, StoreId
from sintesis.records.changes import Edit, Plan, Rewrite
from sintesis.records.notices import Notice
from sintesis.records.notices.writing import Writing

# The order in which files take their share of a prompt's total, in 2026.9.6 and in 2026.7.35.
_LOADED = ("AGENTS", "SOUL", "IDENTITY", "USER", "BOOTSTRAP", "MEMORY")
_LOADED_OF_OLD = ("AGENTS", "SOUL", "TOOLS", "IDENTITY", "USER", "HEARTBEAT", "BOOTSTRAP", "MEMORY")
_COMMENT_CHARS = 70  # an entry's comment, mark and blank lines, and a new heading


class Workspace(AgentFolder):
    note_type = MemoryNote
    keeps_trash = False  # a workspace is often a git repository, and holds much besides memory

    def __init__(self, persona: Persona) -> None:
        super().__init__(persona.workspace, Scope(AgentName.OPENCLAW, persona.project))
        self._persona = persona
        self.memory, self.user = (StoreId(self.path / name) for name in ("MEMORY.md", "USER.md"))
        self._daily = self.path / "memory"
        self._more = self.path / OPENCLAW_MEMORY.overflow  # what `compact` has moved out of MEMORY.md

    def owns(self, store: StoreId) -> bool:
        return store in (self.memory, self.user) or Path(store).is_relative_to(self._daily)

    def note_paths(self) -> list[Path]:
        return [Path(self.memory), Path(self.user), self._more]

    def log_paths(self) -> list[Path]:
        return [path for path in markdown_in(self._daily, deep=True, on_error=self._skip_folder) if path != self._more]

    def paths(self) -> list[Path]:
        return [Path(self.memory), Path(self.user), self._daily]

    def limits(self) -> dict[StoreId, Limit]:
        """Each file has its own, and is cut further if those before it have used up the total."""
        persona, found = self._persona, {}
        is_old = (persona.sessions / "sessions.json").exists()  # later releases refuse to start beside it
        left = persona.total_chars
        for name in _LOADED_OF_OLD if is_old else _LOADED:
            store, usual = StoreId(self.path / f"{name}.md"), OPENCLAW_USER if name == "USER" else OPENCLAW_MEMORY
            chars = min(persona.file_chars, left, usual.chars if store == self.user and not is_old else left)
            if store in (self.memory, self.user):
                found[store] = replace(usual, chars=chars)
            left -= min(chars, _size(store))
        return dict(sorted(found.items()))

    def place_for(self, text: str, is_personal: bool) -> StoreId:
        """What is about the person goes to USER.md while that has room, since both files reach a private chat."""
        fits = _size(self.user) + size_of(text) + _COMMENT_CHARS <= self.limits()[self.user].chars
        return self.user if is_personal and fits else self.memory

    def vet(self, text: str) -> Notice | None:
        return Writing.OWN_COMMENT() if OWN_COMMENT.search(text) and "```" not in text else None

    def form(self, edit: Edit, note_of: Callable[[StoreId], Note | None]) -> list[Edit]:
        first, *rest = (line.strip() for line in edit.text.strip().split("\n"))
        item = first if first.startswith(("- ", "* ", "+ ")) else f"- {first}"
        return [replace(edit, text="\n  ".join([item, *filter(None, rest)]))]

    def inserted(self, note: Note, text: str) -> Note:
        if not isinstance(note, MemoryNote) or Path(note.store) not in self.note_paths():
            return note.appended(text)
        return note.with_entry(text, "## Directives" if note.store == self.user else "## Facts", date.today())

    def plan(self, edits: Sequence[Edit]) -> Plan:
        plan = super().plan(edits)
        corrected = [s for s in plan.steps if s.old and s.new and s.fate in (Fate.STALE, Fate.EDITED)]

        def redated(rewrite: Rewrite) -> Rewrite:
            for step in (step for step in corrected if step.store == rewrite.store):
                note = MemoryNote(rewrite.store, rewrite.after or "").observed(step.new or "", date.today())
                rewrite = replace(rewrite, after=note.content)
            return rewrite

        return replace(plan, rewrites=list(map(redated, plan.rewrites)))


def _size(store: StoreId) -> int:
    with suppress(SintesisError, OSError):
        return size_of((read_file(Path(store)) or "").rstrip())
    return 0
