"""How full each file with a limit would be, were some candidates accepted."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from sintesis.agents.store import Store
from sintesis.agents.stores import Stores
from sintesis.errors import SintesisError
from sintesis.records import Space, StoreId
from sintesis.records.candidates import Candidate
from sintesis.records.changes import Edit
from sintesis.render.report import space_after


def forecast(stores: Stores, space: Mapping[StoreId, Space], candidates: Sequence[Candidate]) -> dict[StoreId, Space]:
    """A folder is asked for its plan, since a new note brings an index line, and a removed one takes its line along."""
    after = {**space, **space_after({s: room for s, room in space.items() if not s.is_note}, candidates)}
    edits: dict[Store, list[Edit]] = defaultdict(list)
    for candidate in (c for c in candidates if c.action != "none" and any(store.is_note for store in space)):
        for edit in (edit for edit in candidate.edits(candidate.text) if edit.store.is_note):
            edits[stores.holding(edit.store, edit.old.depth if edit.old else 0)].append(replace(edit, if_present=True))
    for folder, its_edits in edits.items():
        with suppress(SintesisError):  # for `ratify` to complain of
            rewrites = folder.plan(its_edits).rewrites
            after |= {r.store: room for r in rewrites if r.store in space and (room := folder.space(r))}
    return after


def without_misfits(
    candidates: Sequence[Candidate], space_after: Callable[[Sequence[Candidate]], Mapping[StoreId, Space]]
) -> list[Candidate]:
    """Less the courtesy additions to files that would be over their limit."""
    if not any(new.is_courtesy for candidate in candidates for new in candidate.additions):
        return list(candidates)
    full = {store for store, room in space_after(candidates).items() if room.is_over}
    return [
        replace(c, additions=[new for new in c.additions if not (new.is_courtesy and new.store in full)])
        for c in candidates
    ]


def notable(space: Mapping[StoreId, Space], after: Mapping[StoreId, Space] | None = None) -> dict[StoreId, Space]:
    """There may be an index for each of many projects, so one is shown only if it is nearly full or would change."""
    return {
        store: room
        for store, room in space.items()
        if not store.is_note
        or room.is_crowded
        or (room.scope and not room.scope.project and room.used)
        or (after and after.get(store, room) != room)
    }
