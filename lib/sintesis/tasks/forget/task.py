"""`forget`: proposing what to take out of every store for an abandoned topic."""

import shlex
import time
from dataclasses import replace
from pathlib import Path

from sintesis.agents.folder.notes import INDEX, Note
from sintesis.digest.nearest import nearest, size_in_prompt
from sintesis.errors import SintesisError
from sintesis.records import MEMORY, Digest, Entry, Fate
from sintesis.records.candidates import Candidate, Kind, Status
from sintesis.records.changes import Change
from sintesis.records.report import Report
from sintesis.secrets.named import Secret
from sintesis.secrets.redact import redact
from sintesis.services import Workspace
from sintesis.state.runs import Forgetting, Material, Run
from sintesis.tasks import queue
from sintesis.tasks.entry_prompts import checked_answers, in_prompts
from sintesis.tasks.forget.search import Search, read_judgements
from sintesis.tasks.publish import close_quietly, publish
from sintesis.tasks.task import Outcome
from sintesis.text.topic import Topic
from sintesis.text.words import one_line
from sintesis.writing.memory import Memory, forgotten, read_memory
from sintesis.writing.trash import MANIFEST

OUT_OF_REACH = (
    "Out of reach: the agent's own transcripts, our history, archive and earlier reports (--purge erases ours), "
    "and any chat site's copy of earlier prompts."
)
_CARD_CHARS = 200


def start(workspace: Workspace, request: Forgetting) -> Outcome:
    """A secret is never shown to a model, so a purge asks none."""
    topic = topic_of(request.topic)
    if redact(request.topic) != request.topic and not request.purge:
        raise SintesisError("That topic looks like a secret, which would be stored with the report.", "Add --purge.")
    lane = "" if request.purge or workspace.settings.lane == "local" else workspace.settings.lane
    with queue.run_lock(workspace):
        workspace.observe()
        memory = read_memory(workspace, workspace.settings.memory_dir)
        digests = _digests(workspace, memory, topic) if lane else []
        run = queue.new_run(workspace, "forget", lane if digests else "", time.time(), forgetting=request)
        if digests and sum(len(digest.entries) for digest in digests) < len(memory.entries) + len(memory.diary):
            run = replace(run, notes=["The model saw part of memory; words were searched in all. --full shows it all."])
        run = queue.enqueue(workspace, run, Material(digests), topic=request.topic, space=memory.space)
        return queue.proceed(workspace, run, conclude)


def topic_of(name: str) -> Topic:
    if not (topic := Topic(name)) or len(name) > 500:
        raise SintesisError(
            f"“{one_line(name, 60)}” names no topic.", 'Give a few words: sintesis forget "beehive sensor"'
        )
    return topic


def conclude(workspace: Workspace, run: Run) -> Outcome:
    request = run.forgetting or Forgetting("")
    judgements, discarded = checked_answers(workspace, run, read_judgements)
    with workspace.changing():
        memory = read_memory(workspace, run.memory_dir)
        if request.purge:
            found = _holding_secret(workspace, request.topic, memory)
        else:
            found = Search(Topic(request.topic), judgements, memory.notes, spare_lessons=True).find(memory.stored)
        name = "a secret" if request.purge else f"“{one_line(request.topic)}”"
        if request.gravestone:
            found.append(_abandonment(workspace, run, request.topic))
        found.sort(key=lambda candidate: ("remove", "replace", "add", "none").index(candidate.action))
        if not found and not discarded:
            # The topic may be a secret that we hold nowhere else.
            return close_quietly(workspace, replace(run, forgetting=None), f"Nothing in memory speaks of {name}.")
        report = Report(
            "forget", f"forget {name}", workspace.day(run.as_of), run.lane, found, discarded, notes=[OUT_OF_REACH]
        )
        has_hermes = any(room.used for room in memory.space.values())
        return publish(workspace, run, replace(report, space=memory.space if has_hermes else {}), memory)


def _holding_secret(workspace: Workspace, name: str, memory: Memory) -> list[Candidate]:
    """What the user chose to keep is not proposed again, since any proposal holds the purge up."""
    secret = Secret(name, (text for _, text in memory.texts))
    rejected = [c for c in workspace.candidates.having(Status.REJECTED) if c.kind is Kind.FORGET]
    runs = [run for run in workspace.runs.find("forget", "reported") if run.forgetting == Forgetting(name, purge=True)]
    proposed = {c.number for run in runs for c in workspace.runs.report_of(run.id).report.candidates}
    kept = {entry.place for c in rejected if c.number in proposed for entry in c.retired}
    found = Search(secret, [], memory.notes, spare_lessons=False).find(memory.stored)
    return [candidate for candidate in found if not all(entry.place in kept for entry in candidate.retired)]


def _digests(workspace: Workspace, memory: Memory, topic: Topic) -> list[Digest]:
    """One prompt unless --full: Hermes's files, a card for each file of the folder, then what is nearest the topic."""
    cards = [_card(file, note) for file, note in memory.notes.items() if not note.is_index]
    chosen = [*memory.loaded, *memory.diary]
    for group in (cards, [*memory.facts, *memory.blocks]):
        room = workspace.settings.digest.total_chars - sum(map(size_in_prompt, chosen))
        share = room * 2 // 3 if group is cards else room
        chosen += group if workspace.settings.digest.full else nearest(group, [topic.name], share)
    stores = {store: position for position, store in enumerate(dict.fromkeys(entry.store for entry in chosen))}
    return in_prompts(workspace, sorted(chosen, key=lambda entry: stores[entry.store]))


def _card(file: Entry, note: Note) -> Entry:
    opening = [
        note.fields.get("name", ""),
        note.fields.get("description", ""),
        *(note.entry(b).text for b in note.blocks[:2]),
    ]
    return replace(file, text=one_line(redact(" / ".join(filter(None, opening))), _CARD_CHARS))


def _abandonment(workspace: Workspace, run: Run, topic: str) -> Candidate:
    line = f"{one_line(topic)}: abandoned on {workspace.day(run.as_of)}. Don't suggest it again."
    if run.memory_dir:
        return Candidate(
            "F", Kind.FORGET, str(run.memory_dir / INDEX), f"- {line}", reason="The gravestone you asked for."
        )
    return Candidate("F", Kind.FORGET, MEMORY, line, reason="The gravestone you asked for.")


def closing_words(workspace: Workspace, change: Change) -> list[str]:
    """What to say once a change has forgotten something."""
    if not any(step.fate is Fate.FORGOTTEN and step.old for step in change.steps):
        return []
    words = [
        f"The trash holds what went, and is enough on its own: sintesis restore --trash {shlex.quote(file.store)}"
        for file in change.trash
        if Path(file.store).name == MANIFEST
    ]
    words += ["The archive has it too: sintesis recall --forgotten WORDS", OUT_OF_REACH]
    if any(forgetting.purge for forgetting in forgotten(workspace)):
        words.append("Our own copies are not erased yet. To erase them, run the same `forget --purge` again.")
    return words
