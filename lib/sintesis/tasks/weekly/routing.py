"""A new fact goes to the agent that was told, whatever place the answer names."""

from collections.abc import Sequence
from dataclasses import replace

from sintesis.deciding.copies import new_facts
from sintesis.deciding.destinations import Destinations
from sintesis.records import USER, AgentName, Scope
from sintesis.records.candidates import Addition, Candidate, Discarded, Kind
from sintesis.records.notices.reach import Reach
from sintesis.text.personal import is_of_person
from sintesis.text.words import one_line, stems
from sintesis.writing.memory import Memory


def routed(candidates: Sequence[Candidate], destinations: Destinations) -> tuple[list[Candidate], list[Discarded]]:
    """A C is routed too, since the person may keep it after all."""
    passed, discarded = [], []
    for candidate in candidates:
        told = _told(candidate)
        places = [] if candidate.old else [_place(candidate, each, destinations) for each in told]
        if found := list(dict.fromkeys(filter(None, places))):
            more = found[1:] if candidate.text else []
            passed.append(replace(candidate, store=found[0].store, scope=found[0].scope, additions=more))
        elif candidate.kind is Kind.NEW:
            reason = Reach.NO_PLACE(agent=str(told[0]))
            discarded.append(Discarded(candidate.category, one_line(candidate.text, 200), reason, unsupported=False))
        else:
            passed.append(candidate)
    return passed, discarded


def with_the_told(candidates: Sequence[Candidate], destinations: Destinations, memory: Memory) -> list[Candidate]:
    """A correction of other agents' memories alone gives its fact to the agent that was told.

    Only if there is room beside the week's other candidates: nothing should have to leave memory for it.
    """
    found = list(candidates)
    for position, candidate in enumerate(candidates):
        found[position] = _with_the_told(candidate, destinations, memory, found)
    return found


def _with_the_told(
    candidate: Candidate, destinations: Destinations, memory: Memory, beside: Sequence[Candidate]
) -> Candidate:
    if candidate.kind is not Kind.CONTRADICTED or not (candidate.old and candidate.is_personal and candidate.said):
        return candidate
    told, fact = _told(candidate)[0], new_facts(candidate, candidate.text)
    in_doubt = [entry.owner for entry in candidate.mentions if is_of_person(entry.text)]
    if any(map(told.sees, [*candidate.reached, *in_doubt])):
        return candidate
    if stems(candidate.old.text) <= stems(candidate.text):  # the new words only stand beside the old
        fact = candidate.said[0].quote if fact and not candidate.said[0].agent else ""
    if not (news := stems(fact) - stems(candidate.old.text)):
        return candidate
    if any(2 * len(news & stems(entry.text)) >= len(news) for entry in memory.entries if told.sees(entry.owner)):
        return candidate
    place = destinations.of(told, fact, is_personal=True)
    if not place or any(_overfills(candidate, place, memory, others) for others in ((), beside)):
        return candidate
    return replace(candidate, additions=[*candidate.additions, replace(place, is_courtesy=True)])


def _overfills(candidate: Candidate, new: Addition, memory: Memory, beside: Sequence[Candidate]) -> bool:
    alone = replace(candidate.added_to(new.store, new.scope), kind=Kind.NEW, text=new.text)
    return bool((room := memory.space_after([*beside, alone]).get(new.store)) and room.is_over)


def _told(candidate: Candidate) -> list[Scope]:
    """The last to be told comes first."""
    return list(dict.fromkeys(e.said_to for e in sorted(candidate.said, key=lambda e: e.time or 0, reverse=True)))


def _place(candidate: Candidate, told: Scope, destinations: Destinations) -> Addition | None:
    if told.agent is AgentName.HERMES:
        return Addition(candidate.store, candidate.text)
    is_personal = candidate.is_personal or (candidate.kind is Kind.NEW and candidate.store == USER and not told.project)
    return destinations.of(told, candidate.text or candidate.said[0].quote, is_personal)
