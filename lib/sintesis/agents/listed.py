"""The agents that config.toml can list. Each is a folder here, whose `agent` module holds a `ListedAgent`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import ClassVar

from sintesis.agents.folder.owned import AgentFolder
from sintesis.agents.source import Source
from sintesis.records import AgentName, StoreId
from sintesis.settings.agents import AgentSettings


class ListedAgent(ABC):
    """Making one reads nothing."""

    # What `init` tells the person before it asks.
    reads: ClassVar[str] = "what you typed, with the end of the agent's turn before it; no tool output"
    writes: ClassVar[str]
    moved_by: ClassVar[tuple[str, ...]] = ()  # the variables that `usual_home` follows
    scheduled_with: ClassVar[tuple[str, ...]] = ()  # those that a scheduled run needs, even with its home written down

    def __init__(self, settings: AgentSettings, owner: Sequence[str] = ()) -> None:
        self.settings = settings
        self.owner = owner  # the person's ids and names, for an agent that other people can write to
        self.home = settings.home or self.usual_home()

    @staticmethod
    @abstractmethod
    def usual_home() -> Path:
        """Where the agent itself would look."""

    @abstractmethod
    def source(self) -> Source:
        """Named as the agent is."""

    @abstractmethod
    def folders(self) -> list[AgentFolder]:
        """All of its memory, without reading any transcript whole."""

    def folder_for(self, project: str) -> AgentFolder | None:
        """The memory of a message's project, even if it has none yet."""
        return None

    def owner_of(self, store: StoreId) -> AgentFolder | None:
        """The folder of a note that lies in none of `folders`, since it is the first of its project."""
        return None


def agent_type(name: AgentName) -> type[ListedAgent]:
    found: type[ListedAgent] = import_module(f"sintesis.agents.{name.replace('-', '_')}.agent").Agent
    return found


def open_agent(name: AgentName, settings: AgentSettings, owner: Sequence[str] = ()) -> ListedAgent:
    return agent_type(name)(settings, owner)
