"""What becomes of a candidate that was judged under a date that has not come: a fast clock, or a mistyped --as-of."""

import time
from dataclasses import replace
from datetime import UTC, datetime

from sintesis.errors import SintesisError
from sintesis.records import DAY
from sintesis.records.candidates import Candidate, Kind, Status
from sintesis.state.candidates import Candidates
from sintesis.text.expiry import ended_facts
from sintesis.translation import Phrase


def is_premature(candidate: Candidate, now: float) -> bool:
    """Whether its only proof is the passing of time that has not passed. The person's words hold on any date."""
    if candidate.as_of <= now + DAY or not candidate.old:
        return False
    if candidate.kind is Kind.EXPIRED:
        return not ended_facts(candidate.old.text, datetime.fromtimestamp(now, UTC).date(), candidate.old.written_by)
    return candidate.kind is Kind.SILENT


def lapse_premature(candidates: Candidates, as_of: float) -> None:
    """A rejection goes too, or it would bar the candidate when its date does come."""
    undecided, rejected = candidates.having(Status.OPEN, Status.WAITING), candidates.having(Status.REJECTED)
    candidates.lapse(candidate for candidate in undecided if is_premature(candidate, as_of))
    candidates.lapse(candidate for candidate in rejected if is_premature(candidate, max(as_of, time.time())))


def refuse_if_premature(candidate: Candidate, candidates: Candidates, now: float) -> None:
    """A date that the person gave with --as-of stands until a run under the right date has made it lapse."""
    if not is_premature(candidate, now):
        return
    if candidates.status(candidate) is Status.LAPSED or candidates.proposed_at(candidate) > now + DAY:
        judged = datetime.fromtimestamp(candidate.as_of, UTC).date()
        raise SintesisError(
            Phrase(
                "{id} was judged as of {judged}, which is still to come. Nothing was changed.",
                id=candidate.id,
                judged=judged,
            ),
            Phrase("Check the clock and --as-of. Then untick {id} or reject it, and ratify the rest.", id=candidate.id),
            reply=("no", candidate.id),
        )


def as_rejected_by(candidate: Candidate, now: float) -> Candidate:
    """Only words said after a rejection bring it back, and none are said after a date in the future."""
    if candidate.as_of <= now + DAY:
        return candidate
    return replace(candidate, as_of=max((evidence.time or 0 for evidence in candidate.said), default=0))
