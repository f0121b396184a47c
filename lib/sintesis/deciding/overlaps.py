"""One change that two reports ask for, as an audit and a weekly run may."""

from collections.abc import Sequence

from sintesis.records import DAY
from sintesis.records.candidates import CARRIED_OVER, Candidate, Category, Copy
from sintesis.text.rewording import still_to_make

_CORRECTING = (Category.STALE, Category.AUDIT)
_FRESH_IN_MIND = 6 * DAY


def is_made_by(candidate: Candidate, made: Sequence[Copy]) -> bool:
    """Whether those changes leave nothing of a correction to do."""
    if candidate.category not in _CORRECTING or not candidate.places or candidate.additions:
        return False
    return all(any(_makes(other, own) for other in made) for own in candidate.places)


def _makes(other: Copy, own: Copy) -> bool:
    if other.entry.place != own.entry.place or not (own.text and other.text):
        return other.entry.place == own.entry.place and own.text == other.text
    return still_to_make(own.entry.text, own.text, other.text) == own.entry.text


def is_asked_elsewhere(candidate: Candidate, undecided: Sequence[Candidate], as_of: float) -> bool:
    """Whether a report of the other kind has it open. What an older audit asks, a week may bring to mind again."""
    if candidate.number is not None:
        return False
    if candidate.category in CARRIED_OVER:
        others = [c for c in undecided if c.category is Category.AUDIT and as_of - c.as_of < _FRESH_IN_MIND]
    else:
        others = [c for c in undecided if c.category is Category.STALE]
    return is_made_by(candidate, [copy for other in others for copy in other.places])
