"""The prints by which a secret is recognised again in a later run. The secrets themselves are not kept."""

from collections.abc import Iterable
from dataclasses import asdict

from sqlite_utils import Database

from sintesis.secrets.known import KnownSecrets, Print


class Prints:
    def __init__(self, db: Database) -> None:
        self._db = db

    def known(self, purge: str | None = None) -> KnownSecrets:
        """All of them, or those that one purge was about."""
        (key,) = self._db.execute("SELECT key FROM print_key").fetchone()
        query = "SELECT digest, bucket, lead, length FROM prints WHERE ?1 IS NULL OR purge = ?1"
        return KnownSecrets(key, (Print(*row) for row in self._db.execute(query, [purge])))

    def keep(self, prints: Iterable[Print], purge: str = "") -> None:
        query = "INSERT OR IGNORE INTO prints VALUES (:digest, :bucket, :lead, :length, :purge)"
        if rows := [asdict(each) | {"purge": purge} for each in prints]:
            with self._db.atomic():
                self._db.conn.executemany(query, rows)
