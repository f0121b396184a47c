"""One user's settings, state and stores, opened once for a command."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from functools import cached_property
from pathlib import Path

from sqlite_utils import Database

from sintesis.agents.hermes.config import load_config
from sintesis.agents.stores import Stores
from sintesis.lanes import open_lane
from sintesis.lanes.lane import Lane
from sintesis.locks import hold
from sintesis.places import Places
from sintesis.settings.schema import Settings
from sintesis.state.candidates import Candidates
from sintesis.state.database import open_database
from sintesis.state.journal import Journal
from sintesis.state.runs import Runs
from sintesis.writing.history import History
from sintesis.writing.writer import Writer


class Workspace:
    """Opening it finishes off any change that was interrupted. Without `create`, a home that is absent stays so."""

    def __init__(self, places: Places, settings: Settings, create: bool = False) -> None:
        self.places = places
        self.settings = settings
        self.hermes = load_config(places.hermes)
        self.stores = Stores(places, self.hermes)
        self._lanes: dict[str, Lane] = {}
        if create:
            places.make_home()
        is_stored = create or places.state.exists()
        self.db: Database = open_database(places.state if is_stored else None, settings.lock_seconds)
        self.runs = Runs(self.db, places.home)
        self.candidates = Candidates(self.db)
        self.journal = Journal(self.db)
        self.history = History(places.history)
        if self.journal.needs_recovery():
            with self.changing():
                pass

    def __enter__(self) -> "Workspace":
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    @contextmanager
    def changing(self) -> Iterator[Writer]:
        """Keep our other processes away from memory and from decisions. Never hold it while waiting for a person."""
        with hold(self.places.change_lock, self.settings.lock_seconds):
            writer = Writer(self.stores, self.journal, self.history, self.settings.lock_seconds)
            writer.recover()
            yield writer

    def observe(self) -> None:
        """Record what others have changed in memory since we last looked."""
        with self.changing() as writer:
            writer.observe()

    def lane(self, name: str) -> Lane:
        if name not in self._lanes:
            self._lanes[name] = open_lane(name, self.settings, self.places.home, self.hermes.env)
        return self._lanes[name]

    @cached_property
    def reports_dir(self) -> Path:
        return self.settings.reports_dir or self.places.home / "reports"

    def moment(self, time: float) -> datetime:
        return datetime.fromtimestamp(time, self.hermes.zone)

    def day(self, time: float) -> date:
        return self.moment(time).date()
