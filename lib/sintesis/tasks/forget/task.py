"""Proposing what to take out of memory for a topic or a secret."""

import time
from dataclasses import replace
from pathlib import Path

from sintesis.agents.folder.notes import Note
from sintesis.digest.nearest import nearest, size_in_prompt
from sintesis.errors import SintesisError
from sintesis.records import Digest, Entry, TaskName
from sintesis.records.candidates import Candidate, Status
from sintesis.records.notices import Words
from sintesis.records.notices.forget import Forget
from sintesis.records.report import Report
from sintesis.secrets.redact import redact
from sintesis.state.runs import Forgetting, Material, Run
from sintesis.tasks.entry_prompts import Checked, check_answers, in_prompts
from sintesis.tasks.forget.gravestone import gravestones
from sintesis.tasks.forget.holding import holding
from sintesis.tasks.forget.judgements import Judgement, read_judgements
from sintesis.tasks.forget.request import narrowed, unpadded
from sintesis.tasks.forget.search import Search
from sintesis.tasks.outcome import Outcome
from sintesis.tasks.task import Round, Task
from sintesis.text.topic import Topic
from sintesis.text.words import one_line
from sintesis.writing.erasing import secret_named
from sintesis.writing.memory import Memory

_CARD_CHARS = 200


class ForgetTask(Task[Forgetting, Checked[Judgement]]):
    name = TaskName.FORGET

    def check(self, request: Forgetting) -> None:
        if not Topic(request.topic) or len(request.topic) > 500:
            remedy = 'Give a few words: sintesis forget "beehive sensor"'
            raise SintesisError(f"“{one_line(request.topic, 60)}” names no topic.", remedy)
        if redact(request.topic) != request.topic and not request.purge:
            raise SintesisError(
                "That topic looks like a secret, which would be stored with the report.", "Add --purge."
            )

    def prepare(self, request: Forgetting) -> tuple[Run, Round]:
        """A secret is never shown to a model, so a purge asks none."""
        memory = self._read(self.settings.memory_dir)
        digests = self._digests(memory, request.topic) if self.has_model and not request.purge else []
        topic = request.topic if request.purge else narrowed(request.topic, [text for _, text in memory.texts])
        run = self.new_run(bool(digests), forgetting=replace(request, topic=topic))
        if not request.purge and topic != unpadded(request.topic):
            run = replace(run, warnings=[Forget.NARROWED(request=one_line(request.topic), topic=topic)])
        if digests and sum(len(digest.entries) for digest in digests) < len(memory.entries) + len(memory.diary):
            run = replace(run, notes=[Forget.PARTLY_SEEN()])
        return run, Round(Material(digests), {"topic": request.topic, "space": memory.whole})

    def verify(self, run: Run, material: Material) -> Checked[Judgement]:
        return check_answers(run, material, read_judgements)

    def conclude(self, run: Run, material: Material, verified: Checked[Judgement]) -> Outcome:
        request, (judgements, discarded) = run.forgetting or Forgetting(""), verified
        memory, today = self._read(run.memory_dir), self.calendar.day(run.as_of)
        missed = _subfolders(memory)
        if request.purge:
            found = self._holding_secret(request, memory)
        else:
            search = Search(Topic(request.topic), judgements, memory.all_notes)
            found = search.find(memory.stored)
            missed += search.left
        name = "a secret" if request.purge else f"“{one_line(request.topic)}”"
        if request.gravestone:
            line = f"{one_line(request.topic)}: abandoned on {today}. Don't suggest it again."
            found += gravestones(line, memory, found)
        # Daily notes may bring dozens, and come after the memory that an agent acts on.
        logs = {file.store for file in memory.logs}
        found.sort(key=lambda c: (c.store in logs, ("remove", "replace", "add", "none").index(c.action)))
        if not found and not discarded:
            # The topic may be a secret that we hold nowhere else.
            nothing = (
                f"Nothing was found to cut for {name}."
                if missed or memory.skipped
                else f"Nothing in memory speaks of {name}."
            )
            return self.publisher.close_quietly(replace(run, forgetting=None), nothing, *missed, *memory.skipped)
        space = memory.space if any(room.used for room in memory.space.values()) else {}
        report = Report(self.name, f"forget {name}", today, run.lane, found, discarded, missed, space=space)
        return self.publisher.publish(run, replace(report, notes=[Forget.OUT_OF_REACH()]), memory)

    def _read(self, folder: Path | None) -> Memory:
        """No other task shows a daily note, so the redactor may not know the secrets of an old one."""
        memory = self.read_memory(folder)
        self.publisher.planner.redactor.learn(note.content for note in memory.logs.values())
        return memory

    def _holding_secret(self, request: Forgetting, memory: Memory) -> list[Candidate]:
        """What the user chose to keep is not proposed again, since any proposal holds the purge up."""
        runs = self.decisions.runs
        secret = secret_named(request.topic, memory.texts, self.decisions.writer.journal.done())
        asked = [run for run in runs.find(self.name, "reported") if run.forgetting == request]
        proposed = {c.number for run in asked for c in runs.report_of(run.id).report.candidates}
        rejected = [c for c in self.decisions.candidates.having(Status.REJECTED) if c.number in proposed]
        kept = {entry.place for candidate in rejected for entry in candidate.retired}
        found = holding(secret, memory)
        return [candidate for candidate in found if not all(entry.place in kept for entry in candidate.retired)]

    def _digests(self, memory: Memory, topic: str) -> list[Digest]:
        """One prompt unless --full: the loaded files, a card for each note, then what is nearest the topic."""
        cards = [_card(file, note) for file, note in memory.notes.items() if not note.is_permanent]
        logs = [note for note in memory.logs.values() if Topic(topic).is_in(note.searchable)]
        logged = [note.entry(block) for note in logs for block in note.blocks]
        chosen, caps = [*memory.loaded, *memory.diary], self.settings.digest
        for group in (cards, [*memory.facts, *memory.blocks, *logged]):
            room = caps.total_chars - sum(map(size_in_prompt, chosen))
            chosen += group if caps.full else nearest(group, [topic], room * 2 // 3 if group is cards else room)
        stores = {store: position for position, store in enumerate(dict.fromkeys(entry.store for entry in chosen))}
        chosen.sort(key=lambda entry: stores[entry.store])
        return in_prompts(chosen, self.calendar.day(time.time()), caps.total_chars)


def _subfolders(memory: Memory) -> list[Words]:
    """A warning that names those of the `memory_dir` that have notes in them, and were not searched."""
    unread = memory.stores.folder(memory.memory_dir).unread_subfolders() if memory.memory_dir else []
    return [Forget.SUBFOLDERS(names=one_line(", ".join(f"{path.name}/" for path in unread), 200))] if unread else []


def _card(file: Entry, note: Note) -> Entry:
    opening = [*map(note.fields.get, ("name", "description")), *(note.entry(block).text for block in note.blocks[:2])]
    return replace(file, text=one_line(redact(" / ".join(filter(None, opening))), _CARD_CHARS))
