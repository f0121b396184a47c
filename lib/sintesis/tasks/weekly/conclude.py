"""The parts of a weekly report that don't come from the answer."""

from dataclasses import replace
from datetime import date

from sintesis.deciding.service import Decisions
from sintesis.deciding.sift import Settled
from sintesis.errors import SintesisError
from sintesis.records import Fate
from sintesis.records.candidates import Candidate, Category, Kind
from sintesis.records.notices import Words
from sintesis.records.notices.weekly import Weekly
from sintesis.records.report import Lost
from sintesis.secrets.redactor import Redactor
from sintesis.state.journal import Journal
from sintesis.tasks.rot import demotions, find_rot
from sintesis.text.words import one_line
from sintesis.writing.memory import Memory


def housekeeping(memory: Memory, known: Settled, today: date, said: str, others: list[Candidate]) -> list[Candidate]:
    rot, _ = known.sift(find_rot(memory.entries, memory.notes, today, said), others)
    taken = {entry.place for c in (*others, *rot, *known.rejected) for entry in (*c.retired, *c.witnesses)}
    offered = {candidate.store for candidate in others if candidate.kind is Kind.DEMOTION}
    free = [entry for entry in memory.loaded if entry.place not in taken and entry.store not in offered]
    return rot + list(demotions(free, memory.space, said))


def lost(journal: Journal, redactor: Redactor) -> list[Lost]:
    present = {(life.store, life.text) for life in journal.ledger.lives(only_current=True)}
    return [
        Lost(entry.id, entry.change, entry.store, one_line(redactor(entry.text), 200), entry.fate is Fate.REWORDED)
        for entry in journal.archive.unmentioned()
        if (entry.store, entry.text) not in present
    ]


def with_edits(shown: list[Candidate], decisions: Decisions) -> list[Candidate]:
    """An edit in an earlier report counts, so this one has to show it."""
    try:
        choices = decisions.chooser().undecided()
    except SintesisError:  # a damaged report is for `ratify` to complain of, and must not hold up this one
        return shown
    edits = {choice.candidate.number: choice.text for choice in choices if choice.text != choice.candidate.text}
    return [replace(c, text=edits[c.number], is_edited=True, warnings=[]) if edits.get(c.number) else c for c in shown]


def in_answer_order(shown: list[Candidate], proposed: list[Candidate]) -> list[Candidate]:
    """Ids follow the answer's order, whatever decided who got a place."""
    order = {(c.old, c.text, c.category): position for position, c in enumerate(proposed)}
    return sorted(shown, key=lambda c: order.get((c.old, c.text, c.category), len(order)))


def unfiltered(fresh: list[Candidate]) -> list[Words]:
    categories = {candidate.category for candidate in fresh}
    return [Weekly.UNFILTERED()] if Category.NEW in categories and Category.PASSED_OVER not in categories else []
