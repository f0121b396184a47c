"""Which note a link means. Two notes of one memory may have the same file name, in different subfolders."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import PurePath

from sintesis.agents.folder.notes import Note, indexed_name, link_name, linked_names
from sintesis.records import StoreId


class Links:
    """A link never leads out of its own memory folder."""

    def __init__(self, notes: Iterable[Note]) -> None:
        self._notes: dict[object, list[Note]] = defaultdict(list)
        for note in notes:
            self._notes[note.memory].append(note)
        self._from: dict[object, dict[str, set[StoreId]]] = {}

    def seen_from(self, source: Note) -> dict[str, set[StoreId]]:
        """Each name that a link in the source may use, with the notes it could mean.

        A path means the file that it leads to. Failing that, a bare name means any note that has it.
        """
        folder = PurePath(source.store).parent
        if (key := (source.memory, folder)) not in self._from:
            exact, loose = defaultdict(set), defaultdict(set)
            for note in self._notes[source.memory]:
                is_beside = PurePath(note.store).parent == folder
                paths = [note.store] if is_beside else [note.store, os.path.relpath(note.store, folder)]
                for name in (
                    *(link_name(PurePath(path).as_posix()) for path in paths),
                    *(note.names if is_beside else ()),
                ):
                    exact[name].add(note.store)
                for name in (*note.names, link_name(note.path_in_folder)):
                    loose[name].add(note.store)
            self._from[key] = {**loose, **exact}
        return self._from[key]

    def listed_by(self, index: Note, line: str) -> set[StoreId]:
        """The note that a line of an index stands for."""
        name = indexed_name(line)
        return self.seen_from(index).get(name, set()) if name else set()

    def dying(self, source: Note, removed: Collection[StoreId]) -> dict[str, StoreId]:
        """The names in its links that lead nowhere once those notes are gone, each with a note that it meant."""
        meant = self.seen_from(source) if removed else {}
        used = ((name, meant[name]) for name in (linked_names(source.content) if meant else ()) if name in meant)
        return {name: min(stores) for name, stores in used if all(store in removed for store in stores)}
