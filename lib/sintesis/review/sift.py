"""Dropping what memory or an earlier decision has settled, and sharing out a report's twelve places."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sintesis.language.topic import Topic
from sintesis.language.words import covers, one_line, stems, wording
from sintesis.records import Entry, name_of
from sintesis.review.candidates import Candidate, Discarded, Kind

PLACES = 12
_KEPT_FOR_C = 2
_LIKE_A_REJECTED_ONE = 0.5
_LIKE_AN_OPEN_ONE = 0.8  # stricter: a wrong match here would lose a candidate that nobody has decided


@dataclass(frozen=True)
class Settled:
    """`files` are the whole files of the memory folder, as entries."""

    entries: Sequence[Entry]
    files: Sequence[Entry]
    rejected: Sequence[Candidate]
    forgotten: Sequence[Topic]

    @cached_property
    def _places(self) -> set[tuple[str, str]]:
        return {entry.place for entry in (*self.entries, *self.files)}

    @cached_property
    def _by_wording(self) -> dict[tuple[str, ...], list[Entry]]:
        copies = defaultdict(list)
        for entry in self.entries:
            copies[wording(entry.text)].append(entry)
        return copies

    def with_twins(self, candidate: Candidate) -> Candidate:
        if not candidate.old:
            return candidate
        return candidate.with_twins(self._by_wording.get(wording(candidate.old.text), []))

    def objection(self, candidate: Candidate) -> str | None:
        if candidate.kind is Kind.PASSED_OVER:
            return None
        if candidate.kind is Kind.NEW:
            for entry in self.entries:
                if covers(entry.text, candidate.text):
                    return f"{name_of(entry.store)} already holds it"
        if any(entry.place not in self._places for entry in (*candidate.retired, *candidate.witnesses)):
            return "its entry has changed since the prompt was made"
        if any(topic.is_in(candidate.text) for topic in self.forgotten):
            return "it is about a topic that you chose to forget"
        if any(_was_refused(candidate, rejected) for rejected in self.rejected):
            return "you rejected it before, and haven't said it anew"
        return None

    def sift(self, candidates: Sequence[Candidate]) -> tuple[list[Candidate], list[Discarded]]:
        """B goes first, so that an A which repeats a replacement gives way to it."""
        kept: list[Candidate] = []
        whole_file: dict[str, list[Candidate]] = defaultdict(list)
        by_place: dict[tuple[str, str], list[Candidate]] = defaultdict(list)
        discarded = []
        for candidate in sorted(candidates, key=lambda candidate: candidate.old is None):
            candidate = self.with_twins(candidate)
            reason = self.objection(candidate)
            touched = [entry.place for entry in (*candidate.retired, *candidate.twins)]
            rivals = [*whole_file[candidate.store], *(other for place in touched for other in by_place[place])]
            rivals += [other for witness in candidate.witnesses for other in by_place[witness.place]]
            if not reason and any(map(candidate.repeats, rivals if candidate.old else kept)):
                reason = "it repeats another candidate"
            if reason:
                shown = candidate.text or (candidate.old.text if candidate.old else "")
                discarded.append(Discarded(candidate.category, one_line(shown, 200), reason, unsupported=False))
            else:
                kept.append(candidate)
                whole_file[candidate.store] += [candidate] * any(entry.is_file for entry in candidate.retired)
                for place in touched:
                    by_place[place].append(candidate)
        return kept, discarded


def _was_refused(candidate: Candidate, rejected: Candidate) -> bool:
    if (rejected.kind in (Kind.DEMOTION, Kind.MERGE)) and candidate.kind is not rejected.kind:
        return False  # wanting to keep an entry's place says nothing of whether it stays true
    if not candidate.resembles(rejected, _LIKE_A_REJECTED_ONE):
        return False
    anew = [evidence.quote for evidence in candidate.said if (evidence.time or 0) > rejected.as_of]
    if candidate.old:
        return not anew
    return not stems(" ".join(anew)) & stems(" ".join([candidate.text, *(said.quote for said in rejected.said)]))


def carry_over(fresh: Sequence[Candidate], undecided: Sequence[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
    """A fresh candidate takes over an undecided one that it resembles, so that one decision settles both."""
    left, renewed = list(undecided), []
    for candidate in fresh:
        earlier = next((other for other in left if candidate.repeats(other) and other.repeats(candidate)), None)
        earlier = earlier or next((other for other in left if _takes_over(candidate, other)), None)
        if earlier:
            left.remove(earlier)
        renewed.append(replace(candidate, number=earlier.number) if earlier else candidate)
    return renewed, left


def _takes_over(candidate: Candidate, earlier: Candidate) -> bool:
    return (bool(candidate.old) or not earlier.old) and candidate.resembles(earlier, _LIKE_AN_OPEN_ONE)


def share_places(
    fresh: Sequence[Candidate], carried: Sequence[Candidate], housekeeping: Sequence[Candidate]
) -> tuple[list[Candidate], list[Candidate]]:
    """Those that are shown, and those that wait. A C that gets no place is dropped."""
    ranked = [*(c for c in fresh if c.said), *carried, *(c for c in fresh if not c.said), *housekeeping]
    passed_over = [candidate for candidate in ranked if candidate.action == "none"]
    decisions = [candidate for candidate in ranked if candidate.action != "none"]
    room = PLACES - min(len(passed_over), _KEPT_FOR_C)
    shown = decisions[:room]
    return shown + passed_over[: PLACES - len(shown)], decisions[room:]
