"""Runs: each is one question put to a lane, and the report that came of it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, get_args

from sqlite_utils import Database

from sintesis.records import DAY, Digest, Entry, Window
from sintesis.records.report import Report
from sintesis.state.database import from_json, to_json

RunKind = Literal["weekly", "forget", "compact"]
RunStatus = Literal["queued", "failed", "cancelled", "quiet", "reported"]


@dataclass(frozen=True)
class Part:
    """One prompt. `submitted` is stored before the send, so that a kill can never lead to a second one."""

    token: str
    submitted: bool = False
    ticket: str | None = None
    answer: dict[str, Any] | None = None


@dataclass(frozen=True)
class Failure:
    """`retry_at` is None when the prompt may have arrived, so that only a person may send it again."""

    problem: str
    remedy: str
    retry_at: float | None
    is_limit: bool = False


@dataclass(frozen=True)
class Forgetting:
    topic: str
    gravestone: bool = False
    purge: bool = False


@dataclass(frozen=True)
class Run:
    """`lane` is empty if no model was asked.

    `heard` counts the window's messages, doubtful ones too, and `last_times` dates those of its last hours.
    """

    kind: RunKind
    marker: str
    lane: str
    started: float
    as_of: float
    status: RunStatus = "queued"
    parts: list[Part] = field(default_factory=list)
    window: Window | None = None
    heard: int = 0
    last_times: list[float] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    memory_dir: Path | None = None
    reports_dir: Path | None = None
    forgetting: Forgetting | None = None
    failure: Failure | None = None
    attempts: int = 0
    retried: float = 0
    id: int = 0

    @property
    def unanswered(self) -> list[Part]:
        return [part for part in self.parts if part.answer is None]

    def with_part(self, part: Part) -> "Run":
        return replace(self, parts=[part if other.token == part.token else other for other in self.parts])


@dataclass(frozen=True)
class Material:
    """What a run's prompts showed, kept until its answers have been checked against it."""

    digests: list[Digest] = field(default_factory=list)
    diary_to_merge: list[Entry] = field(default_factory=list)


@dataclass(frozen=True)
class Filed:
    """A report as it was first written, and where."""

    run: int
    report: Report
    path: Path


class Runs:
    def __init__(self, db: Database, home: Path) -> None:
        self._db = db
        self._table = db.table("runs")
        self._home = home

    def add(self, run: Run, material: Material) -> Run:
        row = {"marker": run.marker, "kind": run.kind, "status": run.status, "data": to_json(run)}
        return replace(run, id=self._table.insert(row | {"material": to_json(material)}).last_rowid or 0)

    def save(self, run: Run) -> Run:
        self._table.update(run.id, {"status": run.status, "data": to_json(run)})
        if run.status not in ("queued", "failed"):
            self._table.update(run.id, {"material": None})
        return run

    def get(self, number: int) -> Run:
        return replace(from_json(Run, self._table.get(number)["data"]), id=number)

    def material(self, run: Run) -> Material:
        return from_json(Material, self._table.get(run.id)["material"])

    def find(self, kind: RunKind | None = None, *statuses: RunStatus, most: int | None = None) -> list[Run]:
        """Newest first."""
        statuses = statuses or get_args(RunStatus)
        where = f"kind = coalesce(?, kind) AND status IN ({', '.join('?' * len(statuses))})"
        rows = self._table.rows_where(where, [kind, *statuses], order_by="id desc", select="id, data", limit=most)
        return [replace(from_json(Run, row["data"]), id=row["id"]) for row in rows]

    def latest(self, kind: RunKind | None = None, *statuses: RunStatus) -> Run | None:
        return next(iter(self.find(kind, *statuses, most=1)), None)

    def cursor(self, now: float) -> float | None:
        """Where the last finished run ended. One that was stored by a clock days ahead of this one doesn't count."""
        query = "SELECT cursor FROM runs WHERE cursor <= ? ORDER BY id DESC LIMIT 1"
        return next((cursor for (cursor,) in self._db.execute(query, [now + DAY])), None)

    def consume(self, run: Run, now: float) -> None:
        if run.window and run.window.start <= run.started:  # a window wholly in the future has read nothing yet
            reached = min(run.window.end, run.started)
            self._table.update(run.id, {"cursor": max(reached, self.cursor(now) or reached)})

    def file(self, run: Run, report: Report, path: Path) -> Filed:
        """A path inside our home is stored as relative to it, so that the home can move."""
        stored = path.relative_to(self._home) if path.is_relative_to(self._home) else path
        self._table.update(run.id, {"report": to_json(report), "report_file": str(stored)})
        return Filed(run.id, report, path)

    def filed(self, kind: RunKind | None = None, most: int | None = None) -> list[Filed]:
        """Newest first."""
        return self._filed("kind = coalesce(?, kind)", kind, most=most)

    def _filed(self, where: str, *values: object, most: int | None = None) -> list[Filed]:
        rows = self._table.rows_where(
            f"report IS NOT NULL AND {where}", values, order_by="id desc", select="id, report, report_file", limit=most
        )
        return [Filed(row["id"], from_json(Report, row["report"]), self._home / row["report_file"]) for row in rows]

    def report_of(self, run: int) -> Filed:
        return self._filed("id = ?", run)[0]

    def report_marked(self, marker: str) -> Filed | None:
        return next(iter(self._filed("marker = ?", marker)), None)

    def newest_report(self, kind: RunKind | None = None) -> Filed | None:
        return next(iter(self.filed(kind, most=1)), None)
