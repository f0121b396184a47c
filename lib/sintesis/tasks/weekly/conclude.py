"""The parts of a weekly report that don't come from the answer."""

from dataclasses import replace

from sintesis.agents.folder.notes import Note
from sintesis.deciding.copies import following
from sintesis.deciding.service import Decisions
from sintesis.deciding.sift import PLACES, Settled
from sintesis.errors import SintesisError
from sintesis.records import MEMORY, USER, Fate, StoreId
from sintesis.records.candidates import Candidate, Category, Kind
from sintesis.records.notices import Words
from sintesis.records.notices.weekly import Weekly
from sintesis.records.report import Lost
from sintesis.secrets.redactor import Redactor
from sintesis.state.journal import Journal
from sintesis.tasks.demotions import Places, demotions
from sintesis.tasks.note_demotions import NoteRoom
from sintesis.text.rewording import carried
from sintesis.text.words import one_line
from sintesis.text.worth import Worth, worth
from sintesis.writing.memory import Memory
from sintesis.writing.room import without_misfits

_MOST_UNSUPPORTED = 3


def at_most_three(
    unsaid: list[Candidate], carried: list[Candidate]
) -> tuple[list[Candidate], list[Candidate], list[Candidate], list[Candidate]]:
    """The new unsupported claims that are offered, what is carried over, those only listed, and those that wait."""
    taken = {entry.place for candidate in carried for entry in candidate.retired}
    unsaid = [candidate for candidate in unsaid if candidate.old and candidate.old.place not in taken]
    offered = unsaid[:_MOST_UNSUPPORTED]
    later = [c for c in carried if c.kind is Kind.UNSUPPORTED][_MOST_UNSUPPORTED - len(offered) :]
    return offered, [c for c in carried if c not in later], unsaid[_MOST_UNSUPPORTED:], later


def with_room(
    shown: list[Candidate], waiting: list[Candidate], memory: Memory, known: Settled, cherished: Places, said: str
) -> tuple[list[Candidate], list[Candidate]]:
    """Where the additions wouldn't fit, demotions that make the room. The last candidates give way to them."""
    shown = without_misfits(shown, memory.space_after)
    taken = {copy.entry.place for c in (*shown, *waiting) for copy in c.places}
    taken |= {entry.place for c in (*shown, *waiting) for entry in c.witnesses}
    taken |= {entry.place for c in known.rejected if c.kind is Kind.DEMOTION for entry in c.retired}
    free = [entry for entry in memory.loaded if entry.place not in taken]
    room: list[Candidate] = []
    additions = [c for c in shown if c.action == "add" or c.additions]
    with_additions = memory.space_after(additions)
    for store, after in memory.space_after(shown).items():
        if store.is_note:
            # A new entry is read only once the whole note fits.
            if after.is_over and with_additions[store].used > memory.space[store].used:
                room += NoteRoom(memory, store, taken, cherished, said).demotions(after, 1, 1)
        elif after.used > max(after.limit, memory.space[store].used):
            # The writer lets a file that is over its limit already only shrink.
            over = after.used - max(after.limit, memory.space[store].used - 1)
            found = demotions(free, store, over, cherished, said, in_part=True)
            is_dear = not found or any(c.warnings or (c.old and worth(c.old.text) > Worth.UNKNOWN) for c in found)
            if is_dear and (moved := _one_moved(shown, store, memory)):
                return with_room(moved, waiting, memory, known, cherished, said)
            room += found
    if len(shown) + len(room) <= PLACES:
        return shown + room, waiting
    *_, last = [c for c in shown if c.action == "none"][1:] or [c for c in shown if c.action != "none"]
    waiting = waiting if last.action == "none" else [last, *waiting]
    return with_room([c for c in shown if c is not last], waiting, memory, known, cherished, said)


def _one_moved(shown: list[Candidate], full: StoreId, memory: Memory) -> list[Candidate] | None:
    """With the last new fact that fits Hermes's other file put there. Its profile takes only personal facts."""
    other = {USER: MEMORY, MEMORY: USER}.get(full)
    if not other or other not in memory.space:
        return None
    for new in reversed(shown):
        if new.kind is Kind.NEW and new.store == full and (other == MEMORY or new.is_personal):
            there = replace(new, store=other, is_personal=new.is_personal or full == USER)
            moved = [there if candidate is new else candidate for candidate in shown]
            if not memory.space_after(moved)[other].is_over:
                return moved
    return None


def lost(journal: Journal, redactor: Redactor) -> list[Lost]:
    present = {(life.store, life.text) for life in journal.ledger.lives(only_current=True)}
    found = []
    for entry in (entry for entry in journal.archive.unmentioned() if (entry.store, entry.text) not in present):
        text, step = redactor(entry.text), journal.archive.step(entry.change, entry.store, entry.text)
        body = " ".join(block.text for block in Note(entry.store, text).blocks) if entry.as_file else text
        is_reworded = entry.fate is Fate.REWORDED
        found.append(
            Lost(entry.id, entry.change, entry.store, one_line(body, 200), is_reworded, step.scope, step.depth)
        )
    return found


def with_edits(shown: list[Candidate], decisions: Decisions) -> list[Candidate]:
    """An edit in an earlier report counts, so this one has to show it."""
    try:
        choices = decisions.chooser().undecided()
    except SintesisError:  # a damaged report is for `ratify` to complain of, and must not hold up this one
        return shown
    edits = {choice.candidate.number: choice for choice in choices if choice.text != choice.candidate.text}

    def edited(candidate: Candidate) -> Candidate:
        text: str | None = choice.text if (choice := edits.get(candidate.number)) else None
        if text and choice and choice.candidate.old and candidate.old:
            text = carried(choice.candidate.old.text, text, candidate.old.text)
        if not text:
            return candidate
        copies = following(candidate, text)
        left = [copy.entry for copy in candidate.copies if all(copy.entry != kept.entry for kept in copies)]
        mentions = [*left, *candidate.mentions]
        return replace(candidate, text=text, copies=copies, mentions=mentions, is_edited=True, warnings=[])

    return list(map(edited, shown))


def in_answer_order(shown: list[Candidate], proposed: list[Candidate]) -> list[Candidate]:
    """Ids follow the answer's order, whatever decided who got a place."""
    order = {(c.old, c.text, c.category): position for position, c in enumerate(proposed)}
    return sorted(shown, key=lambda c: (c.kind is Kind.DEMOTION, order.get((c.old, c.text, c.category), len(order))))


def unfiltered(fresh: list[Candidate]) -> list[Words]:
    categories = {candidate.category for candidate in fresh}
    return [Weekly.UNFILTERED()] if Category.NEW in categories and Category.PASSED_OVER not in categories else []
