"""Candidates and their decisions. One that is carried over is one row, listed in several reports."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlite_utils import Database

from sintesis.records.candidates import Candidate, Status
from sintesis.state.stored import from_json, to_json


class Candidates:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._table = db.table("candidates")

    def save(self, run: int, candidate: Candidate, status: Status) -> Candidate:
        """Store a candidate. If it has an id, also list it in this run's report."""
        row = {"status": status.value, "data": to_json(candidate)}
        if candidate.number is None:
            candidate = replace(candidate, number=self._table.insert(row | {"run": run}).last_pk)
        else:
            self._table.update(candidate.number, row)
        if candidate.id:
            self._db.table("listings").insert({"run": run, "label": candidate.id, "candidate": candidate.number})
        return candidate

    def set_status(self, number: int, status: str, now: float) -> None:
        self._table.update(number, {"status": str(status), "decided": now})

    def lapse(self, candidates: Iterable[Candidate]) -> None:
        for candidate in candidates:
            self._table.update(candidate.number or 0, {"status": Status.LAPSED.value})

    def lapse_by_age(self, candidates: Iterable[Candidate], as_of: float) -> None:
        """The time is kept, in case the clock was wrong."""
        for candidate in candidates:
            self._table.update(candidate.number or 0, {"status": Status.AGED.value, "decided": as_of})

    def reopen_aged_after(self, time: float) -> None:
        listed = "CASE WHEN id IN (SELECT candidate FROM listings) THEN 'open' ELSE 'waiting' END"
        self._db.execute(f"UPDATE candidates SET status = {listed} WHERE status = 'aged' AND decided > ?", [time])

    def status(self, candidate: Candidate) -> Status:
        return self.status_of(candidate.number)

    def proposed_at(self, candidate: Candidate) -> float:
        """What the clock showed when the run that first proposed it began."""
        query = """SELECT json_extract(runs.data, '$.started') FROM candidates JOIN runs ON runs.id = run
                   WHERE candidates.id = ?"""
        return float(self._db.execute(query, [candidate.number]).fetchone()[0])

    def run_of(self, candidate: Candidate) -> int:
        """The run that first proposed it."""
        return int(self._table.get(candidate.number or 0)["run"])

    def status_of(self, number: int | None) -> Status:
        return Status(self._db.execute("SELECT status FROM candidates WHERE id = ?", [number]).fetchone()[0])

    def having(self, *statuses: Status) -> list[Candidate]:
        """Oldest first."""
        rows = self._table.rows_where(f"status IN ({_marks(statuses)})", [*map(str, statuses)], order_by="id")
        return [replace(from_json(Candidate, row["data"]), number=row["id"]) for row in rows]

    def runs_listing(self, *statuses: Status) -> list[int]:
        """The runs whose reports list a candidate with one of the statuses, newest first."""
        query = f"""SELECT DISTINCT listings.run FROM listings JOIN candidates ON candidates.id = listings.candidate
                    WHERE status IN ({_marks(statuses)}) ORDER BY listings.run DESC"""
        return [run for (run,) in self._db.execute(query, [*map(str, statuses)])]

    def runs_showing(self, numbers: Sequence[int]) -> list[int]:
        """The runs whose reports list one of these candidates."""
        query = f"SELECT DISTINCT run FROM listings WHERE candidate IN ({_marks(numbers)}) ORDER BY run"
        return [run for (run,) in self._db.execute(query, numbers)]

    def tallies(self) -> dict[int, Counter[tuple[str, str]]]:
        """For each run, how many of the candidates that it was the first to propose have each category and status."""
        query = "SELECT run, json_extract(data, '$.category'), status, count(*) FROM candidates GROUP BY 1, 2, 3"
        tallies: dict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
        for run, category, status, number in self._db.execute(query):
            tallies[run][category, status] = number
        return tallies


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))
