"""Finding a memory folder that has moved since a change was made to it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sintesis.agents.files import staging_in
from sintesis.errors import SintesisError
from sintesis.records import StoreId
from sintesis.records.changes import Change
from sintesis.state.journal import Journal
from sintesis.writing.trash import MANIFEST


@dataclass(frozen=True)
class Moves:
    """A folder is looked for at the `memory_dir` setting, and at its old path relative to the homes.

    It is known by something that we left in it. A name alone proves nothing: every agent's is called "memory".
    """

    journal: Journal
    memory_dir: Path | None
    homes: Sequence[Path]

    def follow(self, change: Change) -> Change:
        """The change, with each note's path as it is now. A folder that can't be found keeps its old one."""
        now = self.places_now(folders_of(change))

        def moved(store: StoreId) -> StoreId:
            old = next((folder for folder in Path(store).parents if folder in now), None)
            return StoreId(now[old] / Path(store).relative_to(old)) if old else store

        progress = change.progress
        if progress and progress.landed:
            progress = replace(progress, landed={moved(store): found for store, found in progress.landed.items()})
        return replace(
            change,
            steps=[replace(step, store=moved(step.store)) for step in change.steps],
            rewrites=[replace(rewrite, store=moved(rewrite.store)) for rewrite in change.rewrites],
            trash=[replace(file, store=moved(file.store)) for file in change.trash],
            progress=progress,
        )

    def places_now(self, folders: Iterable[Path]) -> dict[Path, Path]:
        """Where each folder is. One that can't be found keeps its old path."""
        touching: dict[Path, list[Change]] = {folder: [] for folder in folders}
        for change in (*self.journal.done(), *self.journal.pending()) if touching else ():
            for folder in folders_of(change) & touching.keys():
                touching[folder].append(change)
        return {folder: self._find(folder, changes) for folder, changes in touching.items()}

    def require(self, change: Change) -> Change:
        """As `follow`, but it refuses if a folder can't be found."""
        change = self.follow(change)
        for folder in folders_of(change) - change.new_folders:
            if not folder.is_dir():
                raise SintesisError(
                    f"The memory folder {folder} is gone. Nothing was changed.",
                    "Move it back, or give its new place in the memory_dir setting or SINTESIS_MEMORY_DIR. "
                    "`sintesis restore --trash NEW_PLACE` works too, and `sintesis recall` shows what left it.",
                )
        return change

    def _find(self, old: Path, changes: Sequence[Change]) -> Path:
        marks = {
            staging_in(Path(step.store).parent.relative_to(old), change.progress.token)
            for change in changes
            for step in change.steps
            if change.progress and step.store.is_note and step.folder == old
        }
        marks |= {
            path.relative_to(old)
            for change in changes
            for file in change.trash
            if (path := Path(file.store)).name == MANIFEST and path.parents[2] == old
        }
        # One change leaves the same marks in each of its folders, and two agents' notes may read the same.
        others = {folder for change in changes for folder in folders_of(change)} - {old}
        others |= {Path(store).parent for change in changes for store in change.stores} - {old}
        for folder in (old, *self._likely(old)) if marks else ():
            if folder not in others and any(_exists(folder / mark) for mark in marks):
                return folder
        places = [] if old.is_dir() else [each for each in self._likely(old) if each not in others]
        return next((each for each in places if self._is_ours(each) and _holds_our_version(each, old, changes)), old)

    def _is_ours(self, folder: Path) -> bool:
        """Whether the settings name it, or the agent's home that it is in."""
        return folder == self.memory_dir or any(map(folder.is_relative_to, self.homes))

    def _likely(self, old: Path) -> Iterator[Path]:
        if self.memory_dir:
            yield self.memory_dir
        for anchor in dict.fromkeys(folder for home in self.homes for folder in (home, *home.parents)):
            yield from (anchor.joinpath(*old.parts[start:]) for start in range(1, len(old.parts)))


def folders_of(change: Change) -> set[Path]:
    depths = {step.store: step.depth for step in change.steps}
    return {Path(store).parents[depths.get(store, 0)] for store in change.stores if store.is_note}


def _holds_our_version(folder: Path, old: Path, changes: Sequence[Change]) -> bool:
    """For a folder with no trash: one of its notes is, to the byte, as we wrote it."""
    written: dict[Path, set[bytes]] = defaultdict(set)
    for rewrite in (rewrite for change in changes for rewrite in change.rewrites):
        if Path(rewrite.store).is_relative_to(old) and rewrite.after:
            written[folder / Path(rewrite.store).relative_to(old)].add(rewrite.after.encode())
    return any(path.is_file() and path.read_bytes() in versions for path, versions in written.items())


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # someone else's folder
        return False
