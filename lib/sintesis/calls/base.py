"""What every call has in common: finding the homes, reading the settings and explaining a failure."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from sintesis.errors import SintesisError
from sintesis.places import Places

if TYPE_CHECKING:
    from sintesis.records.calendar import Calendar
    from sintesis.services import Services
    from sintesis.settings.schema import Settings

T = TypeVar("T")


class Calls:
    calendar: Calendar  # the user's time zone, as of the last call

    def __init__(self, hermes_home: str | Path | None = None, home: str | Path | None = None, **settings: Any) -> None:
        self._homes = hermes_home, home
        self._settings = settings

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        return

    @cached_property
    def places(self) -> Places:
        return Places.find(*self._homes)

    def _loaded(self, **settings: Any) -> Settings:
        from sintesis.settings.load import load_settings

        return load_settings(self.places.config, self._settings, settings)

    def _call(
        self,
        work: Callable[[Services], T],
        create: bool = False,
        needs_agent: bool = True,
        reads: bool = False,
        looks: bool = False,
        **settings: Any,
    ) -> T:
        """A mistyped home is an error, and is never made. A memory folder is enough unless it `reads` messages.

        Work that only `looks` leaves an earlier version's database as it is.
        """
        from sintesis.services import Services

        def opened() -> T:
            chosen = self._loaded(**settings)
            if reads or (needs_agent and not (chosen.memory_dir or self.places.state.exists())):
                self.places.require_agent(bool(chosen.agents), chosen.hermes.enabled)
            services = Services(self.places, chosen, create, looks)
            self.calendar = services.calendar
            return services.carry_out(work)

        return explained(opened, self.places)


def explained(work: Callable[[], T], places: Places | None) -> T:
    import errno
    import sqlite3

    try:
        return work()
    except OSError as error:
        if not error.filename and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS):
            problem = f"The operating system reported an error: {error.strerror or error}."
            raise SintesisError(problem, "Run it again. If that doesn't help, run `sintesis doctor`.") from error
        problem = f"Can't {f'use {error.filename}' if error.filename else 'write'}: {error.strerror or error}."
        raise SintesisError(problem, "Check the path, its permissions and the free disk space.") from error
    except sqlite3.Error as error:
        from sintesis.state.database import database_fault

        raise database_fault(places.state if places else None, error) from error
