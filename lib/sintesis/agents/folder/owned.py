"""Notes that an agent loads as its memory."""

from dataclasses import replace
from pathlib import Path

from sintesis.agents.folder.notes import Note
from sintesis.agents.folder.store import Folder
from sintesis.records import Entry, Scope, Space, StoreId


class AgentFolder(Folder):
    """Each agent says which notes are its memory, how much of them it loads, and what form a new fact takes."""

    def __init__(self, path: Path, scope: Scope) -> None:
        super().__init__(path)
        self.scope = scope

    def owns(self, store: StoreId) -> bool:
        """Whether that path is one of its notes or logs, or could become one."""
        return Path(store).is_relative_to(self.path)

    def notes(self) -> list[Note]:
        """The agent makes its folder only when it first needs it."""
        return super().notes() if self.path.is_dir() else []

    def logs(self) -> list[Note]:
        """Dated notes that record the past. Nothing in them goes stale, so only `forget` reads them."""
        return []

    def entries(self) -> list[tuple[Entry, str]]:
        return [(replace(entry, scope=self.scope), text) for entry, text in super().entries()]

    def loaded(self) -> dict[StoreId, Space]:
        """The notes that the agent puts in every prompt up to a limit, and how full each is."""
        return {}

    def unread(self) -> list[Entry]:
        """The entries that such a limit cuts off."""
        return []

    def place_for(self, text: str, is_personal: bool) -> StoreId | None:
        """The note that a new fact would go to, which may not exist yet. None if it belongs in another folder."""
        return None
