"""Which days a run reads of each source."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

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
    last = _to_repeat(runs, now if week.as_of is None else max(now, end)) if week.again else None
    if last and last.window and end > last.window.start:
        stretches = {source: last.stretches.get(source, Stretch(last.window.start)) for source in sources}
        # Past any quiet runs since, so that the cursor takes this run's mark and no late message is read twice.
        quiet = [run.window.end for run in runs if run.window and run.id > last.id and run.status == "quiet"]
        until = min(max([last.window.end, *quiet]), now)
        return Period(week.as_of or min(last.as_of, now), week.as_of or until, stretches, [])
    stretches, earliest, week_ago = {}, end - LONGEST_WINDOW_DAYS * DAY, end - days * DAY
    known = {source: cursor for source in sources if (cursor := cursors.of(source, now))}
    for source in sources:
        if cursor := known.get(source):
            stretches[source] = Stretch(min(cursor.time, week_ago if week.again else end), cursor.mark)
        else:  # what a first run would have read stays unconsumed if it fails
            attempted = [run.stretches[source].start for run in runs if source in run.stretches and not week.again]
            # A newly listed agent is read for the days that the others are, since the report speaks of them all.
            stretches[source] = Stretch(min([week_ago, *attempted, *(each.time for each in known.values())]))
    if (start := min(stretch.start for stretch in stretches.values())) >= earliest:
        return Period(end, end, stretches, [])
    stretches = {source: replace(stretch, start=max(stretch.start, earliest)) for source, stretch in stretches.items()}
    skipped = Weekly.DAYS_SKIPPED(start=calendar.day(start), end=calendar.day(earliest), days=LONGEST_WINDOW_DAYS)
    return Period(end, end, stretches, [skipped])


def _to_repeat(runs: Sequence[Run], now: float) -> Run | None:
    """A run that found nothing, such as a second one on the same day, is not the window that the user means."""
    begun = [run for run in runs if run.window and run.window.start <= now and not run.is_misdated]
    return next((run for run in begun if run.messages_in_window), next(iter(begun), None))
