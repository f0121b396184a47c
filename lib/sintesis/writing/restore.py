"""`restore`: bringing back archived entries, or a memory folder from its own trash."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sintesis.errors import SintesisError
from sintesis.records import Entry, Fate, StoreId, fingerprint
from sintesis.records.changes import Change, Edit
from sintesis.records.notices.writing import Writing
from sintesis.state.archive import Archived
from sintesis.state.candidates import Candidates
from sintesis.text.facts import lost
from sintesis.writing import trash
from sintesis.writing.undo import reversal
from sintesis.writing.writer import Writer


def restore(writer: Writer, numbers: Sequence[int], text: str | None, dry_run: bool) -> Change | None:
    """None if memory holds all of them already."""
    edits = []
    rows = {(s.store, s.old): s.row for change in writer.journal.done() for s in change.steps if s.row}
    for number in numbers:
        if not (entry := writer.journal.archive.get(number)):
            raise SintesisError(f"The archive has no entry {number}.", "`sintesis recall WORDS` gives the numbers.")
        if text and entry.as_file:
            raise SintesisError(f"Entry {number} is a whole file, so it takes no text.", "Restore it as it is.")
        if text and (why := writer.planner.unwritable(entry.store, text)):
            raise SintesisError(f"That text can't be written: {why}.", "Give it other words.")
        entry = replace(entry, store=_its_place(writer, entry))
        old, reason = _its_rewording(writer, entry), Writing.RESTORED()
        edits.append(Edit("", entry.store, text or entry.text, old, Fate.UNDONE, reason, as_file=entry.as_file))

    def planned() -> Change:
        plan = writer.planner.plan(edits, check_words=False)  # it is what memory held, word for word
        steps = [replace(step, new_row=rows.get((step.store, step.new))) for step in plan.steps]
        return Change("restore", f"restore {' '.join(map(str, numbers))} from the archive", steps, plan.rewrites)

    with writer.changing():
        if not (change := planned()).steps:
            return None
        return change if dry_run else writer.apply({edit.store for edit in edits}, planned)


def _its_place(writer: Writer, entry: Archived) -> StoreId:
    """Its folder may have moved."""
    step = writer.journal.archive.step(entry.change, entry.store, entry.text)
    writer.planner.require_listed([step.scope])
    return writer.moves.require(Change("restore", "", [step])).steps[0].store


def _its_rewording(writer: Writer, entry: Archived) -> Entry | None:
    """An entry that was reworded, or demoted in part, takes the new wording's place, or memory would hold both."""
    if entry.fate not in (Fate.REWORDED, Fate.DEMOTED):
        return None
    steps = (step for change in writer.journal.done() if change.id == entry.change for step in change.steps)
    new = next((step.new for step in steps if (step.store, step.old) == (entry.store, entry.text)), None)
    if entry.fate is Fate.DEMOTED and (not new or entry.store.is_note or lost(new, entry.text)):
        return None  # it went whole, or into a merged entry that holds more
    successor = Entry(entry.store, new or "", fingerprint(new or ""))
    return successor if writer.planner.stores[entry.store].find(successor) else None


def restore_from_trash(writer: Writer, candidates: Candidates, path: Path, dry_run: bool) -> Change | None:
    """`path` is a manifest, the folder that holds one, or a memory folder: then the newest that is not back yet."""
    named = path / trash.MANIFEST if path.is_dir() else path
    manifests = [named] if named.is_file() else trash.manifests(path.parent if path.name == trash.TRASH else path)
    if not manifests:
        raise SintesisError(f"There is no trash in {path}.", f"Name a memory folder that has a {trash.TRASH}/.")
    with writer.changing():
        changes = writer.journal.done()
        # A bundle's name is the microsecond of its change, so it is known wherever its folder has moved.
        written_by = {Path(file.store).parent.name: change for change in changes for file in change.trash}
        for manifest in manifests:
            rewrites, steps = trash.read_manifest(manifest)
            origin = written_by.get(manifest.resolve().parent.name)
            trashed = Change("ratify", "", steps, rewrites, origin.decisions if origin else [])
            change = reversal(writer.planner, candidates, trashed, f"restore from the trash {manifest.parent.name}")
            if any(rewrite.before != rewrite.after for rewrite in change.rewrites):
                is_all_of_it = origin and len(origin.stores) == len(rewrites)
                change = replace(change, kind="restore", undoes=origin.id if origin and is_all_of_it else None)
                return change if dry_run else writer.apply(change.stores, lambda: change)  # noqa: B023 - called at once
    return None
