"""Going back: a whole change, one archived entry, or a memory folder from its own trash."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from sintesis.errors import SintesisError
from sintesis.hermes import entry_file
from sintesis.memory import trash
from sintesis.memory.changes import Change, Decision, Edit, Rewrite, Step
from sintesis.memory.plan import Plan, check_room, unwritable
from sintesis.memory.revert import Conflict, reverted
from sintesis.records import ERASED, FACTS, in_folder, name_of
from sintesis.review.candidates import APPLIED, Status
from sintesis.workflows.workspace import Workspace


def undo(workspace: Workspace, number: int | None, dry_run: bool = False) -> Change:
    with workspace.changing() as writer:
        changes = workspace.journal.done()
        target = _last(changes) if number is None else _named(changes, number)
        redone = next((change for change in changes if change.id == target.undoes), None)
        summary = f"undo change {target.id} ({f'the undo of change {redone.id}' if redone else target.summary})"
        planned = partial(_reversal, workspace, target, summary, redone)
        return planned() if dry_run else writer.apply(target.stores, planned)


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
    rows = {step.old: step.row for change in workspace.journal.done() for step in change.steps if step.row}
    for number in numbers:
        if not (entry := workspace.journal.archive.get(number)):
            raise SintesisError(f"The archive has no entry {number}.", "`sintesis recall WORDS` gives the numbers.")
        if text and entry.as_file:
            raise SintesisError(f"Entry {number} is a whole file, so it takes no text.", "Restore it as it is.")
        if text and (why := unwritable(entry.store, text)):
            raise SintesisError(f"That text can't be written: {why}.", "Give it other words.")
        edits.append(
            Edit("", entry.store, text or entry.text, reason="restored from the archive", as_file=entry.as_file)
        )

    def planned() -> Change:
        plan = Plan(workspace.stores, edits, check_words=False)  # it is what memory held, word for word
        check_room(workspace.stores, plan.rewrites)
        steps = [replace(step, new_row=rows.get(step.new)) if step.store == FACTS else step for step in plan.steps]
        return Change("restore", f"restore {' '.join(map(str, numbers))} from the archive", steps, plan.rewrites)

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
        changes = workspace.journal.done()
        written_by = {Path(file.store).resolve(): change for change in changes for file in change.trash}
        for manifest in manifests:
            rewrites, steps = trash.read_manifest(manifest)
            origin = written_by.get(manifest.resolve())
            trashed = Change("ratify", "", steps, rewrites, origin.decisions if origin else [])
            change = _reversal(workspace, trashed, f"restore from the trash {manifest.parent.name}")
            if any(rewrite.before != rewrite.after for rewrite in change.rewrites):
                is_all_of_it = origin and len(origin.stores) == len(rewrites)
                change = replace(change, kind="restore", undoes=origin.id if origin and is_all_of_it else None)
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


def _reversal(workspace: Workspace, target: Change, summary: str, redone: Change | None = None) -> Change:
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
