"""Turning candidates into a stored report and its file. Call it under the change lock."""

import os
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from sintesis import limits
from sintesis.agents.folder.fullness import worded
from sintesis.deciding.dating import is_premature
from sintesis.deciding.destinations import Destinations
from sintesis.deciding.overlaps import is_asked_elsewhere
from sintesis.deciding.sending import Sending
from sintesis.deciding.splitting import split_by_refusal, within_places
from sintesis.deciding.stamps import stamped
from sintesis.errors import SintesisError
from sintesis.places import Places
from sintesis.records import Space, StoreId, TaskName, where
from sintesis.records.calendar import Calendar
from sintesis.records.candidates import CARRIED_OVER, Candidate, Category, Discarded, Kind, Status
from sintesis.records.notices import Notice, Words
from sintesis.records.notices.caution import Caution
from sintesis.records.notices.folders import Folders
from sintesis.records.notices.refusal import Refusal
from sintesis.records.report import Filed, Report, week_name
from sintesis.render.report import excerpts, numbered, render_report
from sintesis.state.runs import Run
from sintesis.state.state import State
from sintesis.tasks.outcome import Outcome
from sintesis.text.losses import keeps_some
from sintesis.text.words import one_line, overlap, stems
from sintesis.textfile import read_text, write_atomically
from sintesis.translation import ENGLISH, Language
from sintesis.writing.memory import Memory
from sintesis.writing.plan import Planner
from sintesis.writing.room import notable

_TOO_MUCH_RETIRED = 0.25
_MOSTLY_KEPT = 0.5


@dataclass(frozen=True)
class Publisher:
    state: State
    planner: Planner
    calendar: Calendar
    places: Places
    reports_dir: Path | None
    language: Language = ENGLISH

    def publish(self, run: Run, report: Report, memory: Memory, waiting: Sequence[Candidate] = ()) -> Outcome:
        """The report, its candidates and the cursors are stored together or not at all."""
        report = self._each_once(report, run)
        if run.kind is TaskName.WEEKLY:
            placed, over = within_places(report.candidates)
            report, waiting = replace(report, candidates=placed), [*over, *waiting]
        state, shown = self.state, numbered([self._prepared(candidate, run) for candidate in report.candidates])
        premature = [Caution.FUTURE(day=report.today)] * any(is_premature(c, time.time()) for c in shown)
        after = memory.space_after(shown)
        space = notable(report.space, after)
        cut_off = memory.warnings if run.kind is TaskName.WEEKLY else []
        cut_off += [Folders.COMPACT()] * bool(cut_off)
        sending = Sending(Destinations(self.planner.stores), memory.entries)
        report = replace(
            report,
            space=space,
            space_after={store: after[store] for store in space if store.is_note},
            candidates=shown,
            marker=run.marker,
            as_of=run.as_of,
            waiting=len(waiting),
            worth_sending=[candidate.id for candidate in shown if sending.is_worth_sending(candidate)],
            warnings=[
                *run.warnings,
                *report.warnings,
                *premature,
                *_cautions(shown, memory, after),
                *cut_off,
                *memory.skipped,
            ],
            notes=[*report.notes, *run.notes],
        )
        report = replace(self.planner.redactor.throughout(report), flags=self.places.flags)
        report = replace(report, excerpts=excerpts(report.candidates))
        name = week_name(report.today) + ("" if run.kind is TaskName.WEEKLY else f"-{run.kind}")
        folder = self.reports_dir or run.reports_dir or self.places.reports
        path = _claim(folder, name, run.marker, state.runs.report_names())
        with state.db.atomic():
            state.candidates.lapse(self._outdated(shown))
            for candidate in self.planner.redactor.throughout([self._prepared(c, run) for c in waiting]):
                state.candidates.save(run.id, replace(candidate, id=""), Status.WAITING)
            saved = [
                state.candidates.save(run.id, c, Status.NOTED if c.action == "none" else Status.OPEN)
                for c in report.candidates
            ]
            filed = state.runs.file(run, replace(report, candidates=saved), path)
            run = state.runs.save(replace(run, status="reported", failure=None))
            state.cursors.advance(run, time.time())
            if report.lost:
                state.journal.archive.mark_mentioned()
            _write(path, self._rendered(filed), run.marker)
        return Outcome("reported", run, filed)

    def close_quietly(self, run: Run, *notes: Words) -> Outcome:
        with self.state.db.atomic():
            run = self.state.runs.save(replace(run, status="quiet"))
            self.state.cursors.advance(run, time.time())
        return Outcome("quiet", run, notes=[*run.warnings, *notes])

    def read(self, filed: Filed | None) -> tuple[Path, str]:
        """A lost report is rendered again. One that exists may hold ticks and edits, and is left alone."""
        if not filed:
            raise SintesisError("There is no report yet.", "Make one with `sintesis run`.")
        if not filed.path.exists():
            filed.path.parent.mkdir(parents=True, exist_ok=True)
            text = self._rendered(self.planner.redactor.throughout(filed))
            write_atomically(filed.path, stamped(text, filed, self.state.candidates, self.language))
        return filed.path, read_text(filed.path, limits.REPORT_BYTES)

    def _rendered(self, filed: Filed) -> str:
        has_other_agents = len(Destinations(self.planner.stores).agents) > 1
        return render_report(filed, self.calendar, self.language, has_other_agents)

    def _each_once(self, report: Report, run: Run) -> Report:
        """Without what another report has open, and with what a store refuses as a decision of its own."""
        undecided, rejected = map(self.state.candidates.having, (Status.OPEN, Status.REJECTED))
        split = split_by_refusal(report.candidates, lambda store, text: self.planner.stores[store].vet(text), rejected)
        asked = [c for c in split if is_asked_elsewhere(c, undecided, run.as_of)]
        repeats = [Discarded(c.category, one_line(c.text or c.subject, 200), Refusal.ASKED(), False) for c in asked]
        return replace(report, candidates=[c for c in split if c not in asked], discarded=[*report.discarded, *repeats])

    def _outdated(self, shown: Sequence[Candidate]) -> list[Candidate]:
        """Open candidates that no weekly report carries over, and whose entry this report takes up anew."""
        taken = {entry.place for candidate in shown for entry in candidate.retired}
        categories = {candidate.category for candidate in shown}.difference(CARRIED_OVER)
        earlier = self.state.candidates.having(Status.OPEN)
        return [c for c in earlier if c.category in categories and c.old and c.old.place in taken]

    def _prepared(self, candidate: Candidate, run: Run) -> Candidate:
        warnings = candidate.warnings
        if why := self.planner.unwritable(candidate.store, candidate.text, candidate.old.text if candidate.old else ""):
            warnings = list(dict.fromkeys([*warnings, Caution.UNWRITABLE(why=why)]))
        return replace(candidate, as_of=candidate.as_of or run.as_of, warnings=warnings)


def _cautions(shown: Sequence[Candidate], memory: Memory, space: Mapping[StoreId, Space]) -> list[Notice]:
    cautions = []
    going = (c for c in shown if c.category != Category.COMPACT and not _keeps_entry(c))
    going = (c for c in going if not (c.kind is Kind.DEMOTION and c.store.is_note))  # these only move
    retired = {entry.place for candidate in going for entry in candidate.retired}
    files = {file.store for file in memory.notes if file.place in retired}
    for entries in (memory.entries, memory.loaded):
        hit = sum(entry.place in retired or entry.store in files for entry in entries)
        if hit > _TOO_MUCH_RETIRED * len(entries):
            cautions.append(Caution.MUCH_RETIRED(retired=hit, entries=len(entries)))
            break
    for store, after in space.items():
        if store.is_note:
            if after.is_over and after.share > memory.space[store].share:
                cautions.append(Folders.OVERFULL(store=where(store, after.scope), space=worded(after)))
        elif (
            after.used > after.limit and after.used >= memory.space[store].used and any(c.store == store for c in shown)
        ):
            cautions.append(Caution.OVERFULL(store=store.name, over=after.used - after.limit))
    return cautions


def _keeps_entry(candidate: Candidate) -> bool:
    """A cut, or a change to a few words, retires no entry."""
    old, new = candidate.old.text if candidate.old else "", candidate.text
    return bool(old and new) and (stems(new) <= stems(old) or overlap(old, new) > _MOSTLY_KEPT or keeps_some(old, new))


def _claim(folder: Path, name: str, marker: str, used: Collection[str]) -> Path:
    """A name that no other report has, here or in another folder. No file is made until the report is whole."""
    with _in_reports(folder):
        folder.mkdir(parents=True, exist_ok=True)
        names = chain([name], (f"{name}-{number}" for number in count(2)))
        paths = (folder / f"{each}.md" for each in names if each not in used)
        return next(path for path in paths if not os.path.lexists(path) or _is_left_by_a_kill(path, marker))


def _write(path: Path, text: str, marker: str) -> None:
    """Another home may share the folder, and have taken the name this instant."""
    with _in_reports(path.parent):
        write_atomically(path, text, only_new=not _is_left_by_a_kill(path, marker))


def _is_left_by_a_kill(path: Path, marker: str) -> bool:
    """This run's own report, or the empty file with which the first release claimed a name."""
    if path.is_symlink() or not path.is_file() or path.stat().st_size >= limits.REPORT_BYTES:
        return False
    return not (content := path.read_bytes()) or marker.encode() in content


@contextmanager
def _in_reports(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SintesisError(
            f"Can't write a report in {folder}: {error.strerror}.",
            "Mend that folder, or run `sintesis poll --reports-dir DIR`. The answer is kept.",
        ) from error
