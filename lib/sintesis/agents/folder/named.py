"""The folder that `memory_dir` names. Nobody has said whose it is, so what is loaded of it is told by its layout."""

import re
from collections.abc import Callable
from pathlib import Path

from sintesis.agents.folder.limits import CLAUDE_INDEX, OPENCLAW_MEMORY, OPENCLAW_USER, Limit
from sintesis.agents.folder.notes import link_name, linked_names
from sintesis.agents.folder.store import Folder, markdown_in
from sintesis.errors import SintesisError
from sintesis.records import AgentName, StoreId
from sintesis.text.index import INDEX, MORE
from sintesis.translation import Phrase

_WORKSPACE_MARKS = ("SOUL.md", "IDENTITY.md", "HEARTBEAT.md", ".openclaw")
_DAILY = "memory"
_DATED = re.compile(r"\d{4}-\d\d-\d\d")


class NamedFolder(Folder):
    """Its limits bring warnings and proposals, and never a refusal, since they are a guess."""

    def __init__(self, path: Path, is_an_agents: Callable[[Path], bool] = lambda _: False) -> None:
        super().__init__(path)
        self._is_an_agents = is_an_agents  # such a note is read with that agent's memory, and not here again

    def note_paths(self) -> list[Path]:
        """Its own notes, and those in subfolders that its index lists."""
        if not self.path.is_dir():
            raise SintesisError(
                Phrase("The memory folder {path} does not exist.", path=self.path),
                Phrase("Correct --memory-dir or the memory_dir setting."),
            )
        indexes = self._readable([self.path / INDEX, self.path / MORE])
        listed = {name for index in indexes for name in linked_names(index.content) if "/" in name}
        tops = {name.partition("/")[0] for name in listed}
        below = [path for top in self._subfolders() if link_name(top.name) in tops for path in markdown_in(top, True)]
        below = [path for path in below if link_name(path.relative_to(self.path).as_posix()) in listed]
        return [path for path in (*markdown_in(self.path), *below) if not self._is_an_agents(path)]

    def log_paths(self) -> list[Path]:
        daily = self.path / _DAILY
        if self.reader is not AgentName.OPENCLAW or daily.is_symlink():
            return []
        notes = set(self.note_paths())
        return [path for path in markdown_in(daily, deep=True) if path not in notes and not self._is_an_agents(path)]

    def unread_subfolders(self) -> list[Path]:
        """Those that may hold notes which neither `notes` nor `logs` gives."""
        read = {*self.note_paths(), *self.log_paths()}
        return [
            top
            for top in self._subfolders(with_links=True)
            if top.is_symlink() or any(not (path in read or self._is_an_agents(path)) for path in top.rglob("*.md"))
        ]

    @property
    def reader(self) -> AgentName:
        """OpenClaw's workspace has files of its own. Otherwise, an index called MEMORY.md is Claude Code's layout."""
        is_marked = any((self.path / name).exists() for name in _WORKSPACE_MARKS)
        if is_marked or any(_DATED.match(path.name) for path in (self.path / _DAILY).glob("*.md")):
            return AgentName.OPENCLAW
        is_workspace = (self.path / "USER.md").exists() and (self.path / "AGENTS.md").exists()
        return AgentName.OPENCLAW if is_workspace or self.path.parent.name == ".openclaw" else AgentName.CLAUDE_CODE

    def limits(self) -> dict[StoreId, Limit]:
        is_workspace = self.reader is AgentName.OPENCLAW
        limits = {INDEX: OPENCLAW_MEMORY, "USER.md": OPENCLAW_USER} if is_workspace else {INDEX: CLAUDE_INDEX}
        paths = {self.path / name: limit for name, limit in limits.items()}
        return {
            StoreId(path): limit for path, limit in paths.items() if path.is_file() and not self._is_an_agents(path)
        }

    def _subfolders(self, with_links: bool = False) -> list[Path]:
        found = (path for path in self.path.iterdir() if path.name[0] != "." and path.is_dir())
        return sorted(path for path in found if with_links or not path.is_symlink())
