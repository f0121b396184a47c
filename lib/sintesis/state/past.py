"""What `status` needs of years of changes and reports. SQLite picks it out, so that none of them is loaded whole."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlite_utils import Database

from sintesis.records import Space, StoreId
from sintesis.records.candidates import Candidate, Evidence, Kind, Status
from sintesis.state.stored import from_json


class PastStep(NamedTuple):
    change: int
    kind: str
    at: float
    store: str
    old: str | None
    new: str | None
    quote: str
    fate: str


class PastVerdict(NamedTuple):
    at: float
    name: str
    stored_evidence: str

    @property
    def evidence(self) -> Evidence:
        return from_json(Evidence, self.stored_evidence)


class Look(NamedTuple):
    """A run: each begins by noting what others have done to memory. `space` is what its report found."""

    run: int
    started: float
    as_of: float
    space: dict[StoreId, Space]


class Past:
    """Everything comes oldest first."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def steps(self) -> list[PastStep]:
        fields = ", ".join(f"json_extract(value, '$.{name}')" for name in ("store", "old", "new", "quote", "fate"))
        # OFFSET keeps SQLite from flattening the query, which would parse a change anew for each of its steps.
        query = f"""WITH dated AS (
                      SELECT id, kind, json_extract(data, '$.at') AS at, json_extract(data, '$.steps') AS steps
                      FROM changes WHERE status = 'done' AND kind != 'first' LIMIT -1 OFFSET 0)
                    SELECT dated.id, kind, at, {fields} FROM dated, json_each(steps) ORDER BY dated.id, key"""
        return [PastStep(*row) for row in self._db.execute(query)]

    def verdicts(self) -> dict[tuple[str, str], list[PastVerdict]]:
        """For each entry's place, what audits have found for or against it."""
        query = """SELECT json_extract(value, '$.entry.store'), json_extract(value, '$.entry.key'), runs.id,
                          json_extract(value, '$.name'), json_extract(value, '$.evidence')
                   FROM runs, json_each(report, '$.verdicts')
                   WHERE kind = 'audit' AND json_extract(value, '$.name') != 'unmentioned' ORDER BY runs.id"""
        started = dict(self._db.execute("SELECT id, json_extract(data, '$.started') FROM runs WHERE kind = 'audit'"))
        found: dict[tuple[str, str], list[PastVerdict]] = {}
        for store, key, run, name, evidence in self._db.execute(query):
            found.setdefault((store, key), []).append(PastVerdict(started[run], name, evidence))
        return found

    def candidates(self, kinds: Sequence[Kind], statuses: Sequence[Status]) -> list[Candidate]:
        query = f"""SELECT data FROM candidates WHERE status IN ({", ".join("?" * len(statuses))})
                    AND json_extract(data, '$.kind') IN ({", ".join("?" * len(kinds))}) ORDER BY id"""
        return [from_json(Candidate, data) for (data,) in self._db.execute(query, [*map(str, (*statuses, *kinds))])]

    def accepted_with_warnings(self) -> list[Candidate]:
        query = "SELECT data FROM candidates WHERE status = 'accepted' AND json_array_length(data, '$.warnings')"
        return [from_json(Candidate, data) for (data,) in self._db.execute(query)]

    def looks(self) -> list[Look]:
        query = """SELECT id, json_extract(data, '$.started'), json_extract(data, '$.as_of'),
                          coalesce(json_extract(report, '$.space'), '{}')
                   FROM runs WHERE NOT coalesce(json_extract(data, '$.is_misdated'), 0) ORDER BY id"""
        rows = self._db.execute(query)
        return [Look(run, at, as_of, from_json(dict[StoreId, Space], space)) for run, at, as_of, space in rows]

    def rewritten(self) -> Iterator[tuple[int, float, list[StoreId]]]:
        """Each change's number and time, and the files that it left a record of."""
        query = """SELECT id, json_extract(data, '$.at'),
                          (SELECT json_group_array(json_extract(value, '$.store')) FROM json_each(data, '$.rewrites'))
                   FROM changes WHERE status = 'done' ORDER BY id"""
        for number, at, stores in self._db.execute(query):
            yield number, at, from_json(list[StoreId], stores)

    def content(self, change: int, store: StoreId) -> str | None:
        """The file as that change left it."""
        query = """SELECT json_extract(value, '$.after') FROM changes, json_each(data, '$.rewrites')
                   WHERE changes.id = ? AND json_extract(value, '$.store') = ?"""
        content: str | None = self._db.execute(query, [change, store]).fetchall()[-1][0]
        return content
