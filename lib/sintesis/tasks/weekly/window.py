"""Which days a run reads of each source."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from sintesis.records import DAY, Window
from sintesis.records.calendar import Calendar
from sintesis.records.notices import Words
from sintesis.records.notices.weekly import Weekly
from sintesis.settings.schema import LONGEST_WINDOW_DAYS
from sintesis.state.cursors import Cursors
from sintesis.state.runs import Run, Stretch


@dataclass(frozen=True)
class Week:
    """A request for a weekly run: of what is unread, or `again` of the last window."""

    as_of: float | None = None
    again: bool = False


@dataclass(frozen=True)
class Period:
    as_of: float
    end: float
    stretches: dict[str, Stretch]
    warnings: list[Words]  # of days that no run will read

    @property
    def window(self) -> Window:
        return Window(min(stretch.start for stretch in self.stretches.values()), self.end)


def next_period(
    week: Week, sources: Sequence[str], runs: Sequence[Run], cursors: Cursors, days: int, calendar: Calendar
) -> Period:
    """`runs` are the earlier weekly ones, newest first."""
    now = time.time()
    end = now if week.as_of is None else week.as_of
    # A run that found nothing, such as a second one on the same day, is not the window that the user means.
    last = next((run for run in runs if run.messages_in_window), runs[0]) if week.again and runs else None
    if last and last.window and end > last.window.start:
        stretches = {source: last.stretches.get(source, Stretch(last.window.start)) for source in sources}
        return Period(week.as_of or last.as_of, week.as_of or last.window.end, stretches, [])
    stretches, earliest = {}, end - LONGEST_WINDOW_DAYS * DAY
    for source in sources:
        if not week.again and (cursor := cursors.of(source, now)):
            stretches[source] = Stretch(min(cursor.time, end), cursor.mark)
        else:  # what a first run would have read stays unconsumed if it fails
            attempted = [run.stretches[source].start for run in runs if source in run.stretches and not week.again]
            stretches[source] = Stretch(min([end - days * DAY, *attempted]))
    if (start := min(stretch.start for stretch in stretches.values())) >= earliest:
        return Period(end, end, stretches, [])
    stretches |= {source: Stretch(earliest) for source, stretch in stretches.items() if stretch.start < earliest}
    skipped = Weekly.DAYS_SKIPPED(start=calendar.day(start), end=calendar.day(earliest), days=LONGEST_WINDOW_DAYS)
    return Period(end, end, stretches, [skipped])
