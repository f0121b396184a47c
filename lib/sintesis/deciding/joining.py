"""Making one decision of a model's several corrections of one fact."""

from collections.abc import Sequence
from dataclasses import replace

from sintesis.deciding.copies import fact_changes
from sintesis.records import MARK
from sintesis.records.candidates import Candidate
from sintesis.records.topics import is_hook, topic_of
from sintesis.text.words import stems, wording


def joined(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that change the same value in different entries, on the same words of the person, become one."""
    kept: list[Candidate] = []
    for candidate in candidates:
        position = next((n for n, first in enumerate(kept) if _is_same_change(first, candidate)), None)
        if position is None or not candidate.old:
            kept.append(candidate)
            continue
        first = kept[position]
        if _rank(candidate) > _rank(first):
            first, candidate = candidate, first
        warnings = list(dict.fromkeys([*first.warnings, *candidate.warnings]))
        copies = candidate.copies if _are_twins(first, candidate) else candidate.places
        is_personal = first.is_personal or candidate.is_personal
        kept[position] = replace(first, copies=[*first.copies, *copies], warnings=warnings, is_personal=is_personal)
    return kept


def _rank(candidate: Candidate) -> tuple[bool, bool]:
    """Only one that names what goes can lead the search for copies. A note says more than its hook."""
    return bool(_values(candidate)), not (candidate.old and is_hook(candidate.old))


def _are_twins(first: Candidate, second: Candidate) -> bool:
    if not (first.old and second.old) or first.store.is_note or second.store.is_note:
        return False
    return wording(first.old.text) == wording(second.old.text) and MARK not in second.old.text


def _is_same_change(first: Candidate, second: Candidate) -> bool:
    if not (first.old and second.old):
        return False
    # The person may have told each agent in turn.
    is_told_twice = first.is_personal and second.is_personal and first.owner != second.owner
    if not (first.shares_quote(second) or (is_told_twice and _values(first) == _values(second))):
        return False
    if any(copy.entry.place == second.old.place for copy in first.places):
        return False
    in_its_note = (copy.entry for copy in first.places if topic_of(copy.entry) == topic_of(second.old))
    if any(is_hook(entry) != is_hook(second.old) for entry in in_its_note):
        return True
    ours, theirs = _values(first), _values(second)
    if first.owner != second.owner and not (ours and theirs):  # a correction that only stands beside the old words
        one, other = (stems(c.text) - stems(c.old.text if c.old else "") for c in (first, second))
        return _is_alike((set(), one), (set(), other))
    return bool(theirs) and all(any(_is_alike(one, other) for one in ours) for other in theirs)


def _values(candidate: Candidate) -> list[tuple[set[str], set[str]]]:
    """For each changed fact, the stems that go and those that come."""
    return [(stems(old) - stems(new), stems(new) - stems(old)) for old, new in fact_changes(candidate)]


def _is_alike(first: tuple[set[str], set[str]], second: tuple[set[str], set[str]]) -> bool:
    """Two changes, each as the stems that go and those that come, share most of one or the other."""
    return any(
        one and other and 2 * len(one & other) > min(len(one), len(other))
        for one, other in zip(first, second, strict=True)
    )
