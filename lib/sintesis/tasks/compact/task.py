"""Proposing merges, shorter wordings, duplicates to drop and entries to demote."""

import time
from collections import defaultdict
from dataclasses import replace

from sintesis.digest.nearest import size_in_prompt
from sintesis.records import Entry, Space, StoreId, TaskName
from sintesis.records.candidates import Candidate, Category
from sintesis.records.notices.compact import Compact
from sintesis.records.report import Report
from sintesis.render.report import space_after
from sintesis.settings.schema import DigestSettings
from sintesis.state.runs import Material, Run
from sintesis.tasks.compact.verify import verify_merges
from sintesis.tasks.demotions import Places, demotions, spare_chars
from sintesis.tasks.entry_prompts import Checked, check_answers, in_prompts
from sintesis.tasks.outcome import Outcome
from sintesis.tasks.rot.copies import duplicates
from sintesis.tasks.rot.layout import Layout, is_structure
from sintesis.tasks.task import Round, Task
from sintesis.writing.memory import Memory

_DEMOTE_ABOVE, _DEMOTE_TO = 0.5, 0.45  # whoever runs `compact` wants room
_MOST_DEMOTIONS = 3
_NEARLY_ALL = 0.8  # an entry that is the whole file needs shortening, not demoting


class CompactTask(Task[None, Checked[Candidate]]):
    name = TaskName.COMPACT

    def prepare(self, request: None) -> tuple[Run, Round]:
        memory, caps = self.read_memory(self.settings.memory_dir), self.settings.digest
        entries = _worth_rewriting(memory, caps) if self.has_model else []
        digests = in_prompts(entries, self.calendar.day(time.time()), caps.total_chars)
        return self.new_run(bool(digests)), Round(Material(digests), {"space": memory.whole})

    def verify(self, run: Run, material: Material) -> Checked[Candidate]:
        return check_answers(run, material, verify_merges)

    def conclude(self, run: Run, material: Material, verified: Checked[Candidate]) -> Outcome:
        (merges, discarded), memory = verified, self.read_memory(run.memory_dir)
        known = self.decisions.settled(memory)
        found, sifted = known.sift(merges)
        layout = Layout(memory.entries, memory.notes.values())
        found = known.sift([*found, *filter(layout.spares_pinned, duplicates(layout))])[0]
        if not run.parts or any(room.is_crowded for room in space_after(memory.space, found).values()):
            taken = {entry.place for c in (*found, *known.rejected) for entry in (*c.retired, *c.witnesses)}
            free = [entry for entry in memory.loaded if entry.place not in taken]
            cherished = self.decisions.cherished(memory, time.time())
            for store, room in space_after(memory.space, found).items():
                found += _making_room(free, store, room, cherished)
        if not (found or discarded or sifted):
            return self.publisher.close_quietly(run, "Nothing to compact: found no duplicate, and nothing to demote.")
        candidates = [replace(candidate, category=Category.COMPACT) for candidate in found]
        report = Report(self.name, "compact", self.calendar.day(run.as_of), run.lane, candidates, discarded + sifted)
        return self.publisher.publish(run, replace(report, notes=[Compact.ARCHIVED()], space=memory.space), memory)


def _making_room(entries: list[Entry], store: StoreId, room: Space, cherished: Places) -> list[Candidate]:
    """What is offered last comes up only in a crowded file that has nothing else, and one entry at a time."""
    if room.share <= _DEMOTE_ABOVE:
        return []
    chars = min(round(room.used - _DEMOTE_TO * room.limit), spare_chars(entries, store, cherished))
    found = demotions(entries, store, chars or int(room.is_crowded), cherished)[:_MOST_DEMOTIONS]
    return [c for c in found if c.old and len(c.old.text) < room.used * _NEARLY_ALL]


def _worth_rewriting(memory: Memory, caps: DigestSettings) -> list[Entry]:
    """The files whose room is limited, then as many of the folder's longest entries as one prompt takes.

    Their files' headings come too, since two entries that look alike may be about different things.
    """
    prose = [entry for entry in memory.blocks if not is_structure(entry)]
    room = caps.total_chars - sum(map(size_in_prompt, memory.loaded))
    headings: dict[StoreId, list[Entry]] = defaultdict(list)
    for entry in memory.blocks:
        if entry.text.startswith("#"):
            headings[entry.store].append(entry)
    chosen: set[Entry] = set()
    for entry in sorted(prose, key=lambda entry: len(entry.text), reverse=True):
        shown = [entry, *headings.pop(entry.store, ())]
        room -= sum(map(size_in_prompt, shown))
        if room < 0 and not caps.full:
            break
        chosen.update(shown)
    return [*memory.loaded, *(entry for entry in memory.blocks if entry in chosen)]
