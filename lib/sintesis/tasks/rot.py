"""Memory that has gone bad without any message saying so. Each finding rests on a date or on a second entry."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from itertools import dropwhile

from sintesis.agents.folder.notes import INDEX_LINE, Block, Note
from sintesis.records import CROWDED, FACTS, MEMORY, USER, Entry, Space, StoreId
from sintesis.records.candidates import Candidate, Category, Evidence, Kind
from sintesis.records.notices import Notice, Words
from sintesis.records.notices.rot import Rot
from sintesis.secrets.redact import redact
from sintesis.text.claims import without_negation
from sintesis.text.cutting import cut, statements
from sintesis.text.dates import ended_on, find_dates
from sintesis.text.languages import cue
from sintesis.text.topic import is_gravestone
from sintesis.text.words import covers, one_line, stems, wording, words

_Worded = tuple[Entry, tuple[str, ...]]

SILENT_DAYS = 90
_MOST_DEMOTIONS = 3
_LEAST_WORDS_IN_FOLDER = 6
_MOST_COPIES = 3  # a line that stands in more files than this is part of their template
_STATUS, _STANDING = cue("statuses"), re.compile(f"{cue('rules').pattern}|{cue('preferences').pattern}", re.I)
_LOG, _HISTORY = cue("log_titles"), cue("record_titles")
_LOG_DATE_ENDS = re.compile(r"[\d日][*)\]]{0,3} ?(?:[:—–]|-(?!\d))")
_YEAR = re.compile(r"(?:19|20)\d\d")


def find_rot(entries: Sequence[Entry], notes: Mapping[Entry, Note], today: date, said: str) -> list[Candidate]:
    """`notes` maps each whole file to its content, and `said` is the week's messages."""
    prose = [entry for entry in entries if not is_structure(entry)]
    spoken, worded = stems(said), _worded(prose)
    return [
        *_past_review(notes.values(), today, spoken),
        *(candidate for entry in prose for candidate in _expired(entry, today)),
        *_logs(prose, {note.store: note for note in notes.values()}, today),
        *_silent(prose, today, spoken),
        *_duplicates(worded),
        *_opposites(worded),
    ]


def is_structure(entry: Entry) -> bool:
    return entry.store.is_note and (entry.text.startswith(("#", "|", "```")) or bool(INDEX_LINE.match(entry.text)))


def _stale(kind: Kind, entry: Entry, reason: Notice, witness: Entry | None = None) -> Candidate:
    evidence = [Evidence(witness.text, entry=witness)] if witness else []
    return Candidate(Category.STALE, kind, entry.store, old=entry, reason=reason, evidence=evidence)


def _expired(entry: Entry, today: date) -> Iterator[Candidate]:
    """Its other sentences usually end with it ("use the side door until then"), but one may be a lasting fact."""
    if not (entry.since or _YEAR.search(entry.text)):  # no year can be told, and looking for dates is slow
        return
    if (day := ended_on(entry.text, today, entry.written)) and not is_gravestone(entry.text):
        rest = cut(entry.text, lambda sentence: bool(ended_on(sentence, today, entry.written)))
        warning = Rot.GOES_WITH_IT(text=one_line(rest, 200))
        stale = _stale(Kind.EXPIRED, entry, Rot.EXPIRED(day=day))
        yield replace(stale, warnings=[warning]) if rest not in ("", entry.text) else stale


def _past_review(notes: Iterable[Note], today: date, spoken: set[str]) -> Iterator[Candidate]:
    for note in notes:
        about = " ".join([note.file_name, note.fields.get("name", ""), note.fields.get("description", "")])
        due = [mention.last_day() for mention in find_dates(note.fields.get("review-after", ""))]
        if note.is_index or is_gravestone(about):
            continue
        if due and due[0] and due[0] < today:
            found = [_stale(Kind.EXPIRED, note.entry(), Rot.PAST_REVIEW(day=due[0]))]
        elif not due and note.fields.get("type") in ("project", "status") and _is_status_title(about):
            found = list(_if_silent(note.entry(), today, stems(note.file_name) - {"md", "project"} <= spoken))
        else:
            continue
        lessons = (block.text for block in note.blocks if is_gravestone(block.text))
        for candidate in found:
            warnings: list[Words] = [Rot.HOLDS_LESSON(text=one_line(redact(text), 120)) for text in lessons]
            yield replace(candidate, warnings=warnings[:3])


def _is_status_title(title: str) -> bool:
    return "status" in words(title) or bool(_STATUS.search(title.replace("_", " ")))


def _silent(entries: Sequence[Entry], today: date, spoken: set[str]) -> Iterator[Candidate]:
    """A status runs from its first sign to the end of the entry. What stands before it, and any rule, stays."""
    for entry in entries:
        if entry.store.is_note or not _STATUS.search(entry.text) or is_gravestone(entry.text):
            continue
        passing = [sentence for sentence in statements(entry.text) if not _STANDING.search(sentence)]
        status = set(dropwhile(lambda sentence: not _STATUS.search(sentence), passing))
        own = stems(" ".join(status))
        for candidate in _if_silent(entry, today, len(own & spoken) * 2 >= len(own)):
            if (rest := cut(entry.text, status.__contains__)) != entry.text:
                yield replace(candidate, text=rest)


def _if_silent(entry: Entry, today: date, was_spoken_of: bool) -> Iterator[Candidate]:
    """A status note's own dates say how old it is. Without any, how long it has stood unchanged does."""
    days = [day for mention in find_dates(entry.text) if (day := mention.last_day())]
    if not days and entry.seen is not None:
        days = [datetime.fromtimestamp(entry.seen, UTC).date()]
    if days and not was_spoken_of and (today - max(days)).days > SILENT_DAYS:
        yield _stale(Kind.SILENT, entry, Rot.SILENT(day=max(days)))


def _dated(line: str, today: date) -> tuple[date, tuple[str, ...]] | None:
    """The date near the start of a log line, and the words that label it."""
    mention = next(iter(find_dates(line[:80])), None) if _LOG_DATE_ENDS.search(line, 0, 90) else None
    day = mention.last_day() if mention else None
    if not mention or not day or day > today or is_gravestone(line):
        return None
    if not _LOG_DATE_ENDS.match(line, mention.end - 1):
        return None
    return day, tuple(words(line[: mention.start]))


def _logs(entries: Sequence[Entry], notes: Mapping[StoreId, Note], today: date) -> Iterator[Candidate]:
    """A series is the dated lines with one label, in one entry or under one heading."""
    series: dict[tuple[StoreId, Block | None, tuple[str, ...]], list[tuple[date, Entry]]] = defaultdict(list)
    for entry in entries:
        dated = {line: found for line in entry.text.split("\n") if (found := _dated(line, today))}
        if len(dated) >= 3 and _is_log(entry.text) and len({label for _, label in dated.values()}) == 1:
            day = max(day for day, _ in dated.values())
            kept = [line for line in entry.text.split("\n") if line not in dated or dated[line][0] == day]
            if len(kept) <= entry.text.count("\n"):
                reason = Rot.LOG_LINES(day=day)
                yield Candidate(Category.STALE, Kind.LOG, entry.store, "\n".join(kept), entry, reason)
        elif found := dated.get(entry.text.partition("\n")[0]):
            block = note.find(entry.key) if (note := notes.get(entry.store)) else None
            series[entry.store, note.parents[block] if note and block else None, found[1]].append((found[0], entry))
    for (store, heading, label), logged in series.items():
        titles = [note.file_name, note.fields.get("name", "")] if (note := notes.get(store)) else []
        day, last = max(logged, key=lambda pair: pair[0])
        older = [entry for logged_on, entry in logged if logged_on < day]
        if len(older) >= 2 and _is_log(" ".join([*label, *titles, heading.text[:200] if heading else ""])):
            reason = Rot.LOG_ENTRIES(day=day)
            yield Candidate(
                Category.STALE, Kind.LOG, store, "", older[0], reason, [Evidence(last.text, entry=last)], older[1:]
            )


def _is_log(title: str) -> bool:
    """In a record of decisions or incidents, the older entries are still true."""
    return bool(_LOG.search(spaced := title.replace("_", " "))) and not _HISTORY.search(spaced)


def _worded(entries: Sequence[Entry]) -> list[_Worded]:
    """Those that can be compared. In a folder, a short line takes its meaning from its file and heading."""
    worded = ((entry, wording(entry.text)) for entry in entries if not is_structure(entry))
    return [
        (entry, said) for entry, said in worded if len(said) >= (_LEAST_WORDS_IN_FOLDER if entry.store.is_note else 1)
    ]


def duplicates(entries: Sequence[Entry]) -> Iterator[Candidate]:
    return _duplicates(_worded(entries))


def _duplicates(worded: Sequence[_Worded]) -> Iterator[Candidate]:
    """The fact store mirrors the files by design, so a copy there is none."""
    copies: dict[tuple[bool, tuple[str, ...]], list[Entry]] = defaultdict(list)
    for entry, said in worded:
        copies[entry.store == FACTS, said].append(entry)
    for first, *others in copies.values():
        if len({entry.store for entry in others}) < _MOST_COPIES:
            yield from (_stale(Kind.DUPLICATE, other, Rot.SAME(), first) for other in others)
    loaded = [first for first, *_ in copies.values() if first.store in (MEMORY, USER)][:200]
    for entry in loaded:
        if fuller := next((other for other in loaded if other is not entry and covers(other.text, entry.text)), None):
            yield _stale(Kind.DUPLICATE, entry, Rot.COVERED(), fuller)


def _opposites(worded: Sequence[_Worded]) -> Iterator[Candidate]:
    """Entries that differ only by a "not". Subtler contradictions need a model lane."""
    seen: dict[tuple[tuple[str, ...], bool], Entry] = {}
    for entry, said in worded:
        statement, denied = without_negation(said)
        if statement and (other := seen.get((statement, not denied))):
            older, newer = sorted((other, entry), key=lambda each: each.since or 0)
            yield _stale(Kind.CONFLICT, older, Rot.OPPOSITE(), newer)
        seen.setdefault((statement, denied), entry)


def demotions(
    entries: Sequence[Entry], space: Mapping[StoreId, Space], said: str, above: float = CROWDED
) -> Iterator[Candidate]:
    """Entries that are true but could live in the archive: not rules, not spoken of this week, long ones first."""
    spoken = stems(said)

    def worth(entry: Entry) -> tuple[bool, bool, int]:
        own = stems(entry.text)
        is_rule = bool(_STANDING.search(entry.text)) or is_gravestone(entry.text)
        return is_rule, len(own & spoken) * 2 > len(own), -len(entry.text)

    for store, room in space.items():
        excess = room.used - (above - 0.05) * room.limit
        for entry in sorted((entry for entry in entries if entry.store == store), key=worth)[:_MOST_DEMOTIONS]:
            if room.share > above and excess > 0:
                yield _stale(Kind.DEMOTION, entry, Rot.DEMOTION(store=store.name, share=room.share))
                excess -= len(entry.text)
