"""The one service that knows what is pending and applies choices: the only way from a candidate into memory."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from sintesis.deciding.applying import Applying
from sintesis.deciding.choices import Choice, Chooser, find_report
from sintesis.deciding.copies import new_facts
from sintesis.deciding.dating import as_rejected_by, refuse_if_premature
from sintesis.deciding.destinations import Destinations
from sintesis.deciding.everything import Everything, everything
from sintesis.deciding.receipt import about_room, after_forgetting, copies_left
from sintesis.deciding.sending import Sending
from sintesis.deciding.sift import Settled
from sintesis.deciding.stamps import show_decisions
from sintesis.deciding.topics import profiles_among
from sintesis.errors import SintesisError, UsageError
from sintesis.records import DAY, ERASED, USER, Space, StoreId, TaskName
from sintesis.records.candidates import APPLIED, CARRIED_OVER, Candidate, Category, Kind, Status
from sintesis.records.changes import Change
from sintesis.state.candidates import Candidates
from sintesis.state.runs import Forgetting, Runs
from sintesis.text.topic import Topic
from sintesis.translation import ENGLISH, Language, Phrase
from sintesis.writing.memory import Memory, read_memory
from sintesis.writing.summary import Changed, summarise
from sintesis.writing.writer import Writer

_LATELY = 90 * DAY


@dataclass(frozen=True)
class Ratified:
    change: Changed | None  # None if nothing new was decided
    accepted: list[Choice]
    rejected: list[Choice]
    repeated: list[Choice]  # decided that way before, or asking for no decision
    still_open: list[str]
    idle_ticks: list[str] = field(default_factory=list)  # why a ticked box did nothing


@dataclass(frozen=True)
class Decisions:
    runs: Runs
    candidates: Candidates
    writer: Writer
    language: Language = ENGLISH

    def chooser(self, report: str | None = None) -> Chooser:
        return Chooser(self.runs, self.candidates, report)

    def ratify(
        self,
        accept: Sequence[str],
        reject: Sequence[str],
        report: str | None,
        text: str | None,
        target: str | None,
        dry_run: bool,
        only: bool,
        also: Sequence[str] = (),
        everywhere: bool = False,
    ) -> Ratified:
        """Decide the named ids, or else the ticked boxes."""
        chooser = self.chooser(report)
        choices = chooser.by_id(accept, reject, with_edits=text is None) if accept or reject else chooser.ticked()
        if text is not None or target:
            choices = self._reworded(choices if accept else [], text, target)
        if only:
            choices = _without_copies(choices)
        if also or everywhere:
            choices = self.sent(choices, also, everywhere, is_reworded=text is not None)
        idle_ticks = [] if accept or reject else chooser.idle_ticks()
        return replace(self.apply(choices, dry_run, report), idle_ticks=idle_ticks)

    def everything(self, accept: Sequence[str], reject: Sequence[str], report: str | None, only: bool) -> Everything:
        chooser = self.chooser(report)
        offer = everything(chooser, accept, reject, lambda c: self.obstacle([c], with_room=False), self.blocking)
        return replace(offer, choices=_without_copies(offer.choices)) if only else offer

    def sent(self, choices: Sequence[Choice], also: Sequence[str], everywhere: bool, is_reworded: bool) -> list[Choice]:
        """The choices, with each accepted fact going to those agents too. One that was accepted earlier goes now."""
        sending = self._sending()
        recipients = sending.recipients(also, everywhere)
        if not any(choice.accept and new_facts(choice.candidate, choice.text) for choice in choices):
            raise UsageError(Phrase("Accept a candidate with a new fact, to have something to send to other agents."))

        def widened(choice: Choice) -> Choice:
            candidate, status = choice.candidate, self.candidates.status(choice.candidate)
            if status is Status.EDITED and choice.text == candidate.text and not (is_reworded or candidate.is_edited):
                raise UsageError(Phrase("You accepted {id} in other words. Give them again with --text.", id=choice.id))
            asked = [new for new in candidate.additions if not (new.is_courtesy and new.owner in recipients)]
            candidate = replace(candidate, additions=asked)
            wider = sending.widened(candidate, choice.text, recipients)
            if status in APPLIED:
                wider = replace(wider, additions=wider.additions[len(candidate.additions) :])
            return replace(choice, candidate=wider, is_applied=status in APPLIED)

        return [widened(choice) if choice.accept and choice.text else choice for choice in choices]

    @property
    def _applying(self) -> Applying:
        return Applying(self.candidates, self.writer)

    def _sending(self) -> Sending:
        stores = self.writer.planner.stores
        return Sending(Destinations(stores), read_memory(stores, self.writer.journal.ledger, None).entries)

    def apply(self, choices: Sequence[Choice], dry_run: bool, report: str | None = None) -> Ratified:
        """One change, all or nothing."""
        change, new, numbers = None, [], [choice.candidate.number or 0 for choice in choices]
        if choices:
            with self.writer.changing():
                if new := [choice for choice in choices if self._is_new(choice)]:
                    made = self._applying.fitted(new)
                    touches, left = (
                        {edit.store for edit in self._applying.edits(made)},
                        list(copies_left(self._applying, new)),
                    )
                    planned = partial(self._applying.planned, made, [] if dry_run else self._applying.kept_open(new))
                    done = planned() if dry_run else self.writer.apply(touches, planned)
                    numbers += [decision.candidate for decision in done.decisions]
                    left += about_room(self.writer.journal.archive, new, made, done)
                    change = summarise(done, self.writer.planner.stores, left + after_forgetting(done, self.forgotten))
                if not dry_run:
                    self._show(numbers, report)
        return Ratified(
            change,
            [choice for choice in new if choice.accept],
            [choice for choice in new if not choice.accept],
            [choice for choice in choices if choice not in new],
            self.chooser(report).open_ids(),
        )

    def shown(self, change: Change) -> Change:
        """For a change that was made without `apply`, as an undo is: let the reports show what it decided."""
        if change.id and change.decisions:
            # Another command has the lock. A stamp that is out of date is never acted on.
            with suppress(SintesisError), self.writer.changing():
                self._show([decision.candidate for decision in change.decisions], None)
        return change

    def obstacle(self, choices: Sequence[Choice], with_room: bool = True) -> str:
        """Why the accepted ones can't be applied to memory as it is now, or nothing."""
        try:
            for choice in (choice for choice in choices if choice.accept):
                refuse_if_premature(choice.candidate, self.candidates, time.time())
            self.writer.planner.plan(self._applying.edits(self._applying.fitted(choices)), check_room=with_room)
        except SintesisError as error:
            return Phrase("{problem}", problem=_Foreseen(error.problem))
        return ""

    def blocking(self, choices: list[Choice]) -> tuple[int, str] | None:
        """If the whole can't be applied: the position of the last choice that stands in the way, and why."""
        if not (problem := self.obstacle(choices)):
            return None
        accepted = [position for position, choice in enumerate(choices) if choice.accept][::-1]
        for position in accepted:
            if alone := self.obstacle([choices[position]], with_room=False):
                return position, alone
        enough = (p for p in accepted if not self.obstacle(choices[:p] + choices[p + 1 :]))
        now, full = self.space_after([]), [store for store, room in self.space_after(choices).items() if room.is_over]
        adding = (p for p in accepted if any(self.space_after([choices[p]])[s].used > now[s].used for s in full))
        return next(chain(enough, adding, accepted)), problem

    def space_after(self, choices: Sequence[Choice]) -> dict[StoreId, Space]:
        return self._applying.forecast(
            [replace(c.candidate, text=c.text) for c in self._applying.fitted(choices) if c.accept]
        )

    def forgotten(self) -> list[Forgetting]:
        """A topic is forgotten for as long as a change that forgot it stands."""
        applied = set(self.candidates.runs_listing(*APPLIED))
        requests = [run.forgetting for run in self.runs.find(TaskName.FORGET, "reported") if run.id in applied]
        return [request for request in requests if request and request.topic != ERASED]

    def cherished(self, memory: Memory, now: float) -> set[tuple[StoreId, str]]:
        """The places of the entries that the person has accepted or written lately."""
        chosen = self.writer.journal.ledger.chosen_since(now - _LATELY)
        return {entry.place for entry in memory.entries if entry.place in chosen}

    def settled(self, memory: Memory) -> Settled:
        topics = [Topic(forgetting.topic) for forgetting in self.forgotten()]
        rejected = [c for c in self.candidates.having(Status.REJECTED) if c.kind not in (Kind.DIARY, Kind.FORGET)]
        rejected = [as_rejected_by(candidate, time.time()) for candidate in rejected]
        profiles = profiles_among(memory.notes.values())
        return Settled(memory.entries, list(memory.notes), rejected, topics, memory.descriptions, profiles)

    def _show(self, numbers: Sequence[int], named: str | None) -> None:
        """In every report that lists one of them, and in the file that was named, which may be a copy."""
        reports = [self.runs.report_of(run) for run in self.candidates.runs_showing(numbers)]
        with suppress(SintesisError):
            reports += [find_report(self.runs, named)] if named else []
        show_decisions({filed.path: filed for filed in reports}.values(), self.candidates, self.language)

    def _reworded(self, choices: list[Choice], text: str | None, target: str | None) -> list[Choice]:
        accepted = [choice for choice in choices if choice.accept]
        if len(accepted) != 1 or (
            target and accepted[0].candidate.category not in (*CARRIED_OVER, Category.PASSED_OVER)
        ):
            raise UsageError(Phrase("--text and --target go with exactly one id, and --target only with an A, B or C."))
        choice = accepted[0]
        reworded = replace(choice, text=choice.text if text is None else text.strip())
        if target:
            reworded = replace(reworded, candidate=self._moved(choice.candidate, reworded.text, target))
        return [reworded if other is choice else other for other in choices]

    def _moved(self, candidate: Candidate, text: str, target: str) -> Candidate:
        stores = self.writer.planner.stores
        names, destinations = [store.id for store in stores.of_agents], Destinations(stores)
        if target.lower() in names:
            return candidate.added_to(StoreId(target.lower()))
        if not destinations.is_agent(target):
            choices = ", ".join([*names, *stores.agents])
            raise UsageError(Phrase("The target must be one of {names}.", names=choices))
        is_personal = candidate.is_personal or candidate.store == USER
        place = Sending(destinations, []).place(destinations.named(target), text, is_personal)
        return candidate.added_to(place.store, place.scope)

    def _is_new(self, choice: Choice) -> bool:
        status = self.candidates.status(choice.candidate)
        if status in APPLIED and not choice.accept:
            raise SintesisError(
                Phrase("{id} was accepted already, so it can't be rejected. Nothing was changed.", id=choice.id),
                Phrase("Take that change back with `sintesis undo`; `sintesis log` gives its number."),
                reply=("undo",),
            )
        if choice.accept and status not in APPLIED:
            refuse_if_premature(choice.candidate, self.candidates, time.time())
        if choice.candidate.kind is Kind.GRAVESTONE or (choice.candidate.action == "none" and not choice.accept):
            return False
        if status in APPLIED and choice.is_applied:
            return bool(choice.candidate.additions)
        return status not in (APPLIED if choice.accept else (Status.REJECTED,))


@dataclass(frozen=True)
class _Foreseen:
    """An error's problem, told before anything was tried."""

    problem: str

    def worded(self, _: Language) -> str:
        return _.of(self.problem).replace(f" {_('Nothing was changed.')}", "").replace(" Nothing was changed.", "")


def _without_copies(choices: Sequence[Choice]) -> list[Choice]:
    return [
        replace(choice, candidate=replace(choice.candidate, twins=[], copies=[], additions=[])) for choice in choices
    ]
