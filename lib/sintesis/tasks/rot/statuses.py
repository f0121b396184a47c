"""Status notes that have gone silent, and status lines that a later one has replaced."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime

from sintesis.agents.folder.notes import Note
from sintesis.records import Entry, StoreId
from sintesis.records.candidates import Candidate, Kind
from sintesis.records.notices import Words
from sintesis.records.notices.rot import Rot
from sintesis.tasks.rot.layout import Layout, stale
from sintesis.text.dates import find_dates, stamp_of
from sintesis.text.facts import facts, without
from sintesis.text.languages import cue
from sintesis.text.words import length_in_words, one_line, stems, words
from sintesis.text.worth import Worth, worth

SILENT_DAYS = 90
_LONGEST_STATUS = 16  # words; a longer text holds knowledge too, which outlives the status
_STATUS, _TITLE, _NEXT, _RECORD = cue("statuses"), cue("status_titles"), cue("next_steps"), cue("record_titles")


def silent_notes(notes: Iterable[Note], today: date, spoken: set[str]) -> Iterator[Candidate]:
    for note in notes:
        name = words(note.fields.get("name") or note.file_name.removesuffix(".md"))
        if (
            note.fields.get("type") not in ("project", "status")
            or "review-after" in note.fields
            or not name
            or note.is_permanent
        ):
            continue
        body = "\n".join(block.text for block in note.blocks if not block.heading_level)
        is_status = _TITLE.fullmatch(name[-1]) and _is_bare(body) and (find_dates(body) or _STATUS.search(body))
        was_spoken_of = stems(" ".join(name[:-1])) & spoken
        if is_status and not was_spoken_of and (day := _silent_since(note.content, note.modified, today)):
            yield stale(Kind.SILENT, note.entry(), Rot.SILENT(day=day))


def silent_entries(layout: Layout, today: date, spoken: set[str]) -> Iterator[Candidate]:
    """A status goes with its next steps. It stays if it opens the entry and other facts may need its subject."""
    for entry in (entry for entry in layout.prose if not entry.store.is_note and _may_hold_status(entry.text)):
        text, spans = entry.text, facts(entry.text)
        status = [s for s in spans if _STATUS.search(s.of(text)) and _is_bare(s.of(text)) and ", " not in s.of(text)]
        if not status:
            continue
        steps = [s for s in spans if s > status[0] and s not in status and _NEXT.search(s.of(text))]
        own, rest = stems(" ".join(span.of(text) for span in status)), without(text, status + steps)
        if (rest and status[0] == spans[0]) or len(own & spoken) * 2 >= len(own):
            continue
        # A date in another fact says nothing of the status, unless it is a later one.
        dates = text if any(find_dates(span.of(text)) for span in status) else ""
        if day := _silent_since(dates, entry.seen, today):
            warnings: list[Words] = [Rot.GOES_WITH_IT(text=one_line(span.of(text), 200)) for span in steps]
            yield replace(stale(Kind.SILENT, entry, Rot.SILENT(day=day)), text=rest, warnings=warnings)


def logs(layout: Layout, today: date) -> Iterator[Candidate]:
    """Three or more dated lines that are called a status, in one entry or under one heading. Others are a timeline."""
    series: dict[tuple[StoreId, str, tuple[str, ...]], list[tuple[date, Entry]]] = defaultdict(list)
    for entry in layout.prose:
        lines = entry.text.split("\n")
        dated = {line: found for line in lines if (found := _status_line(line, today))}
        if len(dated) >= 3 and _is_status(lines[0]) and len({label for _, label in dated.values()}) == 1:
            day = max(day for day, _ in dated.values())
            kept = [line for line in lines if line not in dated or dated[line][0] == day]
            if len(kept) < len(lines):
                yield replace(stale(Kind.LOG, entry, Rot.LOG_LINES(day=day)), text="\n".join(kept))
        elif (found := dated.get(entry.text)) and not layout.below(entry):
            titles = layout.titles(entry)
            if _is_status(" ".join([*found[1], *titles])):
                series[entry.store, "".join(titles[:1]), found[1]].append((found[0], entry))
    for logged in series.values():
        day, last = max(logged, key=lambda pair: pair[0])
        older = [entry for logged_on, entry in logged if logged_on < day]
        if len(older) >= 2:
            yield replace(stale(Kind.LOG, older[0], Rot.LOG_ENTRIES(day=day), last), also=older[1:])


def _may_hold_status(text: str) -> bool:
    """Quicker than finding the facts. Some cues count only at a fact's start or end, so the text is cut up first."""
    return any(map(_STATUS.search, re.split(r"[.,:;|\n]", text)))


def _is_bare(text: str) -> bool:
    return length_in_words(text) <= _LONGEST_STATUS and worth(text) < Worth.PREFERENCE


def _silent_since(text: str, seen: float | None, today: date) -> date | None:
    """Its own dates say how old a status is. Without any, how long it has stood unchanged does."""
    days = [day for mention in find_dates(text) if (day := mention.last_day())]
    if not days and seen is not None:
        days = [datetime.fromtimestamp(seen, UTC).date()]
    return max(days) if days and (today - max(days)).days > SILENT_DAYS else None


def _status_line(line: str, today: date) -> tuple[date, tuple[str, ...]] | None:
    """The date of a short log line, and the words that label it."""
    stamp = stamp_of(line)
    day = stamp.last_day() if stamp else None
    return (day, tuple(words(line[: stamp.start]))) if stamp and day and day <= today and _is_bare(line) else None


def _is_status(title: str) -> bool:
    return bool(_TITLE.search(title)) and not _RECORD.search(title)
