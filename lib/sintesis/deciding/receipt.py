"""What a person must be told of a change, beyond its steps."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from sintesis.deciding.applying import Applying
from sintesis.deciding.choices import Choice
from sintesis.records import Fate
from sintesis.records.candidates import Kind
from sintesis.records.changes import Change
from sintesis.records.notices.forget import Forget
from sintesis.records.notices.writing import Writing
from sintesis.state.archive import Archive
from sintesis.state.runs import Forgetting
from sintesis.text.words import one_line
from sintesis.translation import Phrase
from sintesis.writing.trash import MANIFEST


def copies_left(applying: Applying, choices: Sequence[Choice]) -> Iterator[str]:
    """The report said that these would change too, so the person has to learn that they don't."""
    for choice in (choice for choice in choices if choice.accept and not choice.is_applied):
        made = [e.old for e in applying.edits([choice]) if e.if_present and not applying.writer.planner.is_overtaken(e)]
        waiting = [copy.entry for copy in applying.left_open(choice)]
        for place in dict.fromkeys(entry.where for entry in waiting):
            yield Writing.COPY_OPEN(id=choice.id, store=place).phrase
        for entry in (*choice.candidate.twins, *(copy.entry for copy in choice.candidate.copies)):
            if entry not in (*made, *waiting):
                is_unlisted = entry.scope and entry.scope.agent not in applying.writer.planner.stores.agents
                notice = Writing.COPY_UNLISTED if is_unlisted else Writing.COPY_LEFT
                yield notice(id=choice.id, store=entry.where, text=one_line(entry.text, 120)).phrase


def about_room(archive: Archive, asked: Sequence[Choice], made: Sequence[Choice], change: Change) -> Iterator[str]:
    """What was left out for want of room, and the way back for what was archived to make some."""
    for before, after in zip(asked, made, strict=True):
        for new in (new for new in before.candidate.additions if new not in after.candidate.additions):
            yield Phrase("{id} was not added to {store}, which has no room.", id=before.id, store=new.where)
    demoted = {choice.id for choice in made if choice.candidate.kind is Kind.DEMOTION}
    steps = [step for step in change.steps if step.label in demoted and not step.store.is_note]
    if change.id and steps:
        numbers = archive.numbers(change.id, [step.old for step in steps])
        yield Phrase(
            "Archived, and may still be true: {ids}. To bring it back when there is room: {command}",
            ids=" ".join(step.label for step in steps),
            command=f"sintesis restore {' '.join(map(str, numbers))}",
        )


def after_forgetting(change: Change, forgotten: Callable[[], list[Forgetting]]) -> list[str]:
    if not any(step.fate is Fate.FORGOTTEN and step.old for step in change.steps):
        return []
    notes: list[str] = [
        Phrase(
            "The trash holds what went, and is enough on its own: sintesis restore --trash {path}",
            path=shlex.quote(file.store),
        )
        for file in change.trash
        if Path(file.store).name == MANIFEST
    ]
    notes += [Phrase("The archive has it too: sintesis recall --forgotten WORDS"), Forget.OUT_OF_REACH().phrase]
    if any(forgetting.purge for forgetting in forgotten()):
        notes.append(Phrase("Our own copies are not erased yet. To erase them, run the same `forget --purge` again."))
    return notes
