"""`recall`: searching the archive and the diary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sintesis.agents.store import read_file
from sintesis.agents.stores import Stores
from sintesis.errors import SintesisError
from sintesis.records import Fate
from sintesis.records.changes import Step
from sintesis.secrets.redact import redact
from sintesis.state.archive import Archive, Archived, matching_terms
from sintesis.text.facts import lost
from sintesis.text.topic import Topic
from sintesis.text.words import printable, stems
from sintesis.writing.moves import Moves

_STANDING = {
    Fate.STALE: "no longer true",
    Fate.DEMOTED: "demoted for space; may still be true",
    Fate.FORGOTTEN: "forgotten on purpose",
    Fate.UNDONE: "taken back by an undo; may not be true",
    Fate.EDITED: "reworded by you; may no longer be true",
    Fate.VANISHED: "vanished outside Sintesis; may still be true",
    Fate.REWORDED: "reworded outside Sintesis; may no longer be true",
}


@dataclass(frozen=True)
class Recalled:
    """An archived entry, or else a paragraph of the diary."""

    text: str
    standing: str
    entry: Archived | None = None
    step: Step | None = None  # by which the entry left; it says whose memory that was


def recall(
    archive: Archive, stores: Stores, moves: Moves, query: str, forgotten: Sequence[str], with_forgotten: bool
) -> list[Recalled]:
    """Best match first. Of an entry that left several times, the last time counts."""
    topics = [] if with_forgotten else list(map(Topic, forgotten))
    latest: dict[tuple[str, str], Archived] = {}
    for entry in archive.search(printable(query)):
        earlier = latest.get((entry.store, entry.text))
        latest[entry.store, entry.text] = entry if not earlier or entry.id > earlier.id else earlier
    found = []
    held = {name: set(store.texts()) for name, store in stores.lists.items() if any(name == s for s, _ in latest)}
    steps = {entry: archive.step(entry.change, entry.store, entry.text) for entry in latest.values()}
    folders = moves.places_now(step.folder for step in steps.values() if step.store.is_note)
    for entry, step in steps.items():
        is_back = _is_in_file(step, folders) if entry.store.is_note else entry.text in held.get(entry.store, ())
        if with_forgotten or is_back or entry.fate is not Fate.FORGOTTEN:
            standing = _standing(entry, step)
            standing = f"in memory now (archived as: {standing})" if is_back else standing
            found.append(Recalled(entry.text, standing, entry, replace(step, row=None, new_row=None)))
    matches = [(matching_terms(query, text), text) for text in stores.diary.texts()]
    found += [Recalled(text, "diary: a summary") for score, text in sorted(matches, reverse=True) if score]
    return [recalled for recalled in found if not any(topic.is_in(recalled.text) for topic in topics)]


def _standing(entry: Archived, step: Step) -> str:
    """Only the facts that a change was about are no longer true."""
    if entry.fate is not Fate.STALE or entry.as_file:
        return _STANDING[entry.fate]
    gone = lost(entry.text, step.new or "")
    dropped = [fact for fact in gone if any(stems(other) >= stems(redact(fact)) for other in step.dropped)]
    outdated = [fact for fact in gone if fact not in dropped]
    if not dropped and (not step.new or stems(" ".join(outdated)) >= stems(entry.text)):
        return _STANDING[entry.fate]
    parts = {"no longer true in part": outdated, "left memory, but may still be true": dropped}
    told = [f"{what}: {', '.join(f'“{fact}”' for fact in facts)}" for what, facts in parts.items() if facts]
    return "; ".join(told) or "reworded; memory kept what it says"


def _is_in_file(step: Step, folders: Mapping[Path, Path]) -> bool:
    try:
        content = (read_file(folders[step.folder] / step.store.path_within(step.depth)) or "").replace("\r\n", "\n")
    except (SintesisError, OSError):  # the archive is needed most when a note is damaged
        return False
    return "\n" + (step.old or "").replace("\r\n", "\n").strip("\n") + "\n" in f"\n{content}\n"
