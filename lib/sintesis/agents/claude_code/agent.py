"""Claude Code, as config.toml lists it."""

import os
from functools import cached_property
from pathlib import Path

from sintesis.agents.claude_code.config import Config
from sintesis.agents.claude_code.instructions import Instructions
from sintesis.agents.claude_code.memory import AutoMemory
from sintesis.agents.claude_code.projects import Projects, slug
from sintesis.agents.claude_code.source import Transcripts
from sintesis.agents.folder.owned import AgentFolder
from sintesis.agents.listed import ListedAgent
from sintesis.agents.source import Source
from sintesis.records import AgentName, Scope
from sintesis.userpath import user_path

_EVERYWHERE = Scope(AgentName.CLAUDE_CODE)


class Agent(ListedAgent):
    @staticmethod
    def usual_home() -> Path:
        return user_path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").absolute()

    def source(self) -> Source:
        return Transcripts(self.home, self._projects)

    def folders(self) -> list[AgentFolder]:
        own = self.home / "CLAUDE.md"
        files = {own.resolve(): Instructions(own, _EVERYWHERE)}
        for file in (file.absolute() for file in self.settings.files):
            files.setdefault(file.resolve(), Instructions(file, _scope(self._project_of(file))))
        return [*files.values(), *self._memories.values()]

    def folder_for(self, project: str) -> AgentFolder | None:
        if not project:
            return None
        memory = self._memory(project, self._projects.path / slug(project))
        return self._memories.get(memory.path.resolve(), memory)

    @cached_property
    def _projects(self) -> Projects:
        return Projects(self.home)

    @cached_property
    def _memories(self) -> dict[Path, AutoMemory]:
        """Also of projects that have transcripts and no memory yet, since a new fact may start one."""
        found: dict[Path, AutoMemory] = {}
        if shared := Config(self.home).memory_folder:
            found[shared.resolve()] = AutoMemory(shared, _EVERYWHERE, Config(self.home).has_auto_memory)
        for folder in self._projects.folders():
            project = self._projects.of_folder(folder)
            memories = [self._memory(project, folder)] if (folder / "memory").is_dir() else []
            if Path(project).is_absolute():
                root = str(self._projects.root(Path(project)))
                memories.append(self._memory(root, self._projects.path / slug(root)))
            for memory in memories:
                found.setdefault(memory.path.resolve(), memory)
        return found

    def _memory(self, project: str, folder: Path) -> AutoMemory:
        config = Config(self.home, project)
        return AutoMemory(config.memory_folder or folder / "memory", _scope(project), config.has_auto_memory)

    def _project_of(self, file: Path) -> str:
        folder = file.parent.parent if file.parent.name == ".claude" else file.parent
        return str(self._projects.root(folder.resolve()))


def _scope(project: str) -> Scope:
    return Scope(AgentName.CLAUDE_CODE, project)
