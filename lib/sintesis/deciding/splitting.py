"""Making a decision of its own of some of the places that a candidate would change."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from sintesis.deciding.sift import PLACES
from sintesis.records import StoreId
from sintesis.records.candidates import Addition, Candidate, Category, Copy, Kind


def split_by_refusal(
    candidates: Sequence[Candidate], is_refused: Callable[[StoreId, str], object], rejected: Sequence[Candidate]
) -> list[Candidate]:
    """Words that one store won't take must not hold up the correction of the others."""
    asked = {entry.place for candidate in candidates for entry in candidate.retired}
    declined = {copy.entry.place for candidate in rejected for copy in candidate.places}
    found = []
    for candidate in candidates:
        own = bool(is_refused(candidate.store, candidate.text))
        others = candidate.places[len(candidate.retired) :]
        apart = [copy for copy in others if copy.text and bool(is_refused(copy.entry.store, copy.text)) != own]
        added = [new for new in candidate.additions if bool(is_refused(new.store, new.text)) != own]
        found.append(_without(candidate, {copy.entry.place for copy in apart}, added))
        # One that is carried over has found its copies anew, and was split before.
        is_split = candidate.number is not None and any(copy.entry.place in asked | declined for copy in apart)
        found += [of_copies(candidate, apart)] if apart and not is_split else []
        found += [_of_addition(candidate, new) for new in added]
    return found


def within_places(candidates: Sequence[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
    """Those that a weekly report still has places for after a split, and those that wait. The last Cs go first."""
    placed = [c for c in candidates if c.category is not Category.DIARY]
    last_first = sorted(placed, key=lambda c: (c.action != "none", c.kind is Kind.DEMOTION))
    over = last_first[: max(len(placed) - PLACES, 0)]
    return [c for c in candidates if c not in over], [c for c in reversed(over) if c.action != "none"]


def of_copies(candidate: Candidate, copies: Sequence[Copy]) -> Candidate:
    """The same correction, on the same evidence, of these entries alone."""
    first, *rest = copies
    return replace(
        _alone(candidate.added_to(first.entry.store), first.text),
        old=first.entry,
        copies=rest,
        evidence=candidate.evidence,
    )


def _of_addition(candidate: Candidate, new: Addition) -> Candidate:
    category = Category.NEW if candidate.category is Category.STALE else candidate.category
    return replace(_alone(candidate.added_to(new.store, new.scope), new.text), category=category, kind=Kind.NEW)


def _alone(candidate: Candidate, text: str) -> Candidate:
    return replace(candidate, text=text, id="", number=None, outdated=[], dropped=[], mentions=[], links=[])


def _without(candidate: Candidate, places: Collection[object], added: Sequence[Addition]) -> Candidate:
    return replace(
        candidate,
        twins=[twin for twin in candidate.twins if twin.place not in places],
        copies=[copy for copy in candidate.copies if copy.entry.place not in places],
        additions=[new for new in candidate.additions if new not in added],
    )
