"""From choices to the one change that makes them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sintesis.deciding.choices import Choice
from sintesis.deciding.copies import additions_for, fact_changes, following, new_facts
from sintesis.deciding.overlaps import is_made_by
from sintesis.deciding.splitting import of_copies
from sintesis.errors import SintesisError
from sintesis.records import Space, StoreId
from sintesis.records.candidates import Candidate, Category, Copy, Status
from sintesis.records.changes import Change, Decision, Edit
from sintesis.records.notices.writing import Writing
from sintesis.state.candidates import Candidates
from sintesis.text.words import one_line
from sintesis.translation import Phrase
from sintesis.writing.room import forecast, without_misfits
from sintesis.writing.trash import trash_for
from sintesis.writing.writer import Writer


@dataclass(frozen=True)
class Applying:
    candidates: Candidates
    writer: Writer

    def forecast(self, candidates: Sequence[Candidate]) -> dict[StoreId, Space]:
        return forecast(stores := self.writer.planner.stores, stores.space(), candidates)

    def fitted(self, choices: Sequence[Choice]) -> list[Choice]:
        """Memory may have filled up since the report, and a courtesy must not hold up its correction."""
        worded = [
            replace(c.candidate, text=c.text, additions=additions_for(c.candidate, c.text)) for c in choices if c.accept
        ]
        kept = ({new.store for new in candidate.additions} for candidate in without_misfits(worded, self.forecast))
        return [_adding_only_to(next(kept), choice) if choice.accept else choice for choice in choices]

    def edits(self, choices: Sequence[Choice]) -> list[Edit]:
        """A copy whose store won't take the words holds up no other, and is kept open."""
        stores = self.writer.planner.stores
        return [
            edit
            for edit in _edits(choices)
            if not (edit.if_present and not edit.store.is_note and stores[edit.store].vet(edit.text))
        ]

    def planned(self, choices: Sequence[Choice], kept: Sequence[Decision] = ()) -> Change:
        edits = self.edits(choices)
        plan, choices = self.writer.planner.plan(edits), sorted(choices, key=lambda c: not c.accept)
        decisions = [
            Decision(c.candidate.number or 0, self.candidates.status(c.candidate), _status(c))
            for c in choices
            if not c.is_applied
        ]
        decisions += [*self._made_too(choices, edits), *kept]
        verdicts = {verb: [c.id for c in choices if c.accept is (verb == "accept")] for verb in ("accept", "reject")}
        summary = "; ".join(f"{verb} {' '.join(ids)}" for verb, ids in verdicts.items() if ids)
        reports = ", ".join(dict.fromkeys(choice.report for choice in choices if choice.report))
        summary = f"ratify {reports}: {summary}" if reports else f"ratify: {summary}"
        trash = trash_for(plan.rewrites, plan.steps, summary, time.time())
        return Change("ratify", summary, plan.steps, plan.rewrites, decisions, trash)

    def _made_too(self, choices: Sequence[Choice], edits: Sequence[Edit]) -> list[Decision]:
        """Another report may ask for the very change that is accepted here."""
        made = [Copy(e.old, e.text) for e in edits if e.old and not self.writer.planner.is_overtaken(e)]
        named = {choice.candidate.number for choice in choices}
        return [
            Decision(candidate.number or 0, status, Status.ACCEPTED)
            for status in (Status.OPEN, Status.WAITING)
            for candidate in (self.candidates.having(status) if made else ())
            if candidate.number not in named and is_made_by(candidate, made)
        ]

    def left_open(self, choice: Choice) -> list[Copy]:
        """The copies that can't take the person's words, though these do end the fact."""
        if not choice.accept or choice.is_applied:
            return []
        candidate, planner = choice.candidate, self.writer.planner
        if not any(fact_changes(replace(candidate, text=choice.text))):
            return []
        asked = {edit.old for edit in self.edits([choice])}
        proposed = {edit.old: edit for edit in candidate.edits(candidate.text)}
        others = (copy for copy in candidate.places if copy.entry not in asked)
        return [copy for copy in others if not planner.is_overtaken(proposed[copy.entry])]

    def kept_open(self, choices: Sequence[Choice]) -> list[Decision]:
        """They are stored as lapsed, so that they wait only for as long as the change stands."""
        kept = []
        for choice in choices:
            if copies := self.left_open(choice):
                self.writer.planner.plan(self.edits(choices))  # a change that is refused must store nothing
                doubt = Writing.WORDED_OTHERWISE(text=one_line(new_facts(choice.candidate, choice.text), 200))
                rest = replace(of_copies(choice.candidate, copies), category=Category.STALE, is_edited=False)
                rest = replace(rest, warnings=[doubt] * (choice.text not in ("", choice.candidate.text)))
                saved = self.candidates.save(self.candidates.run_of(choice.candidate), rest, Status.LAPSED)
                kept.append(Decision(saved.number or 0, Status.LAPSED, Status.WAITING))
        return kept


def _adding_only_to(stores: set[StoreId], choice: Choice) -> Choice:
    additions = [new for new in choice.candidate.additions if new.store in stores or not new.is_courtesy]
    return replace(choice, candidate=replace(choice.candidate, additions=additions))


def _edits(choices: Sequence[Choice]) -> list[Edit]:
    edits = []
    for choice in (choice for choice in choices if choice.accept):
        if not choice.text and not choice.candidate.old:
            raise SintesisError(
                Phrase("{id} has no text left to add.", id=choice.id),
                Phrase("Give it words, as with --text, or reject it."),
            )
        if choice.text and not choice.is_editable:
            raise SintesisError(
                Phrase("{id} removes a whole file, so it takes no text.", id=choice.id), Phrase("Accept it as it is.")
            )
        copies, additions = following(choice.candidate, choice.text), additions_for(choice.candidate, choice.text)
        made = replace(choice.candidate, copies=copies, additions=additions).edits(choice.text)
        for edit in made[len(made) - len(additions) :] if choice.is_applied else made:
            edits.append(replace(edit, reason=Writing.OVERRULED()) if choice.is_passed_over else edit)
    return edits


def _status(choice: Choice) -> Status:
    if not choice.accept:
        return Status.REJECTED
    return Status.EDITED if choice.candidate.is_edited or choice.text != choice.candidate.text else Status.ACCEPTED
