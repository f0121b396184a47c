"""Telling a plan whose day has gone by from a record of what happened."""

import re
from collections.abc import Sequence
from datetime import date

from sintesis.text.dates import Mention, find_dates
from sintesis.text.languages import any_of, cue

_HAPPENED = cue("past"), cue("done"), cue("recurring"), cue("postponed")
_PREPARING = re.compile(rf"{any_of('states')} {any_of('set_for')} [^,]* {any_of('on_date')} $", re.IGNORECASE)
_SET_FOR = re.compile(rf"\b{any_of('set_for')} $", re.IGNORECASE)


def are_past_plans(facts: Sequence[str], today: date, written: date | None) -> bool:
    """Whether they have dates, and each was still to come when it was written and has now passed."""
    dated = [(fact, mention) for fact in facts for mention in find_dates(fact)]
    return bool(dated) and all(_is_past_plan(fact, mention, today, written) for fact, mention in dated)


def _is_past_plan(fact: str, mention: Mention, today: date, written: date | None) -> bool:
    day, before = mention.last_day(), fact[: mention.start]
    if not day or day >= today or not mention.day or any(sign.search(fact) for sign in _HAPPENED):
        return False
    if written and written < day:
        return True
    # "Booked for 14 Jan", or "Training for the marathon on 19 Apr".
    return bool(_SET_FOR.search(before) or _PREPARING.match(before))
