"""What a memory folder, or a listed agent's notes, have held, as fingerprints. The ledger doesn't follow those."""

from collections.abc import Iterable
from pathlib import Path

from sqlite_utils import Database


class Sightings:
    def __init__(self, db: Database) -> None:
        self._db = db

    def until(self, run: int, folder: Path | str) -> set[str]:
        rows = self._db.execute("SELECT key FROM sightings WHERE folder = ? AND run <= ?", [str(folder), run])
        return {key for (key,) in rows}

    def keep(self, run: int, folder: Path | str, keys: Iterable[str]) -> None:
        rows = [(str(folder), key, run) for key in keys]
        with self._db.atomic():
            self._db.conn.executemany("INSERT OR REPLACE INTO sightings VALUES (?, ?, ?)", rows)
