"""How full memory was, and what was decided, in each of the last weeks of which anything is known."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from sintesis.agents.stores import Stores
from sintesis.records import DAY, Space, StoreId
from sintesis.records.calendar import Calendar
from sintesis.records.candidates import APPLIED, Category, Status
from sintesis.records.changes import Rewrite
from sintesis.records.report import week_name
from sintesis.state.past import Past

WEEKS = 6
_Sizes = dict[StoreId, Space | int]  # a number is that of the change which holds the file's content


@dataclass(frozen=True)
class Week:
    """`space` is as it was last seen in that week. A decision counts in the week that first proposed its candidate."""

    week: str
    space: dict[StoreId, Space]
    accepted: int
    rejected: int

    @property
    def monday(self) -> date:
        return date.fromisoformat(f"{self.week}-1")

    @property
    def fullness(self) -> float | None:
        """That of the fullest file, since it is the one that runs out of room. None if no size is known."""
        return max((room.share for room in self.space.values()), default=None)


def last_weeks(
    past: Past,
    tallies: Mapping[int, Counter[tuple[str, str]]],
    stores: Stores,
    now: Mapping[StoreId, Space],
    calendar: Calendar,
) -> list[Week]:
    def week_of(moment: float) -> str:
        return week_name(calendar.day(moment))

    looks, decided = past.looks(), Counter[tuple[str, bool]]()
    for look in looks:
        for (category, status), number in tallies.get(look.run, {}).items():
            if category != Category.DIARY and status in (*APPLIED, Status.REJECTED):
                decided[week_of(look.as_of), status in APPLIED] += number
    # A run is dated as its report is, which --as-of may set. What the clock has not reached is left out.
    today = time.time()
    events: list[tuple[float, str, _Sizes]] = [(look.started, week_of(look.as_of), {**look.space}) for look in looks]
    events += [(at, week_of(at), dict.fromkeys(files, change)) for change, at, files in past.rewritten()]
    seen: dict[str, tuple[_Sizes, dict[StoreId, Space]]] = {}
    latest: _Sizes = {}
    limits: dict[StoreId, Space] = {}
    for _, week, sizes in sorted(events, key=lambda event: event[0]):
        if week not in seen:  # others' changes to notes are not followed, so their sizes don't carry over
            latest = {store: size for store, size in latest.items() if not store.is_note}
        latest = latest | sizes
        limits = limits | {store: size for store, size in sizes.items() if isinstance(size, Space)}
        seen[week] = latest, limits
    seen[week_of(today)] = {**now}, {}

    def measured(store: StoreId, size: Space | int, then: Space | None) -> Space | None:
        if isinstance(size, Space):
            return size
        room = stores[store].space(Rewrite(store, None, past.content(size, store))) if store in now else None
        return replace(room, limit=then.limit) if room and then else room

    weeks = []
    for week in sorted(week for week in seen if week <= week_of(today + DAY))[-WEEKS:]:
        sizes, limits = seen[week]
        space = {store: room for store, size in sizes.items() if (room := measured(store, size, limits.get(store)))}
        weeks.append(Week(week, space, decided[week, True], decided[week, False]))
    return weeks
