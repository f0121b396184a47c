"""Which of the claims that others wrote into memory rest on nothing that the person said."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sintesis.agents.source import Searchable, Searched, Source
from sintesis.records import Entry, Window
from sintesis.records.candidates import Candidate, Category, Kind, Suspect
from sintesis.records.notices import Notice
from sintesis.records.notices.unsaid import Unsaid
from sintesis.tasks.weekly.arrivals import Arrivals
from sintesis.tasks.weekly.gather import Gathered
from sintesis.tasks.weekly.likeness import Likeness
from sintesis.tasks.weekly.support import Ground, Sayings
from sintesis.text.facts import facts, standalone, without
from sintesis.text.personal import key_roots
from sintesis.text.spans import Span
from sintesis.text.words import one_line


def searched(
    suspects: Sequence[Suspect],
    arrivals: Arrivals,
    week: Gathered,
    window: Window,
    sources: Sequence[Source],
    likeness: Likeness,
) -> list[Suspect]:
    """Those for which the search found no ground, or only one that a model can rule out."""
    if not suspects:
        return []
    keys = [key_roots(suspect.fact) for suspect in suspects]
    found = [source.search(keys, window) if isinstance(source, Searchable) else Searched() for source in sources]
    earlier = [message for each in found for message in each.messages]
    shown = "\n".join(f"{message.agent} {message.text}" for message in week.shown.messages)
    memory = [standalone(entry.text, span) for entry in arrivals.memory.loaded for span in facts(entry.text)]
    sayings = Sayings(week.uncut, earlier, shown, arrivals.lost_facts, likeness)
    grounds = [sayings.ground(suspect.fact, memory) for suspect in suspects]
    scope = _scope(len(week.uncut), found)
    return [
        replace(suspect, needs_model=ground is Ground.SHOWN, searched=scope)
        for index, (suspect, ground) in enumerate(zip(suspects, grounds, strict=True))
        if ground <= Ground.SHOWN and not any(index in each.unsettled for each in found)
    ]


def _scope(messages: int, found: Sequence[Searched]) -> Notice:
    reaches, earlier = {each.reach for each in found}, sum(len(each.messages) for each in found)
    if reaches <= {"all"}:
        return Unsaid.WITH_ALL(messages=messages, earlier=earlier)
    if reaches <= {"all", "index"}:
        return Unsaid.WITH_INDEX(messages=messages)
    return Unsaid.WITH_SOME(messages=messages, earlier=earlier)


def unsupported(suspects: Sequence[Suspect], verdicts: Sequence[bool | None]) -> list[Candidate]:
    """A B for each entry, which cuts just those facts. A verdict is a model's on whether the fact is unsupported."""
    by_entry: dict[Entry, dict[Suspect, bool]] = defaultdict(dict)
    for suspect, verdict in zip(suspects, verdicts, strict=True):
        if verdict or (verdict is None and suspect.is_claim and not suspect.needs_model):
            by_entry[suspect.entry][suspect] = bool(verdict)
    return [_cutting(entry, list(found), all(found.values())) for entry, found in by_entry.items()]


def _cutting(entry: Entry, suspects: list[Suspect], model_agrees: bool) -> Candidate:
    text, named = without(entry.text, [Span(s.start, s.end) for s in suspects]), [s.fact for s in suspects]
    quoted = ", ".join(f"“{one_line(fact, 200)}”" for fact in named)
    reason = Unsaid.NO_SUPPORT(facts=quoted, searched=suspects[0].searched)
    candidate = Candidate(Category.STALE, Kind.UNSUPPORTED, entry.store, text, entry, reason, outdated=named)
    return candidate if model_agrees else replace(candidate, warnings=[Unsaid.BY_CODE_ALONE()])
