"""What the person chose, read from ticked boxes or from ids, with the wording that now stands in the report."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sintesis import limits
from sintesis.deciding.ids import verdicts
from sintesis.deciding.ticks import Box, read_boxes, read_marker, wording_in
from sintesis.errors import SintesisError
from sintesis.records import TaskName
from sintesis.records.candidates import APPLIED, Candidate, Category, Evidence, Kind, Status
from sintesis.records.notices import Words
from sintesis.records.report import Filed
from sintesis.state.candidates import Candidates
from sintesis.state.runs import Runs
from sintesis.text.words import one_line
from sintesis.textfile import read_text
from sintesis.translation import Phrase
from sintesis.userpath import user_path

_TASKS: dict[str, TaskName] = {
    Category.FORGET: TaskName.FORGET,
    Category.COMPACT: TaskName.COMPACT,
    Category.AUDIT: TaskName.AUDIT,
}
_RECENT = 2
_IDLE = {
    Status.LAPSED: "no longer applies: memory has changed since, or a newer candidate took its place.",
    Status.AGED: "it lapsed after eight weeks. To accept it all the same: {command}",
    Status.UNDONE: "you undid it. To apply it again: {command}",
    Status.REJECTED: "you rejected it. To accept it after all: {command}",
    Status.NOTED: "it asks for no decision. To keep it: {command}",
}


@dataclass(frozen=True)
class Choice:
    """A candidate, with the wording that accepting it would write."""

    candidate: Candidate
    text: str
    accept: bool | None = None  # None while it is undecided
    report: str = ""  # empty for one that waits for a place
    is_applied: bool = False  # it was accepted earlier, and only its additions are still to be made

    @property
    def id(self) -> str:
        return self.candidate.id

    @property
    def is_passed_over(self) -> bool:
        return self.candidate.kind is Kind.PASSED_OVER

    @property
    def is_editable(self) -> bool:
        return not (self.candidate.old and self.candidate.old.is_file)


def task_of(label: str) -> TaskName:
    """Whose reports have ids with that letter."""
    return _TASKS.get(label[:1], TaskName.WEEKLY)


def is_old_diary(candidate: Candidate, newest: Filed | None) -> bool:
    """A paragraph that was passed over is not brought up again. Its report's name still reaches it."""
    return bool(newest and candidate.category is Category.DIARY and candidate.as_of < newest.report.as_of)


def find_report(runs: Runs, name: str) -> Filed:
    """By path, wherever the file has been moved, or by name."""
    path = user_path(name)
    marker = read_marker(read_text(path, limits.REPORT_BYTES), path) if path.is_file() else None
    if marker and (filed := runs.report_marked(marker)):
        return replace(filed, path=path.absolute())
    if not marker and (filed := runs.report_named(path.name.lower().removesuffix(".md"))):
        return replace(filed, path=path.absolute()) if path.is_file() else filed
    raise SintesisError(
        Phrase("There is no report {name} that belongs to {home}.", name=name, home=runs.home),
        Phrase("`sintesis status` lists the open reports. For another profile's, add --hermes-home."),
    )


class Chooser:
    """Reads choices from one named report, or else from the newest or every open one."""

    def __init__(self, runs: Runs, candidates: Candidates, named: str | None) -> None:
        self._runs = runs
        self._candidates = candidates
        self._named = find_report(runs, named) if named else None
        self._open = [runs.report_of(run) for run in candidates.runs_listing(Status.OPEN)]
        self._boxes: dict[Path, dict[str, Box]] = {}

    def by_id(self, accept: Sequence[str], reject: Sequence[str], with_edits: bool = True) -> list[Choice]:
        return [self._named_choice(label, is_yes, with_edits) for label, is_yes in verdicts(accept, reject).items()]

    def ticked(self, but: Collection[int | None] = ()) -> list[Choice]:
        """A candidate that was carried over stands in several reports, and the newest mark counts."""
        choices: dict[int | None, Choice] = {}
        for filed, candidate in self._listed(Status.OPEN):
            box = self._box(filed, candidate)
            if box and box.asks and candidate.number not in (*choices, *but):
                choices[candidate.number] = self._choice(filed, candidate, box.accepted)
        return list(choices.values())

    def idle_ticks(self) -> list[str]:
        """Why a ticked box does nothing, for each such box in a report that the person may still be working on."""
        recent = [self._named] if self._named else [*self._open, *self._runs.filed(most=_RECENT)]
        told: dict[int | None, str] = {}
        for filed, candidate in ((f, c) for f in recent for c in f.report.candidates):
            why = _IDLE.get(self._candidates.status(candidate))
            with suppress(SintesisError):  # a damaged report with nothing left to decide must not block the others
                box = self._box(filed, candidate)
                if box and box.rejected and box.stamp and self._candidates.status(candidate) is Status.OPEN:
                    again = f"To reject it again: {filed.ratify_command} --reject {candidate.id}"
                    told.setdefault(
                        candidate.number, f"You undid the rejection of {candidate.id} of {filed.path.stem}. {again}"
                    )
                if why and box and box.accepted:
                    why = why.format(command=f"{filed.ratify_command} {candidate.id}")
                    told.setdefault(candidate.number, f"{candidate.id} of {filed.path.stem} is ticked, but {why}")
        return list(told.values())

    def open_ids(self) -> list[str]:
        """Each under the id that its newest report gives it."""
        newest = self._runs.newest_report(TaskName.WEEKLY)
        ids: dict[int | None, str] = {}
        for filed, candidate in self._listed(Status.OPEN):
            if not self._named and is_old_diary(candidate, newest):
                continue
            is_newest = newest and newest.run == filed.run
            ids.setdefault(candidate.number, candidate.id if is_newest else f"{candidate.id} of {filed.path.stem}")
        return list(ids.values())

    def undecided(self) -> list[Choice]:
        """What a review goes through: open candidates, then those that wait."""
        waiting = [] if self._named and not self._named.report.waiting else self._candidates.having(Status.WAITING)
        newest = None if self._named else self._runs.newest_report(TaskName.WEEKLY)
        return [
            *(choice for choice in self.in_reports() if not is_old_diary(choice.candidate, newest)),
            *(Choice(replace(c, id=f"{c.category}+{n}"), c.text) for n, c in enumerate(waiting, 1)),
        ]

    def in_reports(self, but: Collection[int | None] = ()) -> list[Choice]:
        """The open candidates, each as its newest report has it."""
        choices: dict[int | None, Choice] = {}
        for filed, candidate in self._listed(Status.OPEN):
            if candidate.number not in (*choices, *but):
                choices[candidate.number] = self._choice(filed, candidate, None)
        return list(choices.values())

    def is_set_aside(self, choice: Choice) -> bool:
        """Whether it is of a `forget` or `compact` that the person has left for other work. Those remove true facts."""
        if self._named or task_of(choice.id) not in (TaskName.FORGET, TaskName.COMPACT):
            return False
        return choice.report != self._runs.filed(most=1)[0].path.stem

    def warnings(self, reports: Collection[str]) -> list[Words]:
        named = (filed for filed in ([self._named] if self._named else self._open) if filed.path.stem in reports)
        return list(dict.fromkeys(warning for filed in named for warning in filed.report.warnings))

    def passed_over(self) -> list[Choice]:
        filed = self._named or self._runs.newest_report(TaskName.WEEKLY)
        if not filed:
            return []
        listed = [c for c in filed.report.of(Category.PASSED_OVER) if self._candidates.status(c) not in APPLIED]
        return [self._choice(filed, candidate, None) for candidate in listed]

    def _listed(self, status: Status) -> Iterator[tuple[Filed, Candidate]]:
        for filed in [self._named] if self._named else self._open:
            yield from ((filed, c) for c in filed.report.candidates if self._candidates.status(c) is status)

    def _named_choice(self, label: str, accept: bool, with_edits: bool) -> Choice:
        kind = task_of(label)
        filed = self._named or self._runs.newest_report(kind)
        if not filed:
            start = "run" if kind is TaskName.WEEKLY else kind
            raise SintesisError(
                Phrase("There is no {kind} report for {id} to be in.", kind=kind, id=label),
                Phrase("Make one with `sintesis {start}`.", start=start),
            )
        for candidate in filed.report.candidates:
            if candidate.id == label:
                return self._choice(filed, candidate, accept, with_edits)
        ids = ", ".join(candidate.id for candidate in filed.report.candidates) or Phrase("no candidates")
        raise SintesisError(
            Phrase(
                "{path} has no candidate {label}. Nothing was changed.", path=filed.path.name, label=one_line(label, 20)
            ),
            Phrase("It has {ids}. For another report, add --report.", ids=ids),
        )

    def _choice(self, filed: Filed, candidate: Candidate, accept: bool | None, with_edits: bool = True) -> Choice:
        """An edit counts in whichever report it was made."""
        if candidate.kind is Kind.PASSED_OVER:
            return Choice(candidate, _own_sentence(candidate.said[0]), accept, filed.path.stem)
        listings = [(filed, candidate)]
        others = [other for other in self._open if other.run != filed.run]
        listings += [(f, c) for f in others for c in f.report.candidates if c.number == candidate.number]
        for other, listed in listings if with_edits and accept is not False else []:
            box, excerpt = self._box(other, listed), other.report.excerpts.get(listed.id)
            if box and (text := wording_in(box, listed, other.path, excerpt)) != listed.text:
                # The edit was made to the entry as that report showed it.
                return Choice(replace(listed, id=candidate.id), text, accept, filed.path.stem)
        return Choice(candidate, candidate.text, accept, filed.path.stem)

    def _box(self, filed: Filed, candidate: Candidate) -> Box | None:
        if filed.path not in self._boxes:
            text = read_text(filed.path, limits.REPORT_BYTES) if filed.path.exists() else ""
            is_ours = read_marker(text, filed.path) in (None, filed.report.marker)
            self._boxes[filed.path] = read_boxes(text, filed.path) if is_ours else {}
        return self._boxes[filed.path].get(candidate.id)


def _own_sentence(said: Evidence) -> str:
    """A quote may be cropped. A reply, pasted text or part of a sentence would mislead, so they give no words."""
    is_abridged = said.sentence.count("…") > said.quote.count("…")
    return "" if said.agent or said.borrowed or is_abridged else said.sentence or said.quote
