"""`undo`: taking back one change, and keeping what came after it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sintesis.errors import SintesisError
from sintesis.records import ERASED, FACTS, in_folder, name_of
from sintesis.records.candidates import APPLIED, Status
from sintesis.records.changes import Change, Decision, Rewrite, Step
from sintesis.services import Workspace
from sintesis.text import entry_file
from sintesis.writing.plan import check_room
from sintesis.writing.revert import Conflict, reverted


def undo(workspace: Workspace, number: int | None, dry_run: bool = False) -> Change:
    with workspace.changing() as writer:
        changes = workspace.journal.done()
        target = _last(changes) if number is None else _named(changes, number)
        redone = next((change for change in changes if change.id == target.undoes), None)
        summary = f"undo change {target.id} ({f'the undo of change {redone.id}' if redone else target.summary})"
        planned = partial(reversal, workspace, target, summary, redone)
        try:
            return planned() if dry_run else writer.apply(target.stores, planned)
        except Conflict as conflict:
            writer.observe()
            later = [c.id for c in workspace.journal.done() if any(step.old == conflict.text for step in c.steps)]
            if not later or later[-1] < target.id:
                raise
            first = workspace.places.command("undo", later[-1])
            remedy = f"Change {later[-1]} did that. Undo it first ({first}), or bring back one entry with `restore`."
            raise SintesisError(conflict.problem, remedy) from conflict


def undone(changes: Sequence[Change]) -> dict[int, int]:
    """Each change that stands undone, with the undo that did it."""
    by: dict[int, int] = {}
    for change in reversed(changes):
        if change.undoes and change.id not in by:
            by.setdefault(change.undoes, change.id)
    return by


def _last(changes: Sequence[Change]) -> Change:
    """Our newest change that still stands, so that repeating `undo` goes further back; failing that, the last undo."""
    by = undone(changes)
    ours = [change for change in changes if change.kind in ("ratify", "restore", "undo") and change.id not in by]
    if not ours:
        raise SintesisError("There is no change to undo.", "`sintesis log` lists the changes, also those of others.")
    return _named(changes, ([change for change in ours if change.kind != "undo"] or ours)[-1].id)


def _named(changes: Sequence[Change], number: int) -> Change:
    change = next((change for change in changes if change.id == number), None)
    if change is None:
        raise SintesisError(f"There is no change {number} to undo.", "`sintesis log` lists the changes.")
    if change.kind == "first":
        raise SintesisError(f"There is no change to undo in {number}: it is memory as first seen.", "Name a later one.")
    if by := undone(changes).get(number):
        raise SintesisError(f"Change {number} was undone already, by change {by}.", f"To redo it: sintesis undo {by}")
    if change.purged:
        raise SintesisError(f"Change {number} can't be undone: a purge erased its text.", "Add what you need anew.")
    return change


def reversal(workspace: Workspace, target: Change, summary: str, redone: Change | None = None) -> Change:
    """`redone` is the change that the target undid, if it is an undo. What leaves again does so for its old reason."""
    stores, rewrites = workspace.stores, []
    for theirs in target.rewrites:
        current = stores.read(theirs.store)
        ours = Rewrite(theirs.store, current, reverted(theirs, current), stores.mode(theirs.store, theirs.mode))
        if (ours.after or "").count(ERASED) > (current or "").count(ERASED):
            raise SintesisError(f"A purge erased part of what {name_of(ours.store)} held.", "Add what you need anew.")
        # What stood in a file before fitted well enough then, so only a mix with later edits is held to the limit.
        if ours.after not in (theirs.before, current):
            check_room(stores, [ours])
        rewrites.append(ours)
    firsts = {(step.store, step.old, step.new): step for step in redone.steps} if redone else {}
    steps = [step.reversed(summary) for step in reversed(target.steps)]
    for position, step in enumerate(steps):
        if first := firsts.get((step.store, step.old, step.new)):
            steps[position] = replace(step, fate=first.fate, reason=first.reason, quote=first.quote)
    decisions = [
        _taken_back(decision)
        for decision in target.decisions
        if workspace.candidates.status_of(decision.candidate) == decision.after  # else it was decided anew since
    ]
    return Change("undo", summary, _effective(workspace, steps, rewrites), rewrites, decisions, undoes=target.id)


def _effective(workspace: Workspace, steps: Sequence[Step], rewrites: Sequence[Rewrite]) -> list[Step]:
    """Without bringing back an entry that is back already."""
    coming = {r.store: Counter(entry_file.parse(r.after)) - Counter(entry_file.parse(r.before)) for r in rewrites}
    facts = set(workspace.stores.texts(FACTS)) if any(step.store == FACTS for step in steps) else set()
    effective = []
    for step in steps:
        workspace.stores.require(step.store)
        if step.store == FACTS:
            if step.old and step.old not in facts:
                raise Conflict(FACTS, step.old)
            is_back = step.new in facts
            facts = (facts - {step.old}) | ({step.new} if step.new else set())
        else:
            is_back = not in_folder(step.store) and step.new not in coming.get(step.store, ())
        if step.old or not is_back:
            effective.append(replace(step, new=None) if is_back else step)
    return effective


def _taken_back(decision: Decision) -> Decision:
    """Its box is still ticked, so a candidate that is undone must not be open again: a bare `ratify` would redo it."""
    before = Status.UNDONE if decision.after in APPLIED else decision.before
    return Decision(decision.candidate, decision.after, before)
