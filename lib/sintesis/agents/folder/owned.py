"""Notes that an agent loads as its memory."""

from pathlib import Path

from sintesis.agents.folder.notes import Note
from sintesis.agents.folder.store import Folder, markdown_in
from sintesis.errors import SintesisError
from sintesis.records import Scope, StoreId
from sintesis.records.changes import Plan
from sintesis.records.notices.folders import Folders
from sintesis.translation import Phrase


class AgentFolder(Folder):
    """Each agent says which notes are its memory, how much of them it loads, and what form a new fact takes.

    The hooks are `note_paths`, `log_paths`, `owns`, `limits`, `place_for`, `form`, `inserted` and `note_type`.
    """

    scope: Scope
    makes_folders = True  # an agent makes its own only when it first needs it

    def __init__(self, path: Path, scope: Scope) -> None:
        super().__init__(path)
        self.scope = scope

    def owns(self, store: StoreId) -> bool:
        """Whether that path is one of its notes or logs, or could become one."""
        return Path(store).is_relative_to(self.path)

    def note_paths(self) -> list[Path]:
        return markdown_in(self.path, deep=True, on_error=self._skip_folder)

    def notes(self) -> list[Note]:
        """What can't be read is left out and named in `skipped`, so that one project doesn't hold up the others."""
        try:
            return self._readable(dict.fromkeys([*self.note_paths(), *self.overflows()]))
        except OSError as error:
            self._skip_folder(error)
            return []

    def paths(self) -> list[Path]:
        """Only its notes and logs: the folder may be a whole workspace, or hold the agent's transcripts."""
        found = [Path(note.store) for note in (*self.notes(), *self.logs())]
        return [*found, *self.skipped]

    def place_for(self, text: str, is_personal: bool) -> StoreId | None:
        """The note that a new fact would go to, which may not exist yet. None if it belongs in another folder."""
        return None

    def check_plan(self, plan: Plan) -> None:
        """Refuse a new entry that the agent wouldn't read, or that would push another out of what it reads.

        A correction is never refused for room: a false entry does more harm than a long file.
        """
        super().check_plan(plan)
        for rewrite in plan.rewrites:
            added = [step.new for step in plan.steps if step.store == rewrite.store and step.new and not step.old]
            if not (added and (limit := self.limits().get(rewrite.store))):
                continue
            before, after = limit.space(rewrite.before or ""), limit.space(rewrite.after or "")
            note = self.parse(rewrite.store, rewrite.after or "")
            unread = [block.text for block in limit.unread(note)]
            is_cut = any(text.strip() in block or block in text for text in added for block in unread)
            if after.is_over and (is_cut or after.share > before.share):
                raise SintesisError(
                    Phrase(
                        "{store} would have {space}, so part of it would not be read. Nothing was changed.",
                        store=note.where,
                        space=after.phrase,
                    ),
                    Phrase("Accept a removal with it, or make room first: `sintesis compact` proposes ways."),
                )

    def _skip_folder(self, error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            path = Path(error.filename or self.path)
            self.skipped[path] = Folders.SKIPPED(
                problem=Phrase("Can't read {path}: {why}.", path=path, why=error.strerror)
            )
