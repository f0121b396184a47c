"""Dropping what memory or an earlier decision has settled, and sharing out a report's twelve places."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

from sintesis.deciding.copies import Copies
from sintesis.deciding.joining import joined
from sintesis.digest.shares import in_turns
from sintesis.records import Entry, Scope, StoreId
from sintesis.records.candidates import Addition, Candidate, Discarded, Kind
from sintesis.records.notices import Notice
from sintesis.records.notices.refusal import Refusal
from sintesis.text.bare import bare
from sintesis.text.facts import changed
from sintesis.text.topic import Topic
from sintesis.text.words import covers, fold, one_line, overlap, stems, wording

PLACES = 12
_KEPT_FOR_C = 2
_LIKE_A_REJECTED_ONE = 0.5
_LIKE_AN_OPEN_ONE = 0.8  # stricter: a wrong match here would lose a candidate that nobody has decided
_LIKE_IT_ON_THE_SAME_QUOTE = 0.5


@dataclass(frozen=True)
class Settled:
    """What memory holds and what the person has refused, which a candidate is checked against."""

    entries: Sequence[Entry]
    files: Sequence[Entry]  # the whole files of the memory folder
    rejected: Sequence[Candidate]
    forgotten: Sequence[Topic]
    descriptions: Sequence[Entry] = ()  # of the notes, from their front matter
    profiles: Collection[StoreId] = ()  # the notes that are about the person

    @cached_property
    def _places(self) -> dict[tuple[StoreId, str], Entry]:
        return {entry.place: entry for entry in (*self.entries, *self.files, *self.descriptions)}

    def entry_at(self, place: tuple[StoreId, str]) -> Entry | None:
        return self._places.get(place)

    @cached_property
    def _by_wording(self) -> dict[tuple[str, ...], list[Entry]]:
        copies = defaultdict(list)
        for entry in self.entries:
            copies[wording(entry.text)].append(entry)
        return copies

    @cached_property
    def _copies(self) -> Copies:
        return Copies([*self.entries, *self.descriptions], self.profiles)

    @cached_property
    def _pinned(self) -> set[object]:
        """The place of each pinned entry, and its store."""
        return {name for entry in self.entries if entry.is_pinned for name in (entry.place, entry.store)}

    def with_copies(self, candidate: Candidate) -> Candidate:
        """With every other place in memory that holds its stale fact."""
        if candidate.additions:
            lacking = [new for new in candidate.additions if not self._holder(new.text, [new.owner])]
            candidate = replace(candidate, additions=lacking)
        if not candidate.old:
            return candidate
        copies = [copy for copy in candidate.copies if copy.entry.place in self._places]
        twins = [e for e in self._by_wording.get(wording(candidate.old.text), []) if all(e != c.entry for c in copies)]
        found = self._copies.of(replace(candidate.with_twins(twins), copies=copies))
        spared = self._pinned if candidate.is_housekeeping else set()
        return replace(
            found,
            twins=[twin for twin in found.twins if twin.place not in spared],
            copies=[copy for copy in found.copies if copy.entry.place not in spared],
        )

    def obsolete(self, candidate: Candidate) -> Notice | None:
        """Why it no longer applies to memory as it is, if it doesn't."""
        if candidate.kind is Kind.NEW:
            told = [e.said_to for e in candidate.said if e.said_to.agent is candidate.owner.agent]
            if not candidate.additions and (entry := self._holder(candidate.text, [candidate.owner, *told])):
                return Refusal.HELD(store=entry.where)
        if any(entry.place not in self._places for entry in (*candidate.retired, *candidate.witnesses)):
            return Refusal.ENTRY_CHANGED()
        if candidate.is_housekeeping and any(
            (e.store if e.is_file else e.place) in self._pinned for e in candidate.retired
        ):
            return Refusal.PINNED()
        if any(topic.is_in(candidate.text) for topic in self.forgotten):
            return Refusal.FORGOTTEN()
        return None

    def _holder(self, text: str, scopes: Sequence[Scope]) -> Entry | None:
        """That one agent knows a fact is of no use to another."""
        seen = (entry for entry in self.entries if any(scope.sees(entry.owner) for scope in scopes))
        return next((entry for entry in seen if covers(bare(entry.text) if entry.scope else entry.text, text)), None)

    def sift(
        self, candidates: Sequence[Candidate], earlier: Sequence[Candidate] = ()
    ) -> tuple[list[Candidate], list[Discarded]]:
        """Those that are kept, and the others. Of two that say the same, one in `earlier` wins, and then a B."""
        kept: list[Candidate] = []
        discarded, taken = [], _Taken(earlier)
        for candidate in map(self.with_copies, sorted(joined(candidates), key=lambda candidate: candidate.old is None)):
            if reason := self.obsolete(candidate) or self._refusal(candidate) or taken.clash(candidate):
                shown = candidate.text or (candidate.old.text if candidate.old else "")
                discarded.append(Discarded(candidate.category, one_line(shown, 200), reason, unsupported=False))
            elif (
                position := next(
                    (
                        n
                        for n, c in enumerate(kept if candidate.kind is Kind.NEW else ())
                        if _tells_another(candidate, c)
                    ),
                    None,
                )
            ) is not None:
                first, new = kept[position], Addition(candidate.store, candidate.text, candidate.scope)
                if not any(map(candidate.owner.sees, first.reached)):
                    evidence = list(dict.fromkeys([*first.evidence, *candidate.evidence]))
                    kept[position] = replace(first, additions=[*first.additions, new], evidence=evidence)
            else:
                kept.append(candidate)
                taken.add(candidate)
        return kept, discarded

    def _refusal(self, candidate: Candidate) -> Notice | None:
        is_refused = any(_was_refused(candidate, rejected) for rejected in self.rejected)
        return Refusal.REJECTED() if is_refused else None


class _Taken:
    """Candidates by what they change, so that thousands can be checked against each other."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._all: list[Candidate] = []
        self._by_place: dict[tuple[StoreId, str], list[Candidate]] = defaultdict(list)
        self._by_file: dict[str, list[Candidate]] = defaultdict(list)
        for candidate in candidates:
            self.add(candidate)

    def add(self, candidate: Candidate) -> None:
        self._all.append(candidate)
        for entry in (copy.entry for copy in candidate.places):
            self._by_place[entry.place].append(candidate)
            if entry.is_file:
                self._by_file[entry.store].append(candidate)

    def clash(self, candidate: Candidate) -> Notice | None:
        rivals = self._all
        if candidate.old:
            touched = [copy.entry for copy in candidate.places]
            rivals = self._by_file[candidate.store] + [c for entry in touched for c in self._by_place[entry.place]]
        if any(map(candidate.repeats, rivals)):
            return Refusal.REPEATS()
        # Otherwise entries that each speak against the next could all go.
        if not candidate.said and any(self._by_place[witness.place] for witness in candidate.witnesses):
            return Refusal.WITNESS_GOES()
        return None


def _tells_another(new: Candidate, first: Candidate) -> bool:
    """Whether a new entry holds the fact that the other gives to another agent, so that they are one decision."""
    if new.owner == first.owner or first.kind not in (Kind.NEW, Kind.CONTRADICTED):
        return False
    if not first.old:
        return covers(first.text, new.text) and (new.is_personal or new.owner.project == first.owner.project)
    news = stems(first.text) - stems(first.old.text)
    return bool(news) and new.shares_quote(first) and news <= stems(new.text)


def _was_refused(candidate: Candidate, rejected: Candidate) -> bool:
    if candidate.kind is not rejected.kind and (
        rejected.kind in (Kind.DEMOTION, Kind.MERGE) or (candidate.said and not rejected.said)
    ):
        return False  # "keep it" says nothing of whether it stays true
    anew = [evidence.quote for evidence in candidate.said if (evidence.time or 0) > rejected.as_of]
    if candidate.old and rejected.old:
        return (candidate.repeats(rejected) or _is_same_edit(candidate, rejected)) and not anew
    if not (candidate.text and rejected.text):
        return False
    if candidate.owner != rejected.owner and not candidate.shares_quote(rejected):
        return False
    is_alike = candidate.shares_quote(rejected) or overlap(candidate.text, rejected.text) >= _LIKE_A_REJECTED_ONE
    if not (is_alike or candidate.repeats(rejected)):
        return False
    return not stems(" ".join(anew)) & stems(" ".join([candidate.text, *(said.quote for said in rejected.said)]))


def _is_same_edit(first: Candidate, second: Candidate) -> bool:
    """Its entry has another fingerprint once any other fact of it has changed."""
    if not (first.old and second.old and first.text and second.text and first.store == second.store):
        return False
    return first.kind is second.kind and changed(first.old.text, first.text) == changed(second.old.text, second.text)


def carry_over(
    fresh: Sequence[Candidate], undecided: Sequence[Candidate]
) -> tuple[list[Candidate], list[Candidate], list[Candidate]]:
    """The fresh ones, the undecided ones that come back, and those that a fresh one has superseded.

    The same proposal made again keeps its stored row, so that a tick or an edit in either report counts.
    """
    left = {(c.store, c.old and c.old.key, fold(c.text)): c for c in undecided}
    renewed = []
    for candidate in fresh:
        earlier = left.pop((candidate.store, candidate.old and candidate.old.key, fold(candidate.text)), None)
        renewed.append(replace(candidate, number=earlier.number) if earlier else candidate)
    news = [candidate for candidate in renewed if candidate.number is None]
    superseded = [earlier for earlier in left.values() if any(_supersedes(candidate, earlier) for candidate in news)]
    return renewed, [earlier for earlier in left.values() if earlier not in superseded], superseded


def _supersedes(candidate: Candidate, earlier: Candidate) -> bool:
    if earlier.old:
        return bool(candidate.old) and candidate.repeats(earlier)
    if not any(map(earlier.owner.sees, candidate.reached)):
        return False
    least = _LIKE_IT_ON_THE_SAME_QUOTE if candidate.shares_quote(earlier) else _LIKE_AN_OPEN_ONE
    return earlier.repeats(candidate) or overlap(candidate.text, earlier.text) >= least


def share_places(
    fresh: Sequence[Candidate], carried: Sequence[Candidate], housekeeping: Sequence[Candidate]
) -> tuple[list[Candidate], list[Candidate]]:
    """Those that are shown, and those that wait. A C that gets no place is dropped."""
    said = _agents_in_turns([candidate for candidate in fresh if candidate.said])
    unsaid = (c for c in (*fresh, *housekeeping, *carried) if not c.said)
    found = _agents_in_turns(sorted(unsaid, key=lambda c: c.kind is not Kind.EXPIRED))
    earlier = _agents_in_turns([candidate for candidate in carried if candidate.said])
    # What code found and what was carried over take turns, so that neither starves the other.
    ranked = said + [c for turn in zip_longest(found, earlier) for c in turn if c]
    passed_over = [candidate for candidate in ranked if candidate.action == "none"]
    decisions = [candidate for candidate in ranked if candidate.action != "none"]
    room = PLACES - min(len(passed_over), _KEPT_FOR_C)
    shown = decisions[:room]
    return shown + passed_over[: PLACES - len(shown)], decisions[room:]


def _agents_in_turns(candidates: Sequence[Candidate]) -> list[Candidate]:
    """A C takes no turn, since it has places of its own."""
    return in_turns(candidates, lambda c: (c.said[0].origin if c.said else c.owner.agent, c.action == "none"))
