"""`ratify`: the only way from a candidate into memory."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sintesis.deciding.choices import Choice
from sintesis.errors import SintesisError
from sintesis.records.candidates import APPLIED, Kind, Status
from sintesis.records.changes import Change, Decision, Edit
from sintesis.services import Workspace
from sintesis.writing.plan import Plan, check_room
from sintesis.writing.trash import trash_for


@dataclass(frozen=True)
class Ratified:
    """`change` is None if every choice had been decided that way before."""

    change: Change | None
    accepted: list[Choice]
    rejected: list[Choice]
    repeated: list[Choice]


def ratify(workspace: Workspace, choices: Sequence[Choice], dry_run: bool = False) -> Ratified:
    """One change, all or nothing."""
    with workspace.changing() as writer:
        new = [choice for choice in choices if _is_new(workspace, choice)]
        accepted, rejected = [c for c in new if c.accept], [c for c in new if not c.accept]
        change = None
        if new and dry_run:
            change = _planned(workspace, accepted, rejected)
        elif new:
            touches = {edit.store for edit in edits_for(accepted)}
            change = writer.apply(touches, lambda: _planned(workspace, accepted, rejected))
    return Ratified(change, accepted, rejected, [choice for choice in choices if choice not in new])


def edits_for(accepted: Sequence[Choice]) -> list[Edit]:
    for choice in accepted:
        candidate = choice.candidate
        if not choice.text and not candidate.old:
            raise SintesisError(f"{candidate.id} has no text left to add.", "Give it words again, or reject it.")
        if choice.text and candidate.old and candidate.old.is_file:
            raise SintesisError(f"{candidate.id} removes a whole file, so it takes no text.", "Accept it as it is.")
    return [
        replace(edit, reason="you overruled a C") if choice.candidate.kind is Kind.PASSED_OVER else edit
        for choice in accepted
        for edit in choice.candidate.edits(choice.text)
    ]


def obstacle(workspace: Workspace, choices: Sequence[Choice], with_room: bool = True) -> str:
    """Why the accepted ones can't be applied to memory as it is now, or nothing."""
    try:
        plan = Plan(workspace.stores, edits_for([choice for choice in choices if choice.accept]))
        check_room(workspace.stores, plan.rewrites if with_room else [])
    except SintesisError as error:
        return error.problem.replace(" Nothing was changed.", "")
    return ""


def _is_new(workspace: Workspace, choice: Choice) -> bool:
    status = workspace.candidates.status(choice.candidate)
    if status in APPLIED and not choice.accept:
        raise SintesisError(
            f"{choice.candidate.id} was accepted already, so it can't be rejected. Nothing was changed.",
            "Take that change back with `sintesis undo`; `sintesis log` gives its number.",
        )
    if choice.candidate.kind is Kind.GRAVESTONE or (choice.candidate.action == "none" and not choice.accept):
        return False
    return status not in (APPLIED if choice.accept else (Status.REJECTED,))


def _planned(workspace: Workspace, accepted: Sequence[Choice], rejected: Sequence[Choice]) -> Change:
    plan = Plan(workspace.stores, edits_for(accepted))
    check_room(workspace.stores, plan.rewrites)
    decisions = [
        Decision(choice.candidate.number or 0, workspace.candidates.status(choice.candidate), _outcome(choice))
        for choice in (*accepted, *rejected)
    ]
    verdicts = (("accept", accepted), ("reject", rejected))
    summary = "; ".join(f"{verb} {' '.join(c.candidate.id for c in group)}" for verb, group in verdicts if group)
    reports = ", ".join(dict.fromkeys(choice.report for choice in (*accepted, *rejected) if choice.report))
    summary = f"ratify {reports}: {summary}" if reports else f"ratify: {summary}"
    trash = trash_for(plan.rewrites, plan.steps, summary, time.time())
    return Change("ratify", summary, plan.steps, plan.rewrites, decisions, trash)


def _outcome(choice: Choice) -> Status:
    if not choice.accept:
        return Status.REJECTED
    return Status.EDITED if choice.candidate.is_edited or choice.text != choice.candidate.text else Status.ACCEPTED
