"""Looking back: `recall` in the archive and the diary, and `log` in the changes."""

from dataclasses import dataclass

from sintesis.digest.redact import redact
from sintesis.language.topic import Topic
from sintesis.language.words import printable
from sintesis.memory.changes import Change
from sintesis.records import DIARY, Fate, in_folder
from sintesis.state.archive import Archived, index_terms, query_terms
from sintesis.state.ledger import Life
from sintesis.workflows.current import forgotten
from sintesis.workflows.workspace import Workspace

_STANDING = {
    Fate.STALE: "no longer true",
    Fate.DEMOTED: "true, but demoted for space",
    Fate.FORGOTTEN: "forgotten on purpose",
    Fate.UNDONE: "taken back by an undo; may not be true",
    Fate.VANISHED: "vanished outside Sintesis; may still be true",
    Fate.REWORDED: "reworded outside Sintesis; may no longer be true",
}


@dataclass(frozen=True)
class Recalled:
    """Redacted, since an agent may read it. A paragraph of the diary has no `entry`."""

    text: str
    standing: str
    entry: Archived | None = None


@dataclass(frozen=True)
class Story:
    life: Life
    came: Change
    went: Change | None
    successor: Life | None


def recall(workspace: Workspace, query: str, with_forgotten: bool = False) -> list[Recalled]:
    """Best match first. Of an entry that left several times, the last time counts."""
    topics = [] if with_forgotten else [Topic(forgetting.topic) for forgetting in forgotten(workspace)]
    latest: dict[tuple[str, str], Archived] = {}
    for entry in workspace.journal.archive.search(printable(query)):
        earlier = latest.get((entry.store, entry.text))
        latest[entry.store, entry.text] = entry if not earlier or entry.id > earlier.id else earlier
    found = []
    held = {store: set(workspace.stores.texts(store)) for store in {s for s, _ in latest if not in_folder(s)}}
    for entry in latest.values():
        is_back = _is_in_file(workspace, entry) if in_folder(entry.store) else entry.text in held[entry.store]
        if with_forgotten or is_back or entry.fate is not Fate.FORGOTTEN:
            standing = f"in memory now (archived as: {_STANDING[entry.fate]})" if is_back else _STANDING[entry.fate]
            found.append(Recalled(redact(entry.text), standing, entry))
    matches = [(_matching(query, text), text) for text in workspace.stores.entries(DIARY)]
    found += [Recalled(redact(text), "diary: a summary") for score, text in sorted(matches, reverse=True) if score]
    return [recalled for recalled in found if not any(topic.is_in(recalled.text) for topic in topics)]


def changes_about(workspace: Workspace, query: str) -> list[Change]:
    """Newest first."""
    return [
        change
        for change in reversed(workspace.journal.done())
        if not query
        or _has_all(query, " ".join([change.summary, *(f"{s.old or ''} {s.new or ''}" for s in change.steps)]))
    ]


def stories(workspace: Workspace, query: str) -> list[Story]:
    changes = {change.id: change for change in workspace.journal.done()}
    lives = {life.id: life for life in workspace.journal.ledger.lives()}
    return [
        Story(life, changes[life.came], changes.get(life.went or 0), lives.get(life.successor or 0))
        for life in lives.values()
        if _has_all(query, life.text)
    ]


def _matching(query: str, text: str) -> int:
    return len(set(query_terms(query)) & set(index_terms(text).split()))


def _has_all(query: str, text: str) -> bool:
    return query.casefold() in text.casefold() or 0 < _matching(query, text) == len(query_terms(query))


def _is_in_file(workspace: Workspace, entry: Archived) -> bool:
    content = (workspace.stores.read(entry.store) or "").replace("\r\n", "\n")
    return "\n" + entry.text.replace("\r\n", "\n").strip("\n") + "\n" in f"\n{content}\n"
