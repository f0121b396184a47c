"""Where the gravestone goes that a person asks `forget` for."""

from collections.abc import Sequence

from sintesis.agents.folder.owned import AgentFolder
from sintesis.records import MEMORY, Scope, StoreId
from sintesis.records.candidates import Candidate, Category, Kind
from sintesis.records.notices.forget import Forget
from sintesis.text.index import INDEX
from sintesis.writing.memory import Memory


def gravestones(line: str, memory: Memory, found: Sequence[Candidate]) -> list[Candidate]:
    """One for each memory that held the topic, since each agent might suggest it again.

    If none did, there is one for each agent.
    """
    stores = memory.stores
    owners = dict.fromkeys(stores.owner(candidate.store) for candidate in found)
    if not owners:
        owners = dict.fromkeys([None, *(each for each in stores.agent_folders if not each.scope.project)])
    places: dict[Scope | None, tuple[StoreId, str]] = {}
    for owner in owners:
        if not owner and memory.memory_dir:
            index = StoreId(memory.memory_dir / INDEX)
            if not (owner := stores.owner(index)):
                places[None] = index, f"- {line}"
        elif not owner and (stores.of_agents or not stores.agents):
            places[None] = MEMORY, line
        if owner and (store := _place_in(owner, line)):
            places.setdefault(owner.scope, (store, line))
    return [
        Candidate(Category.FORGET, Kind.FORGET, store, text, reason=Forget.GRAVESTONE(), scope=scope)
        for scope, (store, text) in places.items()
    ]


def _place_in(folder: AgentFolder, line: str) -> StoreId | None:
    return folder.place_for(line, False) or folder.place_for(line, True)
