"""Whether a date can be worked out from what someone wrote on a known day: "yesterday", "on Friday", "the 20th"."""

import re
from collections.abc import Iterator
from datetime import date

from sintesis.text.amounts import find_amounts
from sintesis.text.dates import MONTHS, Mention, find_dates
from sintesis.text.languages import cue, numbered
from sintesis.text.words import is_unspaced, words

WEEKDAYS = numbered("weekdays")
_DAYS_AWAY, _UNITS = numbered("days_away"), numbered("days_in")
_SHORT_DATE = re.compile(r"(?<![\d/])(\d\d?)[/.月-](\d\d?)(?!\d)")
_ONE_STEP = cue("one_step")
_WEEK, _MONTH, _YEAR = 7, 30, 365
_SLACK = {1: 0, _WEEK: 6, _MONTH: 31, _YEAR: 0}


class Days:
    """The dates that a text may mean. `said_on` is None where the text has no known day."""

    def __init__(self, text: str, said_on: date | None) -> None:
        self._said_on = said_on
        self._mentions = find_dates(text)
        self._pairs = [{int(first), int(second)} for first, second in _SHORT_DATE.findall(text)]
        self._numbers = {v for amount in find_amounts(text) for v in amount.values if isinstance(v, int | float)}
        self._steps = self._numbers | ({1} if _ONE_STEP.search(text) else set())
        known = set(words(text))
        self._months, self._weekdays, self._away, self._units = (
            {number for name, number in table.items() if name in known or (is_unspaced(name) and name in text)}
            for table in (MONTHS, WEEKDAYS, _DAYS_AWAY, _UNITS)
        )

    def gives(self, wanted: Mention) -> bool:
        if any(_agree(wanted, mention) for mention in self._mentions):
            return True
        is_undated = wanted.year is None or not any(mention.year for mention in self._mentions)
        is_named = wanted.month in self._months and (wanted.day is None or wanted.day in self._numbers)
        if {wanted.day, wanted.month} in self._pairs or is_named:
            return is_undated or wanted.year in self._numbers
        return self._said_on is not None and any(self._reaches(day, self._said_on) for day in self._days_of(wanted))

    def gives_year(self, year: float) -> bool:
        """As a year itself, or so many years from the day, as an age gives a year of birth."""
        if self._said_on is None:
            return False
        away = abs(year - self._said_on.year)
        is_near = away == 1 and bool(self._months or self._units)
        return year > 1900 and (away == 0 or is_near or not self._numbers.isdisjoint((away, away - 1)))

    def gives_weekday(self, weekday: int) -> bool:
        today = self._said_on.weekday() if self._said_on else None
        return weekday in self._weekdays or (today is not None and any((today + n) % 7 == weekday for n in self._away))

    def gives_month(self, month: int) -> bool:
        return self.gives(Mention(0, 0, None, month, None))

    def _days_of(self, wanted: Mention) -> Iterator[date]:
        this_year = (self._said_on or date.min).year
        for year in [wanted.year] if wanted.year else range(this_year - 1, this_year + 2):
            for day in [wanted.day] if wanted.day else range(1, 32):
                try:
                    yield date(year, wanted.month, day)
                except ValueError:
                    continue

    def _reaches(self, day: date, said_on: date) -> bool:
        away = (day - said_on).days
        return (
            away == 0
            or away in self._away
            or (abs(away) < 2 * _WEEK and day.weekday() in self._weekdays)
            or (abs(away) <= _MONTH and day.day in self._numbers and not self._mentions)
            or any(abs(abs(away) - step * unit) <= _SLACK[unit] for unit in self._units for step in self._steps)
        )


def _agree(wanted: Mention, given: Mention) -> bool:
    same_year = None in (wanted.year, given.year) or wanted.year == given.year
    return same_year and wanted.month == given.month and wanted.day in (None, given.day)
