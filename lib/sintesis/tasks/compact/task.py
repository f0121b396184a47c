"""Proposing merges, shorter wordings, duplicates to drop and entries to demote."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sintesis.agents.folder.fullness import worded
from sintesis.digest.nearest import size_in_prompt
from sintesis.records import CROWDED, Entry, Space, StoreId, TaskName, where
from sintesis.records.candidates import Candidate, Category
from sintesis.records.notices import Words
from sintesis.records.notices.compact import Compact
from sintesis.records.notices.folders import Folders
from sintesis.records.report import Report
from sintesis.settings.schema import DigestSettings
from sintesis.state.runs import Material, Run
from sintesis.tasks.compact.verify import verify_merges
from sintesis.tasks.demotions import Places, demotions, spare_chars
from sintesis.tasks.entry_prompts import Checked, check_answers, in_prompts
from sintesis.tasks.note_demotions import NoteRoom
from sintesis.tasks.outcome import Outcome
from sintesis.tasks.rot.copies import duplicates
from sintesis.tasks.rot.layout import Layout, is_structure
from sintesis.tasks.task import Round, Task
from sintesis.text.index import INDEX_LINE
from sintesis.writing.memory import Memory

_DEMOTE_ABOVE, _DEMOTE_TO = 0.5, 0.45  # whoever runs `compact` wants room
_MOST_DEMOTIONS = 3
_NOTE_TO, _NOTE_AT_MOST = 0.8, 0.98  # for a crowded note; what is offered last goes only until a new entry fits
_NEARLY_ALL = 0.8  # an entry that is the whole file needs shortening, not demoting


class CompactTask(Task[None, Checked[Candidate]]):
    name = TaskName.COMPACT

    def prepare(self, request: None) -> tuple[Run, Round]:
        memory, caps = self.read_memory(self.settings.memory_dir), self.settings.digest
        entries = _worth_rewriting(memory, caps) if self.has_model else []
        digests = in_prompts(entries, self.calendar.day(time.time()), caps.total_chars)
        crowded = [f"{where(s, room.scope)} ({room})" for s, room in memory.space.items() if s in _crowded(memory)]
        return self.new_run(bool(digests)), Round(Material(digests), {"space": memory.whole, "crowded": crowded})

    def verify(self, run: Run, material: Material) -> Checked[Candidate]:
        return check_answers(run, material, verify_merges)

    def conclude(self, run: Run, material: Material, verified: Checked[Candidate]) -> Outcome:
        (merges, discarded), memory = verified, self.read_memory(run.memory_dir)
        known = self.decisions.settled(memory)
        found, sifted = known.sift(merges)
        layout = Layout(memory.entries, memory.notes.values())
        found = known.sift([*found, *filter(layout.spares_pinned, duplicates(layout))])[0]
        found += self._demotions(run, memory, found, known.rejected)
        warnings = [*memory.warnings, *_left_over(memory, found)]
        if not (found or discarded or sifted):
            nothing = "Nothing to compact: found no duplicate, and nothing to demote."
            return self.publisher.close_quietly(run, *warnings, *memory.skipped, nothing)
        candidates = [replace(candidate, category=Category.COMPACT) for candidate in found]
        today, notes = self.calendar.day(run.as_of), list[Words]([Compact.ARCHIVED()])
        report = Report(self.name, "compact", today, run.lane, candidates, discarded + sifted, warnings, notes)
        return self.publisher.publish(run, replace(report, space=memory.space), memory)

    def _demotions(
        self, run: Run, memory: Memory, found: list[Candidate], rejected: Sequence[Candidate]
    ) -> list[Candidate]:
        """A model's rewrites come first, and are all if they leave no file crowded."""
        space = memory.space_after(found)
        taken = {entry.place for c in (*found, *rejected) for entry in (*c.retired, *c.witnesses)}
        cherished, more = self.decisions.cherished(memory, time.time()), []
        if not run.parts or any(space[store].is_crowded for store in memory.whole):
            free = [entry for entry in memory.loaded if entry.place not in taken]
            more += [c for store in memory.whole for c in _making_room(free, store, space[store], cherished)]
        for store, room in space.items():
            if store.is_note and room.is_crowded:
                needed = _NOTE_AT_MOST if room.is_over else 1
                more += NoteRoom(memory, store, taken, cherished).demotions(room, _NOTE_TO, needed)
        return more


def _left_over(memory: Memory, found: list[Candidate]) -> Iterator[Words]:
    for store, room in memory.space_after(found).items():
        if store.is_note and (room.is_over or (room.is_crowded and room == memory.space[store])):
            wording = Folders.STILL_OVER if room.is_over else Folders.NEARLY_FULL
            yield wording(store=where(store, room.scope), space=worded(room))


def _making_room(entries: list[Entry], store: StoreId, room: Space, cherished: Places) -> list[Candidate]:
    """What is offered last comes up only in a crowded file that has nothing else, and one entry at a time."""
    if room.share <= _DEMOTE_ABOVE:
        return []
    chars = min(round(room.used - _DEMOTE_TO * room.limit), spare_chars(entries, store, cherished))
    found = demotions(entries, store, chars or int(room.is_crowded), cherished)[:_MOST_DEMOTIONS]
    return [c for c in found if c.old and len(c.old.text) < room.used * _NEARLY_ALL]


def _crowded(memory: Memory) -> set[StoreId]:
    """The notes that are short of characters. Shorter words don't help one that is short only of lines."""
    return {store for store, room in memory.space.items() if store.is_note and room.used > CROWDED * room.limit}


def _worth_rewriting(memory: Memory, caps: DigestSettings) -> list[Entry]:
    """The files whose room is limited, then as many of the folders' entries as one prompt takes, crowded notes' first.

    Their files' headings come too, since two entries that look alike may be about different things.
    """
    crowded = _crowded(memory)
    prose = [e for e in memory.blocks if not is_structure(e) or (e.store in crowded and INDEX_LINE.match(e.text))]
    room = caps.total_chars - sum(map(size_in_prompt, memory.loaded))
    headings: dict[StoreId, list[Entry]] = defaultdict(list)
    for entry in memory.blocks:
        if entry.text.startswith("#"):
            headings[entry.store].append(entry)
    chosen: set[Entry] = set()
    for entry in sorted(prose, key=lambda entry: (entry.store in crowded, len(entry.text)), reverse=True):
        shown = [entry, *headings.pop(entry.store, ())]
        room -= sum(map(size_in_prompt, shown))
        if room < 0 and not caps.full:
            break
        chosen.update(shown)
    return [*memory.loaded, *(entry for entry in memory.blocks if entry in chosen)]
