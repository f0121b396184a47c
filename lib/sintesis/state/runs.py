"""Runs: each is one task put to a lane, and the report that came of it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, get_args

from sqlite_utils import Database

from sintesis.records import Digest, Entry, LaneName, StoreId, TaskName, Window
from sintesis.records.candidates import Suspect
from sintesis.records.notices import Words
from sintesis.records.report import Filed, Report
from sintesis.state.stored import from_json, to_json

RunStatus = Literal["queued", "failed", "cancelled", "quiet", "reported"]


@dataclass(frozen=True)
class Part:
    """One prompt. `submitted` is stored before the send, so that a kill can never lead to a second one."""

    token: str
    submitted: bool = False
    ticket: str | None = None
    answer: dict[str, Any] | None = None
    check_word: str = ""  # empty if the prompt's template shows none


@dataclass(frozen=True)
class Failure:
    """`retry_at` is None when the prompt may have arrived, so that only a person may send it again."""

    problem: str
    remedy: str
    retry_at: float | None
    is_limit: bool = False
    refused_under: str = ""  # the `settings_mark` at the time, if the prompt was turned down unread


@dataclass(frozen=True)
class Forgetting:
    topic: str
    gravestone: bool = False
    purge: bool = False


@dataclass(frozen=True)
class Auditing:
    as_of: float | None = None
    since: float | None = None
    full: bool = False


@dataclass(frozen=True)
class Stretch:
    """Where a run began to read one source, and the source's own mark before and after."""

    start: float
    mark_before: str = ""
    mark_after: str = ""


@dataclass(frozen=True)
class Run:
    kind: TaskName
    marker: str
    lane: LaneName | Literal[""]  # empty if no model is asked
    started: float
    as_of: float
    status: RunStatus = "queued"
    parts: list[Part] = field(default_factory=list)
    window: Window | None = None
    stretches: dict[str, Stretch] = field(default_factory=dict)
    messages_in_window: int = 0
    warnings: list[Words] = field(default_factory=list)
    notes: list[Words] = field(default_factory=list)
    memory_dir: Path | None = None
    reports_dir: Path | None = None
    forgetting: Forgetting | None = None
    auditing: Auditing | None = None
    sweeps: int = 0  # an audit's first prompts, which only collect quotes
    failure: Failure | None = None
    attempts: int = 0
    retried: float = 0
    is_misdated: bool = False  # the clock turned out to be days ahead when it ran
    last_change: int = 0  # a weekly run tells of others' changes up to the one with this number
    id: int = 0

    @property
    def unanswered(self) -> list[Part]:
        return [part for part in self.parts if part.answer is None]

    @property
    def answers(self) -> list[dict[str, Any]]:
        return [part.answer for part in self.parts if part.answer]

    def with_part(self, part: Part) -> "Run":
        return replace(self, parts=[part if other.token == part.token else other for other in self.parts])


@dataclass(frozen=True)
class Unseen:
    """What no run had told of: others' changes after this number, and these fingerprints in the memory folder."""

    after: int = 0
    in_folder: list[str] = field(default_factory=list)
    in_agents: dict[str, list[str]] = field(default_factory=dict)  # the same for each listed agent's notes
    since: float = 0  # when the last run began


@dataclass(frozen=True)
class Material:
    """What a run's prompts showed, kept until its answers have been checked against it."""

    digests: list[Digest] = field(default_factory=list)
    diary_to_merge: list[Entry] = field(default_factory=list)
    undecided: list[int] = field(default_factory=list)  # the numbers of the earlier candidates, in the order shown
    suspects: list[Suspect] = field(default_factory=list)
    unseen: Unseen = field(default_factory=Unseen)
    profiles: list[StoreId] = field(default_factory=list)  # the notes that are about the person


class Runs:
    def __init__(self, db: Database, home: Path) -> None:
        self._db = db
        self._table = db.table("runs")
        self.home = home

    def add(self, run: Run, material: Material) -> Run:
        row = {"marker": run.marker, "kind": run.kind, "status": run.status, "data": to_json(run)}
        return replace(run, id=self._table.insert(row | {"material": to_json(material)}).last_rowid or 0)

    def save(self, run: Run, material: Material | None = None) -> Run:
        row = {"status": run.status, "data": to_json(run)}
        self._table.update(run.id, row | {"material": to_json(material)} if material else row)
        if run.status not in ("queued", "failed"):
            self._table.update(run.id, {"material": None})
        return run

    def get(self, number: int) -> Run:
        return replace(from_json(Run, self._table.get(number)["data"]), id=number)

    def material(self, run: Run) -> Material:
        return from_json(Material, self._table.get(run.id)["material"])

    def find(self, kind: TaskName | None = None, *statuses: RunStatus, most: int | None = None) -> list[Run]:
        """Newest first."""
        statuses = statuses or get_args(RunStatus)
        where = f"kind = coalesce(?, kind) AND status IN ({', '.join('?' * len(statuses))})"
        rows = self._table.rows_where(where, [kind, *statuses], order_by="id desc", select="id, data", limit=most)
        return [replace(from_json(Run, row["data"]), id=row["id"]) for row in rows]

    def latest(self, kind: TaskName | None = None, *statuses: RunStatus) -> Run | None:
        return next(iter(self.find(kind, *statuses, most=1)), None)

    def file(self, run: Run, report: Report, path: Path) -> Filed:
        """A path inside our home is stored as relative to it, so that the home can move."""
        stored = path.relative_to(self.home) if path.is_relative_to(self.home) else path
        self._table.update(run.id, {"report": to_json(report), "report_file": str(stored)})
        return Filed(run.id, report, path)

    def filed(self, kind: TaskName | None = None, most: int | None = None) -> list[Filed]:
        """Newest first."""
        return self._filed("kind = coalesce(?, kind)", kind, most=most)

    def _filed(self, where: str, *values: object, most: int | None = None) -> list[Filed]:
        rows = self._table.rows_where(
            f"report IS NOT NULL AND {where}", values, order_by="id desc", select="id, report, report_file", limit=most
        )
        return [Filed(row["id"], from_json(Report, row["report"]), self.home / row["report_file"]) for row in rows]

    def report_names(self) -> set[str]:
        return {Path(file).stem for (file,) in self._db.execute("SELECT report_file FROM runs WHERE report_file != ''")}

    def weeks(self) -> list[tuple[int, str, str, int]]:
        """Each weekly report, oldest first: its run, name and lane, and how many proposals had no support."""
        query = """SELECT id, report_file, json_extract(report, '$.lane'),
                   (SELECT count(*) FROM json_each(report, '$.discarded') WHERE json_extract(value, '$.unsupported'))
                   FROM runs WHERE kind = 'weekly' AND report IS NOT NULL ORDER BY id"""
        return [(run, Path(file).stem, lane, number) for run, file, lane, number in self._db.execute(query)]

    def report_of(self, run: int) -> Filed:
        return self._filed("id = ?", run)[0]

    def report_named(self, name: str) -> Filed | None:
        """In any letter case. Only that one is read, however many there are."""
        files = self._db.execute("SELECT id, report_file FROM runs WHERE report_file != '' ORDER BY id DESC").fetchall()
        return next((self.report_of(run) for run, file in files if Path(file).stem.lower() == name.lower()), None)

    def report_marked(self, marker: str) -> Filed | None:
        return next(iter(self._filed("marker = ?", marker)), None)

    def newest_report(self, kind: TaskName | None = None) -> Filed | None:
        return next(iter(self.filed(kind, most=1)), None)
