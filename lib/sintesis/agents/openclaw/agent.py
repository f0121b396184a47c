"""OpenClaw as a listed agent."""

from functools import cached_property
from pathlib import Path

from sintesis.agents.folder.owned import AgentFolder
from sintesis.agents.listed import ListedAgent
from sintesis.agents.openclaw.config import Config, usual_home
from sintesis.agents.openclaw.source import Conversations
from sintesis.agents.openclaw.workspace import Workspace
from sintesis.agents.source import Source


class Agent(ListedAgent):
    """The default agent's workspace applies everywhere. Each other workspace is a project."""

    writes = "its MEMORY.md and USER.md, and its daily notes for `forget`"
    moved_by = ("OPENCLAW_STATE_DIR", "OPENCLAW_HOME", "OPENCLAW_PROFILE")
    scheduled_with = (*moved_by, "OPENCLAW_CONFIG_PATH", "OPENCLAW_WORKSPACE_DIR")

    @staticmethod
    def usual_home() -> Path:
        return usual_home()

    def source(self) -> Source:
        return Conversations(self._config, self.owner)

    def folders(self) -> list[AgentFolder]:
        return list(self._workspaces.values())

    def folder_for(self, project: str) -> AgentFolder | None:
        return self._workspaces.get(project)

    @cached_property
    def _config(self) -> Config:
        return Config(self.home)

    @cached_property
    def _workspaces(self) -> dict[str, Workspace]:
        """Agents may share one."""
        personas = self._config.personas if self.home.is_dir() else []
        first = {persona.project: persona for persona in reversed(personas)}
        return {persona.project: Workspace(first[persona.project]) for persona in personas}
