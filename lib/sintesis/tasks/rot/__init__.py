"""Memory that has gone bad without any message saying so. Each finding rests on a date or on a second entry."""

from collections.abc import Mapping, Sequence
from datetime import date

from sintesis.agents.folder.notes import Note
from sintesis.records import Entry
from sintesis.records.candidates import Candidate
from sintesis.tasks.rot.copies import duplicates, opposites
from sintesis.tasks.rot.expired import expired, past_review
from sintesis.tasks.rot.layout import Layout
from sintesis.tasks.rot.statuses import logs, silent_entries, silent_notes
from sintesis.text.words import stems


def find_rot(entries: Sequence[Entry], notes: Mapping[Entry, Note], today: date, said: str) -> list[Candidate]:
    """`notes` maps each whole file to its content, and `said` is the week's messages."""
    layout, spoken = Layout(entries, notes.values()), stems(said)
    found = [
        *past_review(notes.values(), today),
        *expired(layout, today),
        *silent_notes(notes.values(), today, spoken),
        *silent_entries(layout, today, spoken),
        *logs(layout, today),
        *duplicates(layout),
        *opposites(layout),
    ]
    return [candidate for candidate in found if layout.spares_pinned(candidate)]
