"""Our database, table by table."""

from pathlib import Path

from sintesis.state.candidates import Candidates
from sintesis.state.cursors import Cursors
from sintesis.state.database import open_database
from sintesis.state.journal import Journal
from sintesis.state.prints import Prints
from sintesis.state.runs import Runs
from sintesis.state.samples import Samples
from sintesis.state.sightings import Sightings


class State:
    def __init__(self, path: Path | None, home: Path, lock_seconds: float, may_upgrade: bool = True) -> None:
        self.db = open_database(path, lock_seconds, may_upgrade)
        self.runs = Runs(self.db, home)
        self.cursors = Cursors(self.db)
        self.candidates = Candidates(self.db)
        self.journal = Journal(self.db)
        self.prints = Prints(self.db)
        self.sightings = Sightings(self.db)
        self.samples = Samples(self.db)
