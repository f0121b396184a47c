"""Which note a link means. Two notes of one memory may have the same file name, in different subfolders."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import PurePath

from sintesis.agents.folder.notes import Note, link_name
from sintesis.records import StoreId


class Links:
    """Among the notes of one memory folder."""

    def __init__(self, notes: Iterable[Note]) -> None:
        self._notes = list(notes)
        self._from: dict[PurePath, dict[str, set[StoreId]]] = {}

    def seen_from(self, source: Note) -> dict[str, set[StoreId]]:
        """Each name that a link in the source may use, with the notes it could mean.

        A path means the file that it leads to. Failing that, a bare name means any note that has it.
        """
        folder = PurePath(source.store).parent
        if folder not in self._from:
            exact, loose = defaultdict(set), defaultdict(set)
            for note in self._notes:
                is_beside = PurePath(note.store).parent == folder
                paths = [note.store] if is_beside else [note.store, os.path.relpath(note.store, folder)]
                for name in (
                    *(link_name(PurePath(path).as_posix()) for path in paths),
                    *(note.names if is_beside else ()),
                ):
                    exact[name].add(note.store)
                for name in (*note.names, link_name(note.path_in_folder)):
                    loose[name].add(note.store)
            self._from[folder] = {**loose, **exact}
        return self._from[folder]

    def dying(self, source: Note, removed: Collection[StoreId]) -> dict[str, StoreId]:
        """The names that lead nowhere from the source once those notes are gone, each with a note that it meant."""
        meant = self.seen_from(source).items() if removed else ()
        return {name: min(stores) for name, stores in meant if all(store in removed for store in stores)}
