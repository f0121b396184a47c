"""`recall`: searching the archive and the diary."""

from dataclasses import dataclass

from sintesis.records import DIARY, Fate, in_folder
from sintesis.secrets.redact import redact
from sintesis.services import Workspace
from sintesis.state.archive import Archived, matching_terms
from sintesis.text.topic import Topic
from sintesis.text.words import printable
from sintesis.writing.memory import forgotten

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
    matches = [(matching_terms(query, text), text) for text in workspace.stores.entries(DIARY)]
    found += [Recalled(redact(text), "diary: a summary") for score, text in sorted(matches, reverse=True) if score]
    return [recalled for recalled in found if not any(topic.is_in(recalled.text) for topic in topics)]


def _is_in_file(workspace: Workspace, entry: Archived) -> bool:
    content = (workspace.stores.read(entry.store) or "").replace("\r\n", "\n")
    return "\n" + entry.text.replace("\r\n", "\n").strip("\n") + "\n" in f"\n{content}\n"
