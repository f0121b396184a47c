"""Sending a fact to other agents than the one that was told."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from sintesis.deciding.copies import new_facts
from sintesis.deciding.destinations import Destinations
from sintesis.errors import SintesisError
from sintesis.records import USER, Entry, Scope
from sintesis.records.candidates import Addition, Candidate, Kind
from sintesis.records.notices.reach import Reach
from sintesis.text.bare import bare
from sintesis.text.projects import names_project
from sintesis.text.words import covers
from sintesis.translation import Phrase

_KEPT_IN_PROJECT = Reach.KEPT_IN_PROJECT(project="").code


@dataclass(frozen=True)
class Sending:
    """`entries` are all of memory, so that no agent is sent what it has."""

    destinations: Destinations
    entries: Sequence[Entry]

    def recipients(self, also: Sequence[str], everywhere: bool) -> list[Scope]:
        named = [self.destinations.named(name) for names in also for name in names.split(",")]
        return list(dict.fromkeys([*named, *map(Scope, self.destinations.agents if everywhere else [])]))

    def widened(self, candidate: Candidate, text: str, recipients: Sequence[Scope]) -> Candidate:
        """With an addition for each recipient that wouldn't have the fact otherwise."""
        if not (fact := new_facts(candidate, text)):
            return candidate
        # To send on a fact that code only kept with its project for safety is to say that it is personal.
        is_personal = candidate.is_personal or candidate.store == USER
        is_personal |= any(getattr(line, "code", "") == _KEPT_IN_PROJECT for line in candidate.warnings)
        project = "" if is_personal else candidate.owner.project
        # Whoever has it for its own project needs it nowhere else.
        lacking = [
            each
            for each in recipients
            if not any(
                other.agent is each.agent and (other.project in ("", each.project or project))
                for other in candidate.reached
            )
        ]
        label = f"{PurePath(project).name}: " if project and not names_project(fact, project) else ""
        sent = [replace(each, label=label) for each in self.additions(label + fact, is_personal, lacking)]
        return replace(candidate, additions=[*candidate.additions, *sent])

    def is_worth_sending(self, candidate: Candidate) -> bool:
        """Whether it is a new fact about the person that some agent would still lack."""
        if candidate.kind is not Kind.NEW or not (candidate.is_personal or candidate.store == USER):
            return False
        try:
            return self.widened(candidate, candidate.text, self.recipients((), everywhere=True)) != candidate
        except SintesisError:  # and so would the command that sends it
            return False

    def additions(self, text: str, is_personal: bool, recipients: Sequence[Scope]) -> list[Addition]:
        lacking = (each for each in recipients if not any(covers(bare(e), text) for e in self._seen_by(each)))
        return list(dict.fromkeys(self.place(each, text, is_personal) for each in lacking))

    def place(self, recipient: Scope, text: str, is_personal: bool) -> Addition:
        """A project that the person names gets the fact, whatever it is about."""
        if not (addition := self.destinations.of(recipient, text, is_personal and not recipient.project)):
            raise SintesisError(
                Phrase("{agent} has no place for a new fact there. Nothing was changed.", agent=str(recipient)),
                Phrase("`sintesis doctor` shows its memory."),
            )
        return addition

    def _seen_by(self, recipient: Scope) -> list[str]:
        return [entry.text for entry in self.entries if recipient.sees(entry.owner)]
