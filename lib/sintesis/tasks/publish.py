"""Turning candidates into a stored report and its file. Call it under the change lock."""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain
from itertools import count as counting
from pathlib import Path

from sintesis import limits
from sintesis.errors import SintesisError
from sintesis.records import name_of
from sintesis.records.candidates import Candidate, Kind, Status
from sintesis.records.report import Report, week_name
from sintesis.render.report import numbered, render_report, space_after
from sintesis.secrets.redact import MARK
from sintesis.services import Workspace
from sintesis.state.runs import Filed, Run
from sintesis.tasks.task import Outcome
from sintesis.text.words import count
from sintesis.textfile import write_atomically
from sintesis.writing.memory import Memory
from sintesis.writing.plan import unwritable

_TOO_MUCH_RETIRED = 0.25


def publish(
    workspace: Workspace, run: Run, report: Report, memory: Memory, waiting: Sequence[Candidate] = ()
) -> Outcome:
    """The report, its candidates and the cursor are stored together or not at all."""
    shown = numbered([_prepared(candidate, run) for candidate in report.candidates])
    report = replace(
        report,
        marker=run.marker,
        as_of=run.as_of,
        waiting=len(waiting),
        flags=workspace.places.flags,
        warnings=[*run.warnings, *report.warnings, *_cautions(shown, memory)],
        notes=[*report.notes, *run.notes],
    )
    week = week_name(report.today)
    name = week if run.kind == "weekly" else f"{week}-{run.kind}"
    folder = workspace.settings.reports_dir or run.reports_dir or workspace.reports_dir
    path = _claim(folder, name, run.marker, {filed.path.stem for filed in workspace.runs.filed()})
    with workspace.db.atomic():
        workspace.candidates.lapse(_outdated(workspace, shown))
        for candidate in waiting:
            workspace.candidates.save(run.id, replace(_prepared(candidate, run), id=""), Status.WAITING)
        saved = [
            workspace.candidates.save(run.id, c, Status.NOTED if c.action == "none" else Status.OPEN) for c in shown
        ]
        filed = workspace.runs.file(run, replace(report, candidates=saved), path)
        run = workspace.runs.save(replace(run, status="reported", failure=None))
        workspace.runs.consume(run, time.time())
        if report.lost:
            workspace.journal.archive.mark_mentioned()
        write_atomically(path, render_report(filed.report, path, workspace.hermes.zone))
    return Outcome("reported", run, filed)


def close_quietly(workspace: Workspace, run: Run, *notes: str) -> Outcome:
    with workspace.db.atomic():
        run = workspace.runs.save(replace(run, status="quiet"))
        workspace.runs.consume(run, time.time())
    return Outcome("quiet", run, notes=[*run.warnings, *notes])


def ensure_written(workspace: Workspace, filed: Filed) -> None:
    """A lost report is rendered again. One that exists may hold ticks and edits, and is left alone."""
    if not filed.path.exists():
        filed.path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(filed.path, render_report(filed.report, filed.path, workspace.hermes.zone))


def _outdated(workspace: Workspace, shown: Sequence[Candidate]) -> list[Candidate]:
    """Open candidates that no weekly report carries over, and whose entry this report takes up anew."""
    taken = {entry.place for candidate in shown for entry in candidate.retired}
    categories = {candidate.category for candidate in shown} - {"A", "B"}
    earlier = workspace.candidates.having(Status.OPEN)
    return [c for c in earlier if c.category in categories and c.old and c.old.place in taken]


def _prepared(candidate: Candidate, run: Run) -> Candidate:
    warnings = candidate.warnings
    is_cut = candidate.kind is Kind.FORGET and candidate.old  # the writer puts back a secret that a cut leaves in place
    if why := unwritable(candidate.store, candidate.text.replace(MARK, "") if is_cut else candidate.text):
        warnings = list(dict.fromkeys([*warnings, f"Give it other words before you accept it: {why}."]))
    return replace(candidate, as_of=candidate.as_of or run.as_of, warnings=warnings)


def _cautions(shown: Sequence[Candidate], memory: Memory) -> list[str]:
    cautions = []
    retired = {entry.place for candidate in shown if candidate.category != "M" for entry in candidate.retired}
    files = {file.store for file in memory.notes if file.place in retired}
    for entries in (memory.entries, memory.loaded):
        hit = sum(entry.place in retired or entry.store in files for entry in entries)
        if hit > _TOO_MUCH_RETIRED * len(entries):
            cautions.append(f"This would retire over a quarter of memory: {hit:,} of {len(entries):,} entries.")
            break
    for store, after in space_after(memory.space, shown).items():
        if after.used > after.limit and after.used >= memory.space[store].used and any(c.store == store for c in shown):
            over = count(after.used - after.limit, "character")
            cautions.append(f"It doesn't all fit: with everything accepted, {name_of(store)} would be {over} over.")
    return cautions


def _claim(folder: Path, name: str, marker: str, used: Collection[str]) -> Path:
    """A name that no other report has, here or in another folder. Our own file, left by a kill, is used again."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = chain([name], (f"{name}-{number}" for number in counting(2)))
        paths = (folder / f"{each}.md" for each in names if each not in used)
        return next(path for path in paths if _is_ours(path, marker))
    except OSError as error:
        raise SintesisError(
            f"Can't write a report in {folder}: {error.strerror}.",
            "Mend that folder, or run `sintesis poll --reports-dir DIR`. The answer is kept.",
        ) from error


def _is_ours(path: Path, marker: str) -> bool:
    try:
        path.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        return path.is_file() and path.stat().st_size < limits.REPORT_BYTES and marker.encode() in path.read_bytes()
    return True
