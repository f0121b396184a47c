"""Claude Code, as config.toml lists it."""

import os
from contextlib import suppress
from functools import cached_property
from heapq import nlargest
from pathlib import Path

from sintesis.agents.claude_code.config import Config
from sintesis.agents.claude_code.instructions import Instructions
from sintesis.agents.claude_code.memory import AutoMemory
from sintesis.agents.claude_code.projects import Projects, slug
from sintesis.agents.claude_code.source import Transcripts
from sintesis.agents.folder.owned import AgentFolder
from sintesis.agents.listed import ListedAgent
from sintesis.agents.source import Source
from sintesis.records import AgentName, Scope, StoreId
from sintesis.userpath import user_path

_EVERYWHERE = Scope(AgentName.CLAUDE_CODE)
_LATEST = 50


class Agent(ListedAgent):
    reads = "what you typed, in every project, with the end of Claude's turn before it; no tool output"
    writes = "its auto-memory folders and your own CLAUDE.md"
    moved_by = ("CLAUDE_CONFIG_DIR",)

    @staticmethod
    def usual_home() -> Path:
        return user_path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").absolute()

    def source(self) -> Source:
        return Transcripts(self.home, self._projects)

    def folders(self) -> list[AgentFolder]:
        own = self.home / "CLAUDE.md"
        files = {_real(own): Instructions(own, _EVERYWHERE)}
        for file in (file.absolute() for file in self.settings.files):
            files.setdefault(_real(file), Instructions(file, _scope(self._project_of(file))))
        return [*files.values(), *self._memories.values()]

    def folder_for(self, project: str) -> AgentFolder | None:
        if not project:
            return None
        memory = self._memory(project, self._projects.path / slug(project))
        return self._memories.get(_real(memory.path), memory)

    def owner_of(self, store: StoreId) -> AgentFolder | None:
        folder = next((each for each in Path(store).parents if each.parent == self._projects.path), None)
        if not folder or not Path(store).is_relative_to(folder / "memory"):
            return None
        return self._unlisted.setdefault(
            folder, AutoMemory(folder / "memory", _scope(self._projects.of_folder(folder)))
        )

    @cached_property
    def _unlisted(self) -> dict[Path, AutoMemory]:
        return {}

    @cached_property
    def _projects(self) -> Projects:
        return Projects(self.home)

    @cached_property
    def _memories(self) -> dict[Path, AutoMemory]:
        """Scripts can leave thousands of projects. Of those with no memory, only the latest are looked into."""
        found: dict[Path, AutoMemory] = {}
        if shared := (config := Config(self.home)).memory_folder:
            found[_real(shared)] = AutoMemory(shared, _EVERYWHERE, config.has_auto_memory)
        folders = self._projects.folders()
        latest = set(nlargest(_LATEST, folders, key=_modified))
        for folder in folders:
            if (has_notes := _has_files(folder / "memory")) or folder in latest:
                project = self._projects.of_folder(folder)
                memories = [self._memory(project, folder)] if has_notes else []
                if Path(project).is_absolute():
                    root = str(self._projects.root(Path(project)))
                    memories.append(self._memory(root, self._projects.path / slug(root)))
                for memory in memories:
                    found.setdefault(_real(memory.path), memory)
        return found

    def _memory(self, project: str, folder: Path) -> AutoMemory:
        config = Config(self.home, project)
        return AutoMemory(config.memory_folder or folder / "memory", _scope(project), config.has_auto_memory)

    def _project_of(self, file: Path) -> str:
        folder = file.parent.parent if file.parent.name == ".claude" else file.parent
        return str(self._projects.root(_real(folder)))


def _scope(project: str) -> Scope:
    return Scope(AgentName.CLAUDE_CODE, project)


def _modified(folder: Path) -> float:
    with suppress(OSError):
        return folder.stat().st_mtime
    return 0


def _has_files(folder: Path) -> bool:
    """One that can't be listed counts, so that it is reported."""
    try:
        return any(folder.iterdir())
    except OSError as error:
        return isinstance(error, PermissionError)


def _real(path: Path) -> Path:
    """`resolve` raises on a symlink that leads to itself."""
    return Path(os.path.realpath(path))
