"""`compact`: proposing ways to make room that keep every distinct fact."""

import time
from collections import defaultdict
from dataclasses import replace

from sintesis.digest.nearest import size_in_prompt
from sintesis.records import Entry
from sintesis.records.report import Report
from sintesis.render.report import space_after
from sintesis.services import Workspace
from sintesis.state.runs import Material, Run
from sintesis.tasks import queue
from sintesis.tasks.compact.verify import verify_merges
from sintesis.tasks.entry_prompts import checked_answers, in_prompts
from sintesis.tasks.publish import close_quietly, publish
from sintesis.tasks.rot import demotions, duplicates, is_structure
from sintesis.tasks.task import Outcome
from sintesis.writing.memory import Memory, read_memory, settled

_DEMOTE_ABOVE = 0.5  # lower than the weekly report's mark: whoever runs `compact` wants room


def start(workspace: Workspace) -> Outcome:
    with queue.run_lock(workspace):
        workspace.observe()
        memory = read_memory(workspace, workspace.settings.memory_dir)
        digests = (
            [] if workspace.settings.lane == "local" else in_prompts(workspace, _worth_rewriting(workspace, memory))
        )
        run = queue.new_run(workspace, "compact", workspace.settings.lane if digests else "", time.time())
        return queue.proceed(workspace, queue.enqueue(workspace, run, Material(digests), space=memory.space), conclude)


def conclude(workspace: Workspace, run: Run) -> Outcome:
    merges, discarded = checked_answers(workspace, run, verify_merges)
    with workspace.changing():
        memory = read_memory(workspace, run.memory_dir)
        known = settled(workspace, memory)
        found, sifted = known.sift(merges)
        found = known.sift([*found, *duplicates(memory.entries)])[0]
        if not run.parts or any(room.is_crowded for room in space_after(memory.space, found).values()):
            taken = {entry.place for c in (*found, *known.rejected) for entry in (*c.retired, *c.witnesses)}
            free = [entry for entry in memory.loaded if entry.place not in taken]
            found += demotions(free, space_after(memory.space, found), "", _DEMOTE_ABOVE)
        if not (found or discarded or sifted):
            return close_quietly(workspace, run, "Nothing to compact: no entry repeats another, and there is room.")
        candidates = [replace(candidate, category="M") for candidate in found]
        notes = ["The originals go to the archive, word for word."]
        report = Report(
            "compact", "compact", workspace.day(run.as_of), run.lane, candidates, discarded + sifted, notes=notes
        )
        return publish(workspace, run, replace(report, space=memory.space), memory)


def _worth_rewriting(workspace: Workspace, memory: Memory) -> list[Entry]:
    """Hermes's two files, whose room is limited, then as many of the folder's longest entries as one prompt takes.

    Their files' headings come too, since two entries that look alike may be about different things.
    """
    prose = [entry for entry in memory.blocks if not is_structure(entry)]
    room = workspace.settings.digest.total_chars - sum(map(size_in_prompt, memory.loaded))
    headings: dict[str, list[Entry]] = defaultdict(list)
    for entry in memory.blocks:
        if entry.text.startswith("#"):
            headings[entry.store].append(entry)
    chosen: set[Entry] = set()
    for entry in sorted(prose, key=lambda entry: len(entry.text), reverse=True):
        shown = [entry, *headings.pop(entry.store, ())]
        room -= sum(map(size_in_prompt, shown))
        if room < 0 and not workspace.settings.digest.full:
            break
        chosen.update(shown)
    return [*memory.loaded, *(entry for entry in memory.blocks if entry in chosen)]
