"""Facts and notes whose own date has passed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date

from sintesis.agents.folder.notes import Note
from sintesis.records import Entry
from sintesis.records.candidates import Candidate, Kind
from sintesis.records.notices import Words
from sintesis.records.notices.rot import Rot
from sintesis.secrets.redact import redact
from sintesis.tasks.rot.layout import Layout, stale
from sintesis.text.dates import find_dates
from sintesis.text.expiry import Ending, clean_endings
from sintesis.text.facts import without
from sintesis.text.topic import is_gravestone
from sintesis.text.words import one_line


def expired(layout: Layout, today: date) -> Iterator[Candidate]:
    for entry in layout.prose:
        ended = clean_endings(entry.text, today, entry.written_by)
        if ended and not layout.is_in_a_record(entry) and (candidate := layout.tidied(_cut(entry, ended))):
            yield candidate


def past_review(notes: Iterable[Note], today: date) -> Iterator[Candidate]:
    for note in notes:
        about = " ".join([note.file_name, note.fields.get("name", ""), note.fields.get("description", "")])
        due = next((mention.last_day() for mention in find_dates(note.fields.get("review-after", ""))), None)
        if due and due < today and not note.is_permanent and not is_gravestone(about):
            lessons = (block.text for block in note.blocks if is_gravestone(block.text))
            warnings: list[Words] = [Rot.HOLDS_LESSON(text=one_line(redact(text), 120)) for text in lessons]
            yield replace(stale(Kind.EXPIRED, note.entry(), Rot.PAST_REVIEW(day=due)), warnings=warnings[:3])


def _cut(entry: Entry, ended: list[Ending]) -> Candidate:
    text, last = entry.text, max(ended, key=lambda ending: ending.day)
    dependents = [span for ending in ended for span in ending.dependents]
    gone = [*(ending.span for ending in ended), *dependents]
    going = [span.of(text) for span in dependents]
    staying = [span.of(text) for ending in ended for span in ending.doubtful if span not in gone]
    warnings: list[Words] = [Rot.GOES_WITH_IT(text=one_line(part, 200)) for part in going]
    warnings += [Rot.STAYS_IN_DOUBT(text=one_line(part, 200)) for part in staying]
    reason = Rot.EXPIRED(day=last.day)
    if not entry.written and not any(mention.year for mention in find_dates(last.span.of(text))):
        reason = Rot.EXPIRED_NO_YEAR(text=one_line(last.span.of(text), 120))
    return replace(stale(Kind.EXPIRED, entry, reason), text=without(text, gone), warnings=warnings)
