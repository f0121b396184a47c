"""All of one user's stores, by their ids."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from sintesis.agents.absent import Absent
from sintesis.agents.folder.named import NamedFolder
from sintesis.agents.folder.owned import AgentFolder
from sintesis.agents.folder.store import Folder
from sintesis.agents.listed import ListedAgent
from sintesis.agents.lists import EntryFile, ListStore
from sintesis.agents.store import Store
from sintesis.errors import SintesisError
from sintesis.records import DIARY, AgentName, Scope, Space, StoreId
from sintesis.records.notices import Notice
from sintesis.records.notices.folders import Folders
from sintesis.translation import Phrase


class Stores:
    def __init__(
        self, of_agents: Sequence[ListStore], diary: Path, agents: Mapping[AgentName, ListedAgent] | None = None
    ) -> None:
        self.agents = agents or {}
        self.of_agents = of_agents
        self.diary = EntryFile(DIARY, diary)
        self.lists = {store.id: store for store in (*of_agents, self.diary)}
        self._folders: dict[Path, NamedFolder] = {}
        self._owners: dict[StoreId, AgentFolder | None] = {}
        self.unread_homes: dict[Path, Notice] = {}  # of the agents whose folders could not be listed, and why

    def __getitem__(self, store: StoreId) -> Store:
        if not store.is_note:
            return self.lists.get(store) or Absent(store)
        return self.holding(store)

    def holding(self, store: StoreId, depth: int = 0) -> Store:
        """The same, for a note that may lie in a subfolder of a folder that no agent owns."""
        if not store.is_note:
            return self[store]
        return self.owner(store) or self.folder(Path(store).parents[depth])

    def owner(self, store: StoreId) -> AgentFolder | None:
        """Of folders inside one another, the innermost."""
        if store not in self._owners:
            owners = [each for each in self.agent_folders if store.startswith(each.id) and each.owns(store)]
            if store.is_note and not owners:
                owners = [found for agent in self.agents.values() if (found := agent.owner_of(store))]
            self._owners[store] = max(owners, key=lambda each: len(each.id), default=None)
        return self._owners[store]

    def scope_of(self, store: StoreId) -> Scope | None:
        return owner.scope if (owner := self.owner(store)) else None

    def where(self, store: StoreId) -> str:
        return owner.where(store) if (owner := self.owner(store)) else store.name

    @cached_property
    def agent_folders(self) -> list[AgentFolder]:
        folders = []
        for agent in self.agents.values():
            try:
                folders += agent.folders()
            except SintesisError as error:  # its own settings are broken, which shouldn't hold up the other agents
                self.unread_homes[agent.home] = Folders.SKIPPED(problem=error.problem)
            except OSError as error:
                problem = Phrase("Can't read {path}: {why}.", path=error.filename, why=error.strerror)
                self.unread_homes[agent.home] = Folders.SKIPPED(problem=problem)
        return folders

    def folders(self, named: Path | None) -> list[Folder]:
        """The `memory_dir`, if there is one, and every agent's."""
        return [*([self.folder(named)] if named else []), *self.agent_folders]

    def folder(self, path: Path) -> NamedFolder:
        if path not in self._folders:
            if any(
                isinstance(own, EntryFile) and own.path.parent.resolve() == path.resolve() for own in self.of_agents
            ):
                raise SintesisError(
                    f"{path} holds Hermes's own memory files, which are read anyway.",
                    "Leave out --memory-dir, or name a folder of Markdown notes.",
                )
            self._folders[path] = NamedFolder(path, self._is_an_agents)
        return self._folders[path]

    def whole(self) -> dict[StoreId, Space]:
        """How full the lists are that an agent loads whole."""
        return {store.id: room for store in self.of_agents if store.is_enabled and (room := store.space())}

    def space(self, named: Path | None = None) -> dict[StoreId, Space]:
        """Of every file that an agent loads up to a limit."""
        return self.whole() | {store: room for each in self.folders(named) for store, room in each.loaded().items()}

    def skipped(self, named: Path | None) -> list[Notice]:
        """What could not be read so far."""
        found = [notice for each in self.folders(named) for notice in each.skipped.values()]
        return [*self.unread_homes.values(), *found]

    def all_text(self, folder: Path | None, searched: Callable[[], Mapping[str, str | None]] = dict) -> Iterator[str]:
        """Whatever can be read. A store that can't be is for the command that needs it to complain of.

        Agents may have thousands of notes, so those are left out that still read as when they were `searched`.
        """
        for store in self.lists.values():
            with suppress(SintesisError, OSError):
                yield from store.texts()
        with suppress(SintesisError, OSError):
            yield from (note.content for note in (self.folder(folder).notes() if folder else ()))
        with suppress(SintesisError, OSError):
            known = searched() if self.agents else {}
            notes = (note for each in self.agent_folders for note in each.notes())
            yield from (note.content for note in notes if note.content != known.get(note.store))

    def _is_an_agents(self, path: Path) -> bool:
        """Either path may lead through a symlink."""
        return bool(self.agents) and path.resolve() in self._agents_files

    @cached_property
    def _agents_files(self) -> set[Path]:
        files: set[Path] = set()
        for each in self.agent_folders:
            with suppress(OSError):
                files.update(path.resolve() for path in (*each.note_paths(), *each.log_paths(), *each.overflows()))
        return files
