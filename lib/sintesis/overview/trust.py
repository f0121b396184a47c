"""How much of memory rests on the person's own words.

It is counted by the fact: correcting one fact of an entry says nothing of the others, and neither does a quote that
speaks of one. A fact stays confirmed while it stands unchanged, whatever happens to its neighbours.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sintesis.records import Entry, Fate, fingerprint
from sintesis.records.candidates import Candidate, Kind, Status
from sintesis.records.notices import Notice
from sintesis.state.past import Past, PastStep
from sintesis.text.facts import changed, facts, parts, standalone
from sintesis.text.gist import gist
from sintesis.text.words import fold, words

_STALE = (Kind.CONTRADICTED, Kind.EXPIRED, Kind.CONFLICT)
_UNDECIDED = (Status.OPEN, Status.WAITING, Status.AGED)
_BRINGING_BACK = ("undo", "restore", "recovery")
_DOUBTS = ("support.", "doubt.")  # the codes of Check lines that question whether the words support the text

Place = tuple[str, str]


@dataclass(frozen=True)
class Trust:
    """Each entry of the agents' memory is counted once."""

    confirmed: int = 0
    partly_confirmed: int = 0
    unchecked: int = 0
    stale: int = 0  # a candidate says so, and has not been decided

    @property
    def entries(self) -> int:
        return self.confirmed + self.partly_confirmed + self.unchecked + self.stale


def trust_in(entries: Sequence[Entry], past: Past) -> Trust:
    grounds = _Grounds(entries, past)
    return Trust(**Counter(map(grounds.standing_of, entries)))


class _Grounds:
    def __init__(self, entries: Sequence[Entry], past: Past) -> None:
        self._verdicts = past.verdicts()
        self._facts = cache(_facts)
        self._came: dict[Place, list[PastStep]] = defaultdict(list)
        self._retired: dict[Place, PastStep] = {}
        standing: dict[Place, None] = {}
        for step in past.steps():
            if step.old:
                standing.pop(place := (step.store, fingerprint(step.old)), None)
                if step.kind != "outside" and step.fate != Fate.DEMOTED:
                    self._retired[place] = step
            if step.new:
                standing[place := (step.store, fingerprint(step.new))] = None
                self._came[place].append(step)
                if step.kind != "outside":
                    self._retired.pop(place, None)
        # Wordings that are no entry now: someone has reworded them unseen, or a note gave the text a form of its own.
        self._reshaped: dict[str, list[Place]] = defaultdict(list)
        present = {entry.place for entry in entries}
        for place in (place for place in standing if place not in present):
            self._reshaped[place[0]].append(place)
        self._known_in = cache(lambda store: {f for place in self._reshaped[store] for f in self._confirmed(place)})
        self._doubted = {(_quote(c), "" if c.old else c.text) for c in past.accepted_with_warnings() if _is_doubted(c)}
        self._stale: dict[Place, list[tuple[str, str]]] = defaultdict(list)
        for candidate in past.candidates(_STALE, _UNDECIDED):
            for copy in candidate.places:
                self._stale[copy.entry.place].append((copy.entry.text, copy.text))

    def standing_of(self, entry: Entry) -> str:
        """The field of `Trust` that counts it."""
        if self._is_stale(entry):
            return "stale"
        text = self._came[entry.place][-1].new or "" if entry.place in self._came else entry.text
        known = self._confirmed(entry.place, text)
        if not (entry.place in self._came or entry.place in self._retired or self._was_overturned(entry.place)):
            known = known | self._known_in(entry.store)
        if not known or known.isdisjoint(self._facts(text)):
            return "unchecked"
        return "confirmed" if known >= self._facts(text) else "partly_confirmed"

    def _is_stale(self, entry: Entry) -> bool:
        """A candidate still applies after another has changed a different fact of its entry."""
        earlier = ((step.store, fingerprint(step.old)) for step in self._rewordings(entry.place) if step.old)
        return entry.place in self._stale or any(
            was and was in entry.text
            for place in earlier
            for old, new in self._stale.get(place, ())
            for was, _ in changed(old, new)
        )

    def _rewordings(self, place: Place) -> list[PastStep]:
        """The steps that led to this wording, oldest first. One that only brought a wording back is passed over."""
        found: list[PastStep] = []
        while earlier := [
            step
            for step in self._came.get(place, ())
            if step.kind not in _BRINGING_BACK and step not in found and (not found or step.change <= found[-1].change)
        ]:
            found.append(step := earlier[-1])
            if not step.old:
                break
            place = step.store, fingerprint(step.old)
        return found[::-1]

    def _confirmed(self, place: Place, text: str = "") -> frozenset[str]:
        """The confirmed facts of a wording. What the person retired, and someone wrote again, starts from nothing."""
        steps = [] if place in self._retired else self._rewordings(place)
        if not steps:
            return self._audited(place, text, frozenset())
        known: frozenset[str] = frozenset()
        if first := steps[0].old:
            known = self._audited((place[0], fingerprint(first)), first, known)
        for step in steps:
            new = step.new or ""
            # Finding facts is slow, and an agent may have reworded the entry every week for years.
            if known and (step.kind != "outside" or step is steps[-1]):
                known &= self._facts(new)
            if self._rests_on_their_words(step):
                before = set(words(fold(step.old or "")))
                known |= {fact for fact in self._facts(new) if not before.issuperset(words(fact))}
            known = self._audited((step.store, fingerprint(new)), new, known, since=step.at)
        return known

    def _rests_on_their_words(self, step: PastStep) -> bool:
        if step.kind != "ratify":
            return step.kind in ("add", "edit")
        return bool(step.quote) and self._doubted.isdisjoint({(step.quote, ""), (step.quote, step.new)})

    def _audited(self, place: Place, text: str, known: frozenset[str], since: float = 0) -> frozenset[str]:
        """What is confirmed once the audits of this wording are counted in."""
        since = max(since, self._retired[place].at if place in self._retired else 0)
        for verdict in (verdict for verdict in self._verdicts.get(place, ()) if verdict.at >= since):
            if verdict.name == "overturned":
                known = frozenset()
            elif len(held := self._facts(text)) == 1:
                known = held
            elif not known >= held:
                known |= _spoken_of(held, verdict.evidence.exchange)
        return known

    def _was_overturned(self, place: Place) -> bool:
        return any(verdict.name == "overturned" for verdict in self._verdicts.get(place, ()))


def _facts(text: str) -> frozenset[str]:
    """Down to an item of a list or an aside, since words that are added beside a claim don't confirm it."""
    spans = [part for fact in facts(text) for part in parts(text, fact) if words(part.of(text))]
    return frozenset(fold(standalone(text, span)).rstrip(".") for span in spans) or frozenset([fold(text)])


def _spoken_of(held: frozenset[str], said: str) -> set[str]:
    """The facts of which the words hold half of what sets each apart from the others."""
    gists, typed = {fact: gist(fact) for fact in held}, gist(said)
    shared = Counter(root for each in gists.values() for root in each)
    own = {fact: {root for root in each if shared[root] == 1} for fact, each in gists.items()}
    return {fact for fact, roots in own.items() if roots and 2 * len(roots & typed) >= len(roots)}


def _quote(candidate: Candidate) -> str:
    return next((edit.quote for edit in candidate.edits(candidate.text)), "")


def _is_doubted(candidate: Candidate) -> bool:
    """The first format stored its warnings as plain text, so any of those counts."""
    return any(not isinstance(each, Notice) or each.code.startswith(_DOUBTS) for each in candidate.warnings)
