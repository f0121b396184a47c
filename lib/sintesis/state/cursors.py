"""How far each source has been read."""

from dataclasses import dataclass

from sqlite_utils import Database

from sintesis.records import DAY
from sintesis.state.runs import Run


@dataclass(frozen=True)
class Cursor:
    time: float
    mark: str  # means something to its source alone


class Cursors:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, source: str | None, now: float) -> Cursor | None:
        """Where the last finished run ended, for a source or for any. A clock days ahead of this one doesn't count."""
        query = "SELECT time, mark FROM cursors WHERE source = coalesce(?, source) AND time <= ? ORDER BY run DESC"
        return next((Cursor(*row) for row in self._db.execute(f"{query} LIMIT 1", [source, now + DAY])), None)

    def has_read(self, source: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM cursors WHERE source = ? LIMIT 1", [source]).fetchone())

    def advance(self, run: Run, now: float) -> None:
        """Never back, and never past the real clock."""
        for source, stretch in run.stretches.items():
            earlier = self.of(source, now)
            # A window wholly in the future has read nothing yet, and a date in the future is no reason to skip days.
            skips = earlier and stretch.start > earlier.time and run.as_of > run.started + DAY
            if run.window and stretch.start <= run.started and not skips:
                reached = Cursor(min(run.window.end, run.started), stretch.mark_after)
                cursor = earlier if earlier and earlier.time > reached.time else reached
                self._db.table("cursors").upsert({"run": run.id, "source": source, **vars(cursor)})

    def withdraw(self, run: Run) -> None:
        """Its days are unread again."""
        self._db.table("cursors").delete_where("run = ?", [run.id])
