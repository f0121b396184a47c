"""Where each entry stands in its note, which says what it is about and what hangs on it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from sintesis.agents.folder.notes import Block, Note
from sintesis.records import Entry, StoreId
from sintesis.records.candidates import Candidate, Category, Evidence, Kind
from sintesis.records.notices import Notice
from sintesis.records.notices.rot import Rot
from sintesis.text.dates import find_dates, stamp_of
from sintesis.text.index import INDEX_LINE
from sintesis.text.languages import cue
from sintesis.text.markdown import opens_fence
from sintesis.text.topic import is_gravestone
from sintesis.text.words import one_line

_RECORD = cue("record_titles")
_LONGEST_TITLE = 60


def is_structure(entry: Entry) -> bool:
    """Whether it is a heading, table row, code block or index line of a note."""
    text = entry.text.lstrip()
    return entry.store.is_note and (text.startswith(("#", "|")) or opens_fence(text) or bool(INDEX_LINE.match(text)))


def stale(kind: Kind, entry: Entry, reason: Notice, witness: Entry | None = None) -> Candidate:
    evidence = [Evidence(witness.text, entry=witness)] if witness else []
    return Candidate(Category.STALE, kind, entry.store, old=entry, reason=reason, evidence=evidence)


@lru_cache(maxsize=4096)
def _is_record(title: str) -> bool:
    is_of_a_day = any(mention.start < 5 and mention.year for mention in find_dates(title))
    return is_of_a_day or bool(_RECORD.search(title)) or is_gravestone(title)


class Layout:
    def __init__(self, entries: Sequence[Entry], notes: Iterable[Note]) -> None:
        self.prose = [entry for entry in entries if not is_structure(entry)]
        self._pinned = [entry for entry in entries if entry.is_pinned]
        self._notes = {note.store: note for note in notes}

    def above(self, entry: Entry) -> list[Block]:
        """The items and headings that it stands under, the nearest first."""
        note, blocks = self._notes.get(entry.store), []
        block = note.find(entry.key) if note else None
        while note and block and (block := note.parents.get(block)):
            blocks.append(block)
        return blocks

    def titles(self, entry: Entry) -> list[str]:
        """What it stands under, and the names of its file."""
        if not (note := self._notes.get(entry.store)):
            return []
        names = [note.file_name.removesuffix(".md"), note.fields.get("name", "")]
        return [*(block.text[:200] for block in self.above(entry)), *(name.replace("_", " ") for name in names)]

    def is_in_a_record(self, entry: Entry) -> bool:
        """A line of a log, of a day's notes or of a lesson says what held then."""
        titles = self.titles(entry)
        is_stamped = entry.store.is_note and stamp_of(entry.text)
        return bool(is_stamped) or any(map(_is_record, titles))

    def section(self, entry: Entry) -> tuple[str, ...]:
        """Equal for entries that nothing divides: no file, heading, list item, rule or bare title."""
        if not entry.store.is_note:
            return ()
        return entry.store, self._dividers.get(entry.place, ""), *(block.key for block in self.above(entry))

    def below(self, entry: Entry) -> list[Block]:
        return self._children.get((entry.store, entry.key), [])

    def is_whole_note(self, entry: Entry) -> bool:
        """Whether its note says nothing but this and the reasons for it."""
        note = self._notes.get(entry.store)
        own = {entry.key, *(block.key for block in self.below(entry))}
        return bool(note and not note.is_permanent and all(b.heading_level or b.key in own for b in note.blocks))

    def tidied(self, candidate: Candidate) -> Candidate | None:
        """A removal with its "Why:" paragraphs and any heading or file that it empties. None if it leaves a stump."""
        entry, note = candidate.old, self._notes.get(candidate.store)
        if not (entry and note) or candidate.text:
            return candidate
        below, above = self.below(entry), self.above(entry)
        if not all(block.is_paragraph for block in below):
            return None
        warnings = [*candidate.warnings, *(Rot.GOES_WITH_IT(text=one_line(note.entry(b).text, 200)) for b in below)]
        if self.is_whole_note(entry):
            return replace(candidate, old=note.entry(), warnings=warnings)
        if above and len(self._children[note.store, above[0].key]) == 1:
            if above[0].heading_level:
                below = [*below, above[0]]
            elif above[0].text.rstrip("*_ ").endswith(":"):
                return None
        return replace(candidate, also=list(map(note.entry, below)), warnings=warnings)

    def spares_pinned(self, candidate: Candidate) -> bool:
        return not any(
            entry.place == pinned.place or (entry.is_file and entry.store == pinned.store)
            for entry in candidate.retired
            for pinned in self._pinned
        )

    @cached_property
    def _dividers(self) -> dict[tuple[StoreId, str], str]:
        dividers = {}
        for note in self._notes.values():
            last = ""
            for block in note.blocks:
                dividers[note.store, block.key] = last
                if block.is_paragraph and len(block.text) < _LONGEST_TITLE and not block.text.endswith((".", "。")):
                    last = block.key
        return dividers

    @cached_property
    def _children(self) -> dict[tuple[StoreId, str], list[Block]]:
        children = defaultdict(list)
        for note in self._notes.values():
            for block, parent in note.parents.items():
                if parent:
                    children[note.store, parent.key].append(block)
        return children
