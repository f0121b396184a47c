"""Which entries a weekly prompt shows, where several agents' memories don't all fit."""

from collections import defaultdict
from collections.abc import Sequence

from sintesis.deciding.topics import in_profile, profiles_among
from sintesis.digest.nearest import nearest, size_in_prompt
from sintesis.digest.shares import shares
from sintesis.records import AgentName, Entry, Message
from sintesis.records.topics import is_hook
from sintesis.text.bare import bare
from sintesis.text.personal import is_about_life
from sintesis.text.projects import names_project
from sintesis.text.words import wording
from sintesis.writing.memory import Memory

# How much of an agent's share may be used up by the end of each step.
_PERSONAL, _LOADED = 0.5, 0.8


def entries_shown(memory: Memory, messages: Sequence[Message], room: int) -> list[Entry]:
    """Those beyond Hermes's two files, in memory's order. Each agent has a share of the room."""
    stored, texts = [*memory.facts, *memory.blocks], [f"{message.agent} {message.text}" for message in messages]
    if not any(entry.scope for entry in stored) or _size(stored) <= room:
        return nearest(stored, texts, room)
    said, projects = "\n".join(texts), {entry.owner.project for entry in stored}
    in_hand = {"", *(message.project for message in messages), *(p for p in projects if names_project(said, p))}
    profiles = profiles_among(memory.notes.values())
    personal = {entry for entry in stored if in_profile(entry, profiles) or is_about_life(bare(entry.text))}
    by_agent: dict[AgentName, list[Entry]] = defaultdict(list)
    # No word of this week's can change what another project's notes say of that project.
    for entry in (entry for entry in stored if entry in personal or entry.owner.project in in_hand):
        by_agent[entry.owner.agent].append(entry)
    chosen: set[Entry] = set()
    for agent, share in shares({agent: _size(own) for agent, own in by_agent.items()}, room).items():
        own, left = by_agent[agent], share
        loaded = [entry for entry in own if entry.scope and (is_hook(entry) or not entry.scope.project)]
        steps = [
            (_once_each([entry for entry in own if entry in personal], in_hand), _PERSONAL),
            ([entry for entry in loaded if entry.owner.project in in_hand], _LOADED),
            ([entry for entry in own if entry.owner.project in in_hand], 1),
            (own, 1),
        ]
        for entries, part in steps:
            found = nearest([entry for entry in entries if entry not in chosen], texts, left - int(share * (1 - part)))
            chosen.update(found)
            left -= _size(found)
    return [entry for entry in stored if entry in chosen]


def _once_each(entries: Sequence[Entry], in_hand: set[str]) -> list[Entry]:
    """Thirty projects may each note where the person lives. Code corrects the copies of the one that is shown."""
    last = sorted(entries, key=lambda entry: entry.owner.project in in_hand)
    return list({wording(bare(entry.text)): entry for entry in last}.values())


def _size(entries: Sequence[Entry]) -> int:
    return sum(map(size_in_prompt, entries))
