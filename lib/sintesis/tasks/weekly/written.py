"""What others wrote into memory since the last run, and which of its claims rest on nothing that the person said."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sintesis.agents.source import Searchable, Searched, Source
from sintesis.records import USER, Entry, Window
from sintesis.records.candidates import Candidate, Category, Kind, Suspect
from sintesis.records.notices import Notice
from sintesis.records.notices.unsaid import Unsaid
from sintesis.records.report import Written
from sintesis.secrets.redact import MARK
from sintesis.secrets.redactor import Redactor
from sintesis.state.ledger import Ledger
from sintesis.tasks.weekly.gather import Gathered
from sintesis.tasks.weekly.likeness import Likeness
from sintesis.tasks.weekly.support import Ground, Sayings
from sintesis.text.facts import changed, facts, lost, standalone, without
from sintesis.text.gist import gist
from sintesis.text.personal import is_claim, is_technical, key_roots
from sintesis.text.spans import Span
from sintesis.text.words import one_line, wording
from sintesis.writing.memory import Memory

_MOST_SEARCHED = 24  # facts


@dataclass(frozen=True)
class Arrivals:
    """What came from outside after the change with the number `after`, up to that with the number `until`."""

    ledger: Ledger
    memory: Memory
    redactor: Redactor
    after: int
    until: int

    @cached_property
    def entries(self) -> dict[Entry, str]:
        """Each with its earlier wording, if it had one. An agent's copy in a second store is left out."""
        came = self.ledger.from_outside(self.after, self.until)
        found: dict[tuple[object, ...], tuple[Entry, str]] = {}
        for entry in self.memory.entries:
            text = self.memory.stored.get(entry, "")
            if (was := came.get((entry.store, text))) is not None and was != text:
                found.setdefault(wording(entry.text) or entry.place, (entry, self.redactor(was)))
        return dict(found.values())

    def listed(self, unsupported: Sequence[Candidate]) -> list[Written]:
        places = {entry.place for candidate in unsupported for entry in candidate.retired}
        return [
            Written(entry.store, one_line(_news(was, entry.text), 200), bool(was), entry.place in places)
            for entry, was in self.entries.items()
        ]

    def suspects(self, refused: Sequence[str]) -> list[Suspect]:
        """The facts that memory didn't hold before, claims first. An agent often only merges or moves entries."""
        if not self.entries:
            return []
        arrived = {wording(entry.text) for entry in self.entries}
        held = [entry.text for entry in self.memory.entries if wording(entry.text) not in arrived]
        known = [gist(standalone(text, span)) for text in (*held, *self._gone) for span in facts(text)]
        known += map(gist, refused)
        found = []
        for entry in (entry for entry in self.entries if not entry.is_pinned):
            for span in facts(entry.text):
                key = key_roots(fact := standalone(entry.text, span))
                if key and MARK not in fact and not any(3 * len(key & roots) >= 2 * len(key) for roots in known):
                    found.append(Suspect(entry, span.start, span.end, fact, is_claim(fact, entry.store == USER)))
        eligible = [suspect for suspect in found if suspect.is_claim or not is_technical(suspect.fact)]
        return sorted(eligible, key=lambda suspect: not suspect.is_claim)[:_MOST_SEARCHED]

    @cached_property
    def _gone(self) -> list[str]:
        return [self.redactor(text) for text in self.ledger.taken_from_outside(self.after)]

    @property
    def lost_facts(self) -> list[str]:
        present = "\n".join(entry.text for entry in self.entries)
        return [fact for text in self._gone[-50:] for fact in lost(text, present)]


def _news(was: str, text: str) -> str:
    return "; ".join(new for _, new in changed(was, text) if new) or text if was else text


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
