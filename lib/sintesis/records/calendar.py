"""The user's time zone, and times as they read there."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from sintesis.errors import UsageError


@dataclass(frozen=True)
class Calendar:
    zone: tzinfo

    def moment(self, time: float) -> datetime:
        return datetime.fromtimestamp(time, self.zone)

    def day(self, time: float) -> date:
        return self.moment(time).date()

    def minute(self, time: float) -> str:
        return f"{self.moment(time):%Y-%m-%d %H:%M}"

    def time_of(self, as_of: str | date | None, option: str = "--as-of") -> float | None:
        """A time with no zone is in this one. A bare date is its first instant."""
        if as_of is None:
            return None
        with suppress(ValueError):
            if 1971 <= (given := datetime.fromisoformat(str(as_of).strip())).year <= 9000:
                return given.replace(tzinfo=given.tzinfo or self.zone).timestamp()
        raise UsageError(
            f"Invalid value for {option}: {as_of!r} is not an ISO date or time, such as 2026-12-21 or 2026-12-21T07:00."
        )


def zone_named(name: str) -> tzinfo:
    """An empty or unknown name means the system's zone: its rules, not just today's offset."""
    for candidate in (name, os.environ.get("TZ", "").removeprefix(":")):
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(candidate)
    if "TZ" not in os.environ:
        with suppress(ValueError, OSError), Path("/etc/localtime").open("rb") as file:
            return ZoneInfo.from_file(file)
    from dateutil.tz import tzlocal  # Windows, or rules spelled out in TZ

    return tzlocal()
