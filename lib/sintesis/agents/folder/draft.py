"""Edits tried on copies of a folder's notes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from sintesis.agents.folder.links import Links
from sintesis.agents.folder.notes import Block, Note
from sintesis.agents.folder.overflow import gaps_after, pointer_to, points_to, with_moved, with_pointer
from sintesis.agents.store import mode_of, pass_over_taken
from sintesis.errors import SintesisError
from sintesis.records import Fate, StoreId, fingerprint
from sintesis.records.changes import Edit, Plan, Rewrite, Step
from sintesis.records.notices.writing import Writing
from sintesis.translation import Phrase

if TYPE_CHECKING:
    from sintesis.agents.folder.store import Folder


class Draft:
    def __init__(self, folder: "Folder") -> None:
        self._folder = folder
        self._before: dict[StoreId, str | None] = {}
        self._notes: dict[StoreId, Note | None] = {}
        self._steps: list[Step] = []

    def plan(self, edits: Sequence[Edit]) -> Plan:
        removals = {edit.store: edit for edit in edits if edit.old and edit.old.is_file}
        others = [edit for edit in edits if edit.store not in removals]
        self._change_blocks(others)
        for edit in (edit for edit in others if not edit.old):
            is_word_for_word = edit.as_file or edit.fate is Fate.UNDONE
            for formed in [edit] if is_word_for_word else self._folder.form(edit, self._note):
                if formed.old:
                    self._change_blocks([formed])
                else:
                    self._add(formed)
        self._remove_files(removals)
        stores = dict.fromkeys(step.store for step in self._steps)
        return Plan(list(map(self._folder.own_step, self._steps)), list(map(self._rewrite, stores)))

    def _rewrite(self, store: StoreId) -> Rewrite:
        path, note = Path(store), self._notes[store]
        may_make = path.parents if self._folder.makes_folders else path.parents[: note.depth if note else 0]
        absent = takewhile(lambda folder: not folder.exists(), may_make)
        return Rewrite(
            store, self._before[store], note.content if note else None, mode_of(path), new_folders=len(list(absent))
        )

    def _note(self, store: StoreId) -> Note | None:
        if store not in self._notes:
            note = self._notes[store] = self._folder.note(store)
            self._before[store] = note.content if note else None
        return self._notes[store]

    def _change_blocks(self, edits: Iterable[Edit]) -> None:
        """All at once, since a block is known by its place in the file as read."""
        texts: dict[StoreId, dict[Block, str]] = defaultdict(dict)
        moving: dict[StoreId, dict[Block, Edit]] = defaultdict(dict)
        for edit, old in ((edit, edit.old) for edit in edits if edit.old):
            block = note.find(old.key) if (note := self._note(edit.store)) else None
            if not block or block in texts[edit.store]:
                pass_over_taken(edit, old)
            elif block.text != edit.text:
                texts[edit.store][block] = edit.text
                self._steps.append(edit.step(block.text, edit.text or None))
                if edit.is_for_room:
                    moving[edit.store][block] = edit
        for store, changed in texts.items():
            if note := self._notes[store]:
                gaps = dict.fromkeys(gaps_after(note, moving[store]), "")
                self._notes[store] = note.rewritten(changed | gaps)
                self._overflow(note, moving[store])

    def _overflow(self, source: Note, moved: dict[Block, Edit]) -> None:
        """Put what left a note for room in its overflow, and leave a line that leads there."""
        limit = self._folder.limits().get(source.store) if moved else None
        if not (limit and (store := limit.overflow_of(source.store))):
            return
        edit, note = next(iter(moved.values())), self._note(store) or self._folder.parse(store, "")
        self._notes[store] = with_moved(note, source, list(moved))
        self._steps += [replace(edit, store=store).step(None, block.text) for block, edit in moved.items()]
        rest = self._notes[source.store] or source
        if not points_to(rest.content, store, source.store):
            self._notes[source.store] = with_pointer(rest, pointer := pointer_to(store, source.store))
            self._steps.append(edit.step(None, pointer))

    def _add(self, edit: Edit) -> None:
        note, parse = self._note(edit.store), self._folder.parse
        if edit.as_file and note and note.content != edit.text:
            raise SintesisError(
                Phrase("{store} exists again, with other content.", store=edit.store),
                Phrase("Move that file away first."),
            )
        if note and (edit.as_file or note.find(fingerprint(edit.text))):
            return
        if edit.as_file:
            self._notes[edit.store] = parse(edit.store, edit.text)
        else:
            self._notes[edit.store] = self._folder.inserted(note or parse(edit.store, ""), edit.text)
        self._steps.append(edit.step(None, edit.text))

    def _remove_files(self, edits: dict[StoreId, Edit]) -> None:
        """Links and index lines that lead to a removed file go with it."""
        removed: dict[StoreId, Note] = {}
        for store, edit in edits.items():
            if note := self._note(store):
                removed[store], fate, self._notes[store] = note, edit.fate, None
                self._steps.append(replace(edit.step(note.content, None), as_file=True))
        listed = [*self._folder.notes(), *self._folder.logs()] if removed else []
        staying = [note for each in listed if (note := self._note(each.store))]
        links = Links([*staying, *removed.values()])
        for note in staying:
            if cleaned := dict(note.dead_links(links.dying(note, removed))):
                self._notes[note.store] = note.rewritten(cleaned)
                self._steps += [
                    Step(note.store, block.text, text or None, "", fate, Writing.DEAD_LINK())
                    for block, text in cleaned.items()
                ]
