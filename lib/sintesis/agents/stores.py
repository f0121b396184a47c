"""All of one user's stores, by their ids."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from sintesis.agents.absent import Absent
from sintesis.agents.folder.owned import AgentFolder
from sintesis.agents.folder.store import Folder
from sintesis.agents.listed import ListedAgent
from sintesis.agents.lists import EntryFile, ListStore
from sintesis.agents.store import Store
from sintesis.errors import SintesisError
from sintesis.records import DIARY, AgentName, Space, StoreId


class Stores:
    def __init__(
        self, of_agents: Sequence[ListStore], diary: Path, agents: Mapping[AgentName, ListedAgent] | None = None
    ) -> None:
        self.agents = agents or {}
        self.of_agents = of_agents
        self.diary = EntryFile(DIARY, diary)
        self.lists = {store.id: store for store in (*of_agents, self.diary)}
        self._folders: dict[Path, Folder] = {}

    def __getitem__(self, store: StoreId) -> Store:
        if not store.is_note:
            return self.lists.get(store) or Absent(store)
        return next((each for each in self.agent_folders if each.owns(store)), None) or self.folder(Path(store).parent)

    @cached_property
    def agent_folders(self) -> list[AgentFolder]:
        return [folder for agent in self.agents.values() for folder in agent.folders()]

    def folder(self, path: Path) -> Folder:
        if path not in self._folders:
            if any(
                isinstance(own, EntryFile) and own.path.parent.resolve() == path.resolve() for own in self.of_agents
            ):
                raise SintesisError(
                    f"{path} holds Hermes's own memory files, which are read anyway.",
                    "Leave out --memory-dir, or name a folder of Markdown notes.",
                )
            self._folders[path] = Folder(path)
        return self._folders[path]

    def space(self) -> dict[StoreId, Space]:
        """Of the stores that an agent loads whole, up to a limit."""
        return {store.id: room for store in self.of_agents if store.is_enabled and (room := store.space())}

    def all_text(self, folder: Path | None) -> Iterator[str]:
        """Whatever can be read. A store that can't be is for the command that needs it to complain of."""
        for store in self.lists.values():
            with suppress(SintesisError, OSError):
                yield from store.texts()
        with suppress(SintesisError, OSError):
            yield from (note.content for note in (self.folder(folder).notes() if folder else ()))
