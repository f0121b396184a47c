"""`undo`: taking back one change, and keeping what came after it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sintesis.agents.store import Conflict
from sintesis.errors import SintesisError
from sintesis.places import Places
from sintesis.records import ERASED
from sintesis.records.candidates import APPLIED, Status
from sintesis.records.changes import Change, Decision
from sintesis.state.candidates import Candidates
from sintesis.translation import Phrase
from sintesis.writing.plan import Planner
from sintesis.writing.writer import Writer

_UNASKED = ("first", "outside", "interrupted", "recovery")


def undo(writer: Writer, candidates: Candidates, places: Places, number: int | None, dry_run: bool) -> Change:
    with writer.changing():
        changes = writer.journal.done()
        target = writer.moves.require(_last(changes) if number is None else _named(changes, number))
        redone = next((writer.moves.follow(change) for change in changes if change.id == target.undoes), None)
        summary = f"undo change {target.id} ({f'the undo of change {redone.id}' if redone else target.summary})"
        planned = partial(reversal, writer.planner, candidates, target, summary, redone)
        try:
            return planned() if dry_run else writer.apply(target.stores, planned)
        except Conflict as conflict:
            writer.observe()
            later = [c.id for c in writer.journal.done() if any(step.old == conflict.text for step in c.steps)]
            if not later or later[-1] < target.id:
                raise
            first = places.command("undo", later[-1])
            remedy = Phrase(
                "Change {number} did that. Undo it first ({command}), or bring back one entry with `restore`.",
                number=later[-1],
                command=first,
            )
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
    ours = [change for change in changes if change.kind not in _UNASKED and change.id not in by]
    if not ours:
        raise SintesisError(
            Phrase("There is no change to undo."), Phrase("`sintesis log` lists the changes, also those of others.")
        )
    return _named(changes, ([change for change in ours if change.kind != "undo"] or ours)[-1].id)


def _named(changes: Sequence[Change], number: int) -> Change:
    change = next((change for change in changes if change.id == number), None)
    if change is None:
        raise SintesisError(
            Phrase("There is no change {number} to undo.", number=number), Phrase("`sintesis log` lists the changes.")
        )
    if change.kind == "first":
        raise SintesisError(
            Phrase("There is no change to undo in {number}: it is memory as first seen.", number=number),
            Phrase("Name a later one."),
        )
    if by := undone(changes).get(number):
        raise SintesisError(
            Phrase("Change {number} was undone already, by change {by}.", number=number, by=by),
            Phrase("To redo it: sintesis undo {by}", by=by),
            reply=("undo", str(by)),
        )
    if change.purged:
        raise SintesisError(
            Phrase("Change {number} can't be undone: a purge erased its text.", number=number),
            Phrase("Add what you need anew."),
        )
    return change


def reversal(
    planner: Planner, candidates: Candidates, target: Change, summary: str, redone: Change | None = None
) -> Change:
    """The change that takes `target` back. If that is itself an undo, `redone` is what it undid."""
    plan, before = planner.revert(target, summary), {theirs.store: theirs.before for theirs in target.rewrites}
    for ours in plan.rewrites:
        if (ours.after or "").count(ERASED) > (ours.before or "").count(ERASED):
            raise SintesisError(
                Phrase("A purge erased part of what {store} held.", store=ours.store.name),
                Phrase("Add what you need anew."),
            )
        # What stood in a file before fitted well enough then, so only a mix with later edits is held to the limit.
        if ours.after not in (before[ours.store], ours.before):
            planner.stores[ours.store].check_room(ours)
    firsts = {(step.store, step.old or step.new): step for step in redone.steps} if redone else {}
    steps = [  # what leaves again does so for its first reason
        replace(step, fate=first.fate, reason=first.reason, quote=first.quote)
        if (first := firsts.get((step.store, step.old or step.new)))
        else step
        for step in plan.steps
    ]
    decisions = [
        _taken_back(decision)
        for decision in target.decisions
        if candidates.status_of(decision.candidate) == decision.after  # else it was decided anew since
    ]
    pins = [replace(pin, is_on=not pin.is_on) for pin in target.pins]
    return Change("undo", summary, steps, plan.rewrites, decisions, pins=pins, undoes=target.id)


def _taken_back(decision: Decision) -> Decision:
    """Its box is still ticked, so a candidate that is undone must not be open again: a bare `ratify` would redo it."""
    before = Status.UNDONE if decision.after in APPLIED else decision.before
    return Decision(decision.candidate, decision.after, before)
