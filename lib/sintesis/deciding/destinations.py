"""Where a new fact goes in each agent's memory."""

from dataclasses import dataclass
from pathlib import PurePath

from sintesis.agents.stores import Stores
from sintesis.errors import UsageError
from sintesis.records import MEMORY, USER, AgentName, Scope
from sintesis.records.candidates import Addition
from sintesis.text.words import one_line
from sintesis.translation import Phrase


@dataclass(frozen=True)
class Destinations:
    stores: Stores

    @property
    def agents(self) -> list[AgentName]:
        """Those that can take a new fact."""
        return [AgentName.HERMES] * any(store.is_offered for store in self.stores.of_agents) + [*self.stores.agents]

    def of(self, told: Scope, text: str, is_personal: bool) -> Addition | None:
        """What is about the person goes where the agent sees it in every project. None if it has no place for it."""
        if told.agent is AgentName.HERMES:
            offered = {store.id for store in self.stores.of_agents if store.is_offered}
            wanted = (USER, MEMORY) if is_personal else (MEMORY, USER)
            return next((Addition(store, text) for store in wanted if store in offered), None)
        if not (agent := self.stores.agents.get(told.agent)):
            return None
        general = [folder for folder in self.stores.agent_folders if folder.scope == Scope(told.agent)]
        own = [folder] if told.project and (folder := agent.folder_for(told.project)) else []
        folders = own if told.project and not is_personal else general + own
        tries = [(folder, is_personal) for folder in folders]
        # An agent may keep nothing but the person's own file outside its projects.
        tries += [] if told.project else [(folder, True) for folder in general]
        places = ((folder.place_for(text, as_personal), folder.scope) for folder, as_personal in tries)
        return next((Addition(store, text, scope) for store, scope in places if store), None)

    def named(self, name: str) -> Scope:
        """An agent as a person types it: "openclaw", or with a project's name or path, "claude-code:kiln"."""
        given, _, project = (part.strip() for part in name.partition(":"))
        if not (agent := self._agent(given)):
            name, names = one_line(given, 40), ", ".join(self.agents)
            raise UsageError(Phrase("“{name}” is none of the agents in use: {names}", name=name, names=names))
        if not project:
            return Scope(agent)
        known = sorted({f.scope.project for f in self.stores.agent_folders if f.scope.agent is agent} - {""})
        parts = PurePath(project).parts
        found = [path for path in known if PurePath(path).parts[-len(parts) :] == parts]
        # Where a project's path can't be told, it is known by the agent's own name for it, such as "-home-ana-kiln".
        found = found or [name for name in known if not PurePath(name).is_absolute() and name.endswith(f"-{project}")]
        if not found and agent is not AgentName.HERMES and PurePath(project).is_absolute():
            found = [str(PurePath(project))]
        if len(found) != 1:
            name, names = one_line(project, 80), one_line(", ".join(found or known), 600)
            raise UsageError(
                Phrase("“{name}” names no single project. Give a whole path, such as: {names}", name=name, names=names)
            )
        return Scope(agent, found[0])

    def is_agent(self, name: str) -> bool:
        return self._agent(name.partition(":")[0]) is not None

    def _agent(self, name: str) -> AgentName | None:
        typed = "-".join(name.lower().split())
        return next((agent for agent in self.agents if typed in (agent, agent.partition("-")[0])), None)
