"""Deciding from a chat: the same choices and the same writer, for someone who may be answering an earlier message."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from sintesis.deciding.choices import Choice, find_report, task_of
from sintesis.deciding.ids import verdicts
from sintesis.deciding.referents import Referents
from sintesis.deciding.service import Decisions, Ratified
from sintesis.errors import SintesisError
from sintesis.records.candidates import Category, Status
from sintesis.records.changes import Change
from sintesis.records.chat import Answer
from sintesis.records.report import Filed
from sintesis.state.exchanges import Listed
from sintesis.text.restating import Unclear, restated
from sintesis.translation import Phrase
from sintesis.writing.summary import Changed, summarise
from sintesis.writing.undo import undone

_MOST_RIVALS = 2


@dataclass(frozen=True)
class Agenda:
    """What is open in one report, and the names of the reports that have more."""

    filed: Filed | None
    choices: list[Choice] = field(default_factory=list)
    elsewhere: list[str] = field(default_factory=list)
    waiting: int = 0
    following: str | None = None  # the id after the last list of this report, "" if that reached its end


@dataclass(frozen=True)
class WhichReport:
    """Nothing was done, since the ids could mean any of these: for each report's name, what they stand for in it."""

    meanings: dict[str, list[Choice]]


@dataclass(frozen=True)
class WhichWords:
    """Nothing was done, since the person's words could take the place of any of these."""

    choice: Choice
    stretches: list[str]


@dataclass(frozen=True)
class WhichChange:
    """Nothing was undone, since the last change is not the one that was last made from the chat."""

    last: Changed | None
    ours: Changed | None  # the one from the chat, if it still stands


@dataclass(frozen=True)
class Remote:
    decisions: Decisions
    referents: Referents
    undo: Callable[[int], Change]

    def agenda(self, report: str, goes_on: bool = False) -> Agenda:
        """Of the named report, else of the newest that has more open than a diary. Ids that follow mean that report.

        If it `goes_on`, the report that was last listed comes first.
        """
        waiting = len(self.decisions.candidates.having(Status.WAITING))
        listed = [choice for choice in self.decisions.chooser().undecided() if choice.report]
        listed.sort(key=lambda choice: choice.candidate.category is Category.DIARY)
        last = self.referents.exchanges.read().listed if goes_on and listed else None
        last = last if last and last.newest == self._newest() else None
        if last and not report and any(choice.report == last.report for choice in listed):
            report = last.report
        if not (name := self.referents.full_name(report) if report else listed[0].report if listed else ""):
            return Agenda(None, waiting=waiting)
        filed = self._filed(name)
        choices = self._open_in(name)
        here = {choice.candidate.number for choice in choices}
        pressing = [choice for choice in listed if choice.candidate.category is not Category.DIARY] or listed
        elsewhere = dict.fromkeys(choice.report for choice in pressing if choice.candidate.number not in here)
        self.referents.note_focus(filed)
        return Agenda(
            filed, choices, list(elsewhere), waiting, last.following if last and last.report == name else None
        )

    def note_listed(self, filed: Filed, following: str) -> None:
        listed = Listed(filed.path.stem, following, self._newest())
        self.referents.exchanges.update(lambda before: replace(before, listed=listed))

    def _newest(self) -> str:
        return self.decisions.runs.filed(most=1)[0].report.marker

    def explain(self, ids: Sequence[str], report: str) -> list[tuple[Choice, Status]] | WhichReport:
        chosen = self._chosen(verdicts(ids, ()), report)
        if isinstance(chosen, WhichReport):
            return chosen
        return [(choice, self.decisions.candidates.status(choice.candidate)) for choice in chosen]

    def decide(self, answer: Answer) -> Ratified | WhichReport | WhichWords:
        chosen = self._chosen(verdicts(answer.accept, answer.reject), answer.report, answer.sent)
        if isinstance(chosen, WhichReport):
            return chosen
        for choice in chosen:
            if choice.accept and self.decisions.candidates.status(choice.candidate) is Status.LAPSED:
                raise SintesisError(
                    Phrase(
                        "{id} of {report} no longer applies. Nothing was changed.", id=choice.id, report=choice.report
                    ),
                    Phrase("Memory has changed since, or a newer candidate took its place."),
                )
        if answer.words is not None:
            if len(chosen) != 1 or not chosen[0].accept:
                raise SintesisError(Phrase("New words go with exactly one id. Nothing was changed."), "")
            choice, old = chosen[0], chosen[0].candidate.old
            try:
                chosen = [replace(choice, text=restated(old.text if old else "", choice.text, answer.words))]
            except Unclear as unclear:
                return WhichWords(choice, unclear.stretches)
        if answer.everywhere:
            chosen = self.decisions.sent(chosen, (), True, is_reworded=False)
        done = self.decisions.apply(chosen, False, chosen[0].report)
        if done.change:
            self._note_change(done.change)
        reports = dict.fromkeys(choice.report for choice in chosen)
        return replace(done, still_open=[choice.id for name in reports for choice in self._open_in(name)])

    def take_back(self, number: int | None) -> Changed | WhichChange:
        """Without a number, only the chat's own last change, and only while it is the last of all."""
        writer = self.decisions.writer
        if number is None:
            with writer.changing():
                writer.observe()
                changes = [change for change in writer.journal.done() if change.kind != "first"]
            by, made = undone(changes), self.referents.exchanges.read().change
            standing = [change for change in changes if change.id not in by and change.kind != "undo"]
            ours = next((change for change in standing if (change.id, change.at) == made), None)
            if not ours or ours is not changes[-1]:
                last = standing[-1] if standing and standing[-1] is not ours else None
                return WhichChange(Changed.of(last) if last else None, Changed.of(ours) if ours else None)
            number = ours.id
        return summarise(self.undo(number), writer.planner.stores)

    def _chosen(self, decided: dict[str, bool], report: str, sent: float | None = None) -> list[Choice] | WhichReport:
        """Each choice is bound to its report here, so that one which is written meanwhile can't take its place."""
        groups: list[tuple[Filed, list[str]]] = []
        if report:
            groups.append((self._filed(self.referents.full_name(report)), list(decided)))
        for task in () if report else dict.fromkeys(map(task_of, decided)):
            ids = [label for label in decided if task_of(label) is task]
            if not (newest := self.decisions.runs.newest_report(task)):
                raise SintesisError(Phrase("There is no report with {id}. Nothing was changed.", id=ids[0]), "")
            if rivals := self.referents.rivals(newest, ids, sent):
                meant = [newest, *rivals[:_MOST_RIVALS]]
                return WhichReport({filed.path.stem: found for filed in meant if (found := self._in(filed, ids))})
            groups.append((newest, ids))
        chosen = []
        for filed, ids in groups:
            listed = [candidate.id for candidate in filed.report.candidates]
            if missing := [label for label in ids if label not in listed]:
                raise SintesisError(
                    Phrase("{report} has no {id}. Nothing was changed.", report=filed.path.stem, id=missing[0]),
                    Phrase("It has: {ids}", ids=" ".join(listed)) if listed else "",
                )
            accepted, rejected = ([label for label in ids if decided[label] is way] for way in (True, False))
            chosen += self.decisions.chooser(filed.path.stem).by_id(accepted, rejected)
        if report:  # a bare id that fits two reports alike doesn't show which of them the person is reading
            self.referents.note_focus(groups[0][0])
        return chosen

    def _open_in(self, report: str) -> list[Choice]:
        return [choice for choice in self.decisions.chooser(report).undecided() if choice.report]

    def _in(self, filed: Filed, ids: list[str]) -> list[Choice]:
        return [Choice(c, c.text, report=filed.path.stem) for c in filed.report.candidates if c.id in ids]

    def _filed(self, name: str) -> Filed:
        return find_report(self.decisions.runs, name)

    def _note_change(self, change: Changed) -> None:
        self.referents.exchanges.update(lambda before: replace(before, change=(change.id, change.at)))
