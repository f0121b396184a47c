"""Noticing what an agent, or anyone else, has done to memory since we last looked."""

from collections.abc import Collection, Sequence

from rapidfuzz import fuzz, process, utils

from sintesis.agents.lists import EntryFile
from sintesis.agents.stores import Stores
from sintesis.records import Fate, StoreId
from sintesis.records.changes import Change, Rewrite, Step
from sintesis.state.journal import Journal
from sintesis.text import entry_file

_REWORDING = 70  # out of 100; below it, one entry went and an unrelated one came
_MOST_PAIRS = 250_000


def outside_change(stores: Stores, journal: Journal, only: Collection[StoreId] | None = None) -> Change | None:
    known = journal.last_seen()
    rewrites, steps = [], []
    for name, store in stores.lists.items():
        if only is not None and name not in only:
            continue
        if not isinstance(store, EntryFile):
            steps += steps_between(name, journal.ledger.texts(name), store.texts())
        elif (content := store.read()) != known.get(name):
            rewrites.append(Rewrite(name, known.get(name), content))
            steps += steps_between(name, entry_file.parse(known.get(name)), entry_file.parse(content))
    if only is None and journal.is_empty():
        return Change("first", "Memory as first seen", steps, rewrites)
    return Change("outside", "Changed outside Sintesis", steps, rewrites) if steps or rewrites else None


def steps_between(store: StoreId, before: Sequence[str], after: Sequence[str]) -> list[Step]:
    old, new = dict.fromkeys(before), dict.fromkeys(after)
    gone, came = [text for text in old if text not in new], [text for text in new if text not in old]
    steps = []
    for text in gone:
        if len(gone) * len(came) <= _MOST_PAIRS and (successor := _successor(text, came)):
            came.remove(successor)
            steps.append(Step(store, text, successor, fate=Fate.REWORDED))
        else:
            steps.append(Step(store, text, None, fate=Fate.VANISHED))
    return steps + [Step(store, None, text) for text in came]


def _successor(text: str, came: Sequence[str]) -> str | None:
    found = process.extractOne(
        text,
        came,
        scorer=fuzz.ratio,
        processor=lambda entry: utils.default_process(entry[:2_000]),
        score_cutoff=_REWORDING,
    )
    # A short entry that gains a fact looks little like what it was.
    return found[0] if found else next((entry for entry in came if entry.startswith(f"{text} ")), None)
