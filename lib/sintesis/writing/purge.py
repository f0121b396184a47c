"""`forget --purge`: the one true deletion. It lists every copy that we hold of a secret, erases them, and checks."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sintesis import limits
from sintesis.errors import SintesisError
from sintesis.places import Places
from sintesis.records import ERASED, Fate, TaskName
from sintesis.records.candidates import APPLIED
from sintesis.records.changes import Change
from sintesis.secrets.known import is_distinctive
from sintesis.state.runs import Run
from sintesis.state.state import State
from sintesis.state.stored import to_json
from sintesis.state.upgrade import copies_of
from sintesis.text.words import count, fold
from sintesis.textfile import write_atomically
from sintesis.writing import traces, trash
from sintesis.writing.erasing import Eraser, secret_named, texts_in
from sintesis.writing.memory import read_memory
from sintesis.writing.moves import folders_of
from sintesis.writing.purge_records import Records
from sintesis.writing.writer import Writer

_TEXT_FILES = (".md", ".json", ".txt", ".trashed")


@dataclass(frozen=True)
class Erasure:
    what: str
    carry_out: Callable[[], object] = field(default=lambda: None, compare=False)


class Purge:
    """Make and use it under the change lock. Repeating it after a kill finishes the work."""

    def __init__(self, writer: Writer, state: State, places: Places, name: str, folder: Path | None) -> None:
        writer.observe()
        self._writer, self._state, self._places = writer, state, places
        stores, changes = writer.planner.stores, state.journal.done()
        now = writer.moves.places_now(each for change in changes for each in folders_of(change))
        read = {run.memory_dir for run in state.runs.find()}
        # An agent's folder may be a whole project or home, of which only some files are memory.
        owned = [step for change in changes for step in change.steps if step.scope]
        plain = {now[old] for change in changes for old in folders_of(change)} - {now[step.folder] for step in owned}
        self._folders = sorted(each for each in {*plain, *read, folder} if each and each.is_dir())
        with_trash = {*(now[step.folder] for step in owned), *(each.path for each in stores.agent_folders)}
        self._agents_trash = sorted(each / trash.TRASH for each in with_trash)
        self._agents_files = [path for each in stores.agent_folders for path in each.paths()]
        self._agents_files += {now[step.folder] / step.store.path_within(step.depth) for step in owned}
        named = [stores.folder(each) for each in self._folders]
        notes = [(note.store, note.searchable) for each in named for note in (*each.notes(), *each.logs())]
        self._memory = [*read_memory(stores, state.journal.ledger, None).texts, *notes]
        self._tag = state.prints.known().digest(fold(name))
        others = [text for path in (*self._files(), *self._their_files()) for text in _texts_of(path)]
        self.secret = secret_named(name, self._memory, changes, others, self._earlier_values())
        forgotten, memory = list(_forgotten_for(state, name, changes)), "\n".join(text for _, text in self._memory)
        self._eraser = Eraser(self.secret, forgotten, memory)
        self._thorough = Eraser(self.secret, forgotten, memory, is_thorough=True)
        self._records = Records(state, self.secret, self._eraser, memory)
        # A folder's trash keeps what left it, so one that we can't find may hold the secret still.
        holders = (change for change in changes if change.purged or self._eraser.moves_it(change.steps))
        trashed = (old for change in holders for old in folders_of(change) - change.new_folders)
        self.missing = sorted({old for old in trashed if not now[old].is_dir()})

    def erasures(self, cancel: Callable[[Run], None]) -> list[Erasure]:
        """All that will happen, in order. Our database comes last, since it is what tells the label's value."""
        found, in_use = [], set()
        for run in self._state.runs.find(None, "queued", "failed"):
            if self._eraser.document(material := to_json(self._state.runs.material(run))) != material:
                found.append(Erasure(f"the {run.status} {run.kind} run: cancelled", partial(cancel, run)))
            else:
                in_use |= {part.token for part in run.parts}
        bundles = {bundle for each in self._folders for bundle in each.glob(f"**/{trash.TRASH}/*/")}
        # Other programs keep a .trash/ too, so in an agent's folder only what has our manifest is ours.
        bundles |= {path.parent for each in self._agents_trash for path in trash.manifests(each.parent)}
        for bundle in sorted(bundles):
            found += self._in_trash(bundle)
        for path in self._files():
            # A prompt or a raw answer is of no further use, so it loses even a word that may mean something else.
            is_spent = path.is_relative_to(self._places.jobs) and in_use.isdisjoint(path.parts)
            found += self._in_file(path, self._thorough if is_spent else self._eraser)
        for store in self._writer.planner.stores.of_agents:
            erase = partial(store.erase_residue, self._is_secret_name, self._writer.lock_seconds)
            if residue := store.residue(self._is_secret_name):
                found.append(Erasure(f"{store.id.name}: {'; '.join(residue)}", erase))
        for copy in copies_of(self._places.state):
            found.append(Erasure(f"{copy}: deleted, the copy from before an upgrade", copy.unlink))
        found.append(Erasure(f"{self._places.history}: rebuilt from the changes", self._writer.history.erase))
        return found + [Erasure(what) for what in self._records.listing()]

    def erase(self, erasures: Sequence[Erasure]) -> None:
        """Prints of the values stay. They keep it out of later prompts, and let a second purge look for it again."""
        prints = self._state.prints
        prints.keep(prints.known(self._tag).add(filter(is_distinctive, self.secret.values)), self._tag)
        for erasure in erasures:
            erasure.carry_out()
        self._records.erase()
        self._writer.update_history()

    def remains(self) -> tuple[list[Path], list[Path]]:
        """The places whose bytes still hold it, and those that could not be read."""
        found, unread = traces.holding(self._roots(), self.secret.is_in)
        return found, [*unread, *self._writer.planner.stores.unread_homes]

    def still_in(self) -> list[str]:
        """The stores that hold it, or its label."""
        secret = self.secret
        holding = {store for store, text in self._memory if secret.is_in(text) or secret.is_named_in(text)}
        return sorted(set(map(self._writer.planner.stores.where, holding)))

    def lookalikes(self) -> int:
        """How many entries of memory and the archive keep a word that is also the secret."""
        texts = {*(text for _, text in self._memory), *self._records.archived()}
        return sum(bool(self.secret.as_a_word(text)) and not self.secret.is_in(text) for text in texts)

    def _theirs(self) -> list[Path]:
        lists = [path for store in self._writer.planner.stores.of_agents for path in store.paths()]
        return [*lists, *self._folders, *self._agents_files, *self._agents_trash]

    def _roots(self) -> list[Path]:
        return [*self._theirs(), self._places.home, *(filed.path for filed in self._state.runs.filed())]

    def _their_files(self) -> set[Path]:
        paths = (path for root in self._theirs() for path in (root.rglob("*") if root.is_dir() else [root]))
        return {path for path in paths if set(path.suffixes) & {*_TEXT_FILES}}

    def _files(self) -> list[Path]:
        """A reports folder outside our home may hold other people's files, so only the reports that we wrote count."""
        places = self._places
        ours = [*places.jobs.rglob("*"), *places.reports.rglob("*"), *places.home.glob("*.log"), places.tick]
        return sorted({path for path in (*ours, *(filed.path for filed in self._state.runs.filed())) if path.is_file()})

    def _earlier_values(self) -> set[str]:
        """Once our own copies are gone, only their prints say what the label stood for."""
        values: set[str] = set()
        if known := self._state.prints.known(self._tag):
            for text in traces.texts(self._roots()):
                values |= {text[start:end] for start, end in known.occurrences(text)}
        return values

    def _is_secret_name(self, name: str) -> bool:
        """An agent may index a part of a phrase, such as its words with capitals."""
        is_part = " " in name and any(name in value for value in self.secret.values)
        return is_part or self.secret.is_in(name) or self.secret.is_bare_word(name)

    def _in_trash(self, bundle: Path) -> Iterator[Erasure]:
        try:
            steps = trash.read_manifest(bundle / trash.MANIFEST)[1]
        except SintesisError:  # a damaged manifest must not shelter the secret
            steps = []
        if self._eraser.moves_it(steps):
            yield Erasure(f"{bundle}: deleted, with its {count(len(steps), 'cut')}", partial(shutil.rmtree, bundle))
        else:
            for path in sorted(filter(Path.is_file, bundle.iterdir())):
                yield from self._in_file(path, self._eraser)

    def _in_file(self, path: Path, eraser: Eraser) -> Iterator[Erasure]:
        if path.suffix == ".png" and path.is_relative_to(self._places.jobs):
            yield Erasure(f"{path}: deleted, since a screenshot can't be searched", path.unlink)
            return
        text = path.read_bytes().decode(errors="replace")
        if (erased := eraser.document(text)) != text:
            lines = count(erased.count(ERASED) - text.count(ERASED) or 1, "line")
            yield Erasure(f"{path}: {lines}", partial(write_atomically, path, erased))


def _texts_of(path: Path) -> list[str]:
    with suppress(OSError):  # the search afterwards names what can't be read
        if path.is_file() and path.stat().st_size <= limits.REPORT_BYTES:
            return list(texts_in(path.read_bytes().decode(errors="replace")))
    return []


def _forgotten_for(state: State, name: str, changes: Sequence[Change]) -> Iterator[str]:
    """The entries that the user has had cut or removed for this very purge."""
    runs = state.runs.find(TaskName.FORGET, "reported")
    asked = [run for run in runs if run.forgetting and fold(run.forgetting.topic) == fold(name)]
    labels = {c.number: c.id for run in asked for c in state.runs.report_of(run.id).report.candidates}
    for change in changes:
        accepted = {labels.get(decision.candidate) for decision in change.decisions if decision.after in APPLIED}
        yield from (s.old for s in change.steps if s.old and s.fate is Fate.FORGOTTEN and s.label in accepted)
