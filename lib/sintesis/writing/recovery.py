"""Working out what an interrupted change had written, and what of that can safely be taken back.

The journal then tells what happened, in order: the part that was written, what others did next, and the recovery.
"""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from sintesis.agents.files import FileStore
from sintesis.agents.folder.notes import file_key
from sintesis.agents.store import Store, read_file
from sintesis.records import Entry, StoreId, fingerprint
from sintesis.records.changes import Change, Landed, Plan, Rewrite, Step
from sintesis.records.notices import Words
from sintesis.records.notices.writing import Writing
from sintesis.writing.plan import Planner

_IN_PART = " as far as is safe"


def find_landed(planner: Planner, change: Change) -> Landed:
    """Call it under the stores' locks."""
    parts = planner.divide(Plan(change.steps, change.rewrites))
    landed: Landed = dict.fromkeys(change.stores)
    if not change.progress:
        # The first release kept no evidence. But it wrote in order, so a file that it left unrenamed shows how far.
        if stop := next(filter(None, (store.stopped_at(part) for store, part in parts.items())), None):
            written = {rewrite.store for rewrite in change.rewrites[: change.rewrites.index(stop)]}
            return {store: store in written for store in landed}
    elif change.progress.landed is not None:
        return landed | change.progress.landed
    else:
        for store, part in parts.items():
            landed |= store.landed(part, change.progress.token)
    return landed


def written_part(change: Change, landed: Landed) -> Change:
    """What the journal keeps of it. It has decided nothing, so its candidates stay as they were."""
    part = replace(_only(change, _having(landed, True)), decisions=[], pins=[], notes=[], progress=None)
    if change.kind == "recovery":
        return replace(part, summary="Part of a recovery, itself interrupted", trash=[])
    return replace(part, kind="interrupted", summary=f"interrupted: {change.summary}", undoes=None)


def in_doubt(planner: Planner, change: Change, landed: Landed) -> list[Step]:
    """The steps that look made, though we can't know by whom. Memory is left as it is."""

    def holds(step: Step, text: str) -> bool:
        key = file_key(text) if step.as_file else fingerprint(text)
        return planner.stores[step.store].find(Entry(step.store, "", key)) is not None

    return [
        step
        for step in _only(change, _having(landed, None)).steps
        if (step.old and not holds(step, step.old)) or (step.new and holds(step, step.new))
    ]


def recovery_for(planner: Planner, change: Change, landed: Landed, doubtful: Collection[Step]) -> Change:
    """The change that takes back what landed. If `change` is itself a recovery, the one that makes the rest of it."""
    if change.kind == "recovery":
        owed = _inverse(_only(change, _having(landed, False)))
        summary, undoes = change.summary.removesuffix(_IN_PART), change.undoes
    else:
        owed = _only(change, _having(landed, True))
        summary, undoes = f"An interrupted change ({change.summary}) was rolled back", change.id
    gone = {store for store in change.stores if store.is_note and not Path(store).parent.is_dir()}
    again = {rewrite.store for rewrite in owed.rewrites if _was_written_again(planner.stores[rewrite.store], rewrite)}
    plan = planner.revert(_only(owed, owed.stores - gone - again), str(Writing.ROLLED_BACK()), strict=False)
    taken_back = {(step.store, step.new, step.old) for step in plan.steps}
    overtaken = {step.store for step in owed.steps if (step.store, step.old, step.new) not in taken_back}
    unknown = {step.store for step in doubtful}
    names = {step.store: step.where for step in change.steps}
    notes: list[Words] = [
        *change.notes,
        *(Writing.OVERTAKEN(store=names.get(store, store.name)) for store in sorted(overtaken - gone)),
        *(Writing.IN_DOUBT(store=names.get(store, store.name)) for store in sorted(unknown - gone)),
        *(
            Writing.FOLDER_GONE(folder=Path(store).parent)
            for store in sorted(gone & (owed.stores | _having(landed, None)))
        ),
    ]
    # A folder that is not back as it was keeps its trash.
    needed = {step.folder for step in change.steps if step.store.is_note and step.store in overtaken | unknown}
    spare = [file for file in change.trash if Path(file.store).parents[2] not in needed]
    return Change(
        "recovery",
        summary + (_IN_PART if notes else ""),
        plan.steps,
        [replace(r, stamp=planner.stores[r.store].stamp(r.store)) for r in plan.rewrites if r.after != r.before],
        trash=spare,
        undoes=undoes,
        notes=list(dict.fromkeys(notes)),
    )


def _was_written_again(store: Store, rewrite: Rewrite) -> bool:
    """Whether someone has written the very bytes that we wrote, as by removing our entry and adding it themselves."""
    if rewrite.after is None or rewrite.stamp is None or store.stamp(rewrite.store) in (None, rewrite.stamp):
        return False
    return isinstance(store, FileStore) and read_file(store.path_of(rewrite.store)) == rewrite.after


def _having(landed: Landed, verdict: bool | None) -> set[StoreId]:
    return {store for store, found in landed.items() if found is verdict}


def _only(change: Change, stores: Collection[StoreId]) -> Change:
    return replace(
        change,
        steps=[step for step in change.steps if step.store in stores],
        rewrites=[rewrite for rewrite in change.rewrites if rewrite.store in stores],
    )


def _inverse(change: Change) -> Change:
    return replace(
        change,
        steps=[step.reversed("") for step in reversed(change.steps)],
        rewrites=[replace(rewrite, before=rewrite.after, after=rewrite.before) for rewrite in change.rewrites],
    )
