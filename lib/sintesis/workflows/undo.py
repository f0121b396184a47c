"""Going back: a whole change, one archived entry, or a memory folder from its own trash."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sintesis.errors import SintesisError
from sintesis.memory import trash
from sintesis.memory.changes import Change, Decision, Edit, Rewrite
from sintesis.memory.plan import Plan, check_room, unwritable
from sintesis.memory.revert import Conflict, reverted
from sintesis.records import FACTS
from sintesis.review.candidates import APPLIED, Status
from sintesis.workflows.workspace import Workspace


def undo(workspace: Workspace, number: int | None, dry_run: bool = False) -> Change:
    with workspace.changing() as writer:
        changes = workspace.journal.done()
        target = _last(changes) if number is None else _named(changes, number)
        summary = f"undo change {target.id} ({target.summary})"
        if dry_run:
            return _reversal(workspace, target, summary)
        return writer.apply(target.stores, lambda: _reversal(workspace, target, summary))


def undone(changes: Sequence[Change]) -> dict[int, int]:
    """Each change that stands undone, with the undo that did it."""
    by: dict[int, int] = {}
    for change in reversed(changes):
        if change.undoes and change.id not in by:
            by.setdefault(change.undoes, change.id)
    return by


def restore(
    workspace: Workspace, numbers: Sequence[int], text: str | None = None, dry_run: bool = False
) -> Change | None:
    """None if memory holds all of them already."""
    edits = []
    for number in numbers:
        if not (entry := workspace.journal.archive.get(number)):
            raise SintesisError(f"The archive has no entry {number}.", "`sintesis recall WORDS` gives the numbers.")
        if text and (why := unwritable(entry.store, text)):
            raise SintesisError(f"That text can't be written: {why}.", "Give it other words.")
        edits.append(
            Edit("", entry.store, text or entry.text, reason="restored from the archive", as_file=entry.as_file)
        )

    def planned() -> Change:
        plan = Plan(workspace.stores, edits, check_words=False)  # it is what memory held, word for word
        check_room(workspace.stores, plan.rewrites)
        return Change("restore", f"restore {' '.join(map(str, numbers))} from the archive", plan.steps, plan.rewrites)

    with workspace.changing() as writer:
        if not (change := planned()).steps:
            return None
        return change if dry_run else writer.apply({edit.store for edit in edits}, planned)


def restore_from_trash(workspace: Workspace, path: Path, dry_run: bool = False) -> Change | None:
    """`path` is a manifest, the folder that holds one, or a memory folder: then the newest that is not back yet."""
    named = path / trash.MANIFEST if path.is_dir() else path
    manifests = [named] if named.is_file() else trash.manifests(path.parent if path.name == trash.TRASH else path)
    if not manifests:
        raise SintesisError(f"There is no trash in {path}.", f"Name a memory folder that has a {trash.TRASH}/.")
    with workspace.changing() as writer:
        for manifest in manifests:
            rewrites, steps = trash.read_manifest(manifest)
            trashed = Change("ratify", "", steps, rewrites)
            if any(workspace.stores.read(rewrite.store) != rewrite.before for rewrite in rewrites):
                change = _reversal(workspace, trashed, f"restore from the trash {manifest.parent.name}")
                change = replace(change, kind="restore", undoes=None)
                return change if dry_run else writer.apply(change.stores, lambda: change)  # noqa: B023 - called at once
    return None


def _last(changes: Sequence[Change]) -> Change:
    """Our newest change that still stands, so that repeating `undo` goes further back; failing that, the last undo."""
    by = undone(changes)
    ours = [change for change in changes if change.kind in ("ratify", "restore", "undo") and change.id not in by]
    if not ours:
        raise SintesisError("There is no change to undo.", "`sintesis log` lists the changes, also those of others.")
    return _named(changes, ([change for change in ours if change.kind != "undo"] or ours)[-1].id)


def _named(changes: Sequence[Change], number: int) -> Change:
    change = next((change for change in changes if change.id == number), None)
    if change is None or change.kind == "first":
        raise SintesisError(f"There is no change {number} to undo.", "`sintesis log` lists the changes.")
    if by := undone(changes).get(number):
        raise SintesisError(f"Change {number} was undone already, by change {by}.", f"To redo it: sintesis undo {by}")
    if change.purged:
        raise SintesisError(f"Change {number} can't be undone: a purge erased its text.", "Add what you need anew.")
    return change


def _reversal(workspace: Workspace, target: Change, summary: str) -> Change:
    rewrites = []
    for rewrite in target.rewrites:
        current = workspace.stores.read(rewrite.store)
        rewrites.append(Rewrite(rewrite.store, current, reverted(rewrite, current), rewrite.mode))
    # What stood in a file before fitted well enough then, so only a mix with later edits is held to the limit.
    mixed = [ours for ours, theirs in zip(rewrites, target.rewrites, strict=True) if ours.after != theirs.before]
    check_room(workspace.stores, mixed)
    steps = [step.reversed(summary) for step in reversed(target.steps)]
    facts = {fact.content for fact in workspace.stores.facts()} if FACTS in target.stores else set()
    for position, step in enumerate(steps):
        if step.store == FACTS:
            if step.old and step.old not in facts:
                raise Conflict(FACTS, step.old)
            steps[position] = replace(step, new=None) if step.new in facts else step
            facts = (facts - {step.old}) | ({step.new} if step.new else set())
    decisions = [_taken_back(decision) for decision in target.decisions]
    return Change("undo", summary, steps, rewrites, decisions, undoes=target.id)


def _taken_back(decision: Decision) -> Decision:
    """Its box is still ticked, so a candidate that is undone must not be open again: a bare `ratify` would redo it."""
    before = Status.UNDONE if decision.after in APPLIED else decision.before
    return Decision(decision.candidate, decision.after, before)
