"""What belongs to a topic, in every store: what goes whole, what is only cut, and what must stay."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sintesis.digest.redact import redact
from sintesis.language.topic import Topic, cut, is_gravestone
from sintesis.language.words import fold
from sintesis.memory.notes import INDEX_LINE, Block, Note, indexed_name, is_link_list, without_links
from sintesis.records import Entry, fingerprint
from sintesis.review.candidates import Candidate, Discarded, Kind, Refused
from sintesis.review.proposals import Item, check_each, checked_quote, entry_named, text_of

ABOUT, MENTIONS, LESSON = "about", "mentions", "lesson"
_STAYS = "A gravestone: it records a lesson or a reason, and stops the same mistake being made again. Its text stays."


@dataclass(frozen=True)
class Judgement:
    entry: Entry
    verdict: str
    quote: str


def read_judgements(items: Sequence[Any], entries: Mapping[str, Entry]) -> tuple[list[Judgement], list[Discarded]]:
    judgements = []

    def check(item: Item) -> None:
        entry, verdict = entry_named(item.get("entry"), entries), text_of(item, "verdict").lower()
        if verdict not in (ABOUT, MENTIONS, LESSON):
            raise Refused(f"its verdict is not {ABOUT}, {MENTIONS} or {LESSON}")
        judgements.append(Judgement(entry, verdict, checked_quote(item, entry.text, entry.ref, whole_is_enough=True)))

    return judgements, check_each(items, check, "F")


class Search:
    """A secret is cut from gravestones too, so `spare_lessons` is off for a purge."""

    def __init__(self, topic: Topic, judgements: Sequence[Judgement], spare_lessons: bool) -> None:
        self._topic = topic
        self._spare_lessons = spare_lessons
        self._verdicts = {judgement.entry.place: judgement.verdict for judgement in judgements}
        self._quotes: dict[str, list[str]] = {}
        for judgement in judgements:
            self._quotes.setdefault(judgement.entry.store, []).append(fold(judgement.quote))

    def find(self, entries: Sequence[Entry], notes: Mapping[Entry, Note]) -> list[Candidate]:
        """`entries` are those outside the folder. Removals come first, then cuts, then what stays."""
        index = [block.text for note in notes.values() if note.is_index for block in note.blocks]
        listed = {indexed_name(line): line for line in index}
        doomed = [file for file, note in notes.items() if self._goes_whole(file, note, listed)]
        found = [candidate for entry in entries if (candidate := self._in_entry(entry, entry.text))]
        staying = {file: note for file, note in notes.items() if file not in doomed}
        gone = {name for file in doomed for name in notes[file].names}
        for file in doomed:
            links = [
                _entry(note, block) for note in staying.values() for block, _ in note.dead_links(notes[file].names)
            ]
            found.append(replace(self._removal(file, "The whole file is about it."), links=links))
        kept_lessons = {
            name for file, note in staying.items() if self._is_lesson_file(file, note) for name in note.names
        }
        for file, note in staying.items():
            found += self._in_note(file, note, gone, kept_lessons)
        return sorted(found, key=lambda candidate: ("remove", "replace", "none").index(candidate.action))

    def _speaks(self, store: str, text: str) -> bool:
        if self._topic.is_in(text):
            return True
        folded = fold(text).strip(" .;-*") if store in self._quotes else ""
        return bool(folded) and any(
            quote in fold(text) or (len(folded) > 20 and folded in quote) for quote in self._quotes[store]
        )

    def _is_lesson(self, entry: Entry, text: str) -> bool:
        return self._spare_lessons and (self._verdicts.get(entry.place) == LESSON or is_gravestone(text))

    def _is_lesson_file(self, file: Entry, note: Note) -> bool:
        is_feedback = self._spare_lessons and note.fields.get("type", "").lower() in ("feedback", "lesson")
        return is_feedback or self._is_lesson(file, " ".join([*note.names, note.fields.get("description", "")]))

    def _goes_whole(self, file: Entry, note: Note, listed: Mapping[str | None, str]) -> bool:
        if note.is_index or self._is_lesson_file(file, note) or not self._is_titled(file, note, listed):
            return False
        return not any(self._is_lesson(_entry(note, block), block.text) for block in note.blocks)

    def _is_titled(self, file: Entry, note: Note, listed: Mapping[str | None, str]) -> bool:
        """Its name or title is the topic; or its summary names the topic and all its text does too."""
        lines = [line for name in note.names if (line := INDEX_LINE.match(listed.get(name, "")))]
        titles = [*note.names, *(line["title"] for line in lines)]
        if self._verdicts.get(file.place) == ABOUT or any(map(self._topic.is_in, titles)):
            return True
        summaries = [note.fields.get("description", ""), *(line["hook"] for line in lines)]
        if not any(map(self._topic.is_in, summaries)):
            return False
        return not any(cut(block.text, self._topic.is_in) for block in note.blocks if not block.heading_level)

    def _in_entry(self, entry: Entry, text: str, is_about: bool = False) -> Candidate | None:
        is_about = is_about or self._verdicts.get(entry.place) == ABOUT
        if not (is_about or self._speaks(entry.store, text)):
            return None
        if self._is_lesson(entry, text):
            return Candidate("F", Kind.GRAVESTONE, entry.store, old=entry, warnings=[_STAYS])
        rest = "" if is_about else cut(text, lambda sentence: self._speaks(entry.store, sentence))
        if not rest:
            return self._removal(entry, "It is wholly about the topic.")
        return self._cut(entry, rest) if rest != text else None

    def _in_note(self, file: Entry, note: Note, gone: set[str], lessons: set[str]) -> list[Candidate]:
        if not (note.store in self._quotes or self._topic.is_in(note.content) or note.dead_links(gone)):
            return []
        if not note.is_index and self._is_lesson_file(file, note):
            return [Candidate("F", Kind.GRAVESTONE, note.store, old=file, warnings=[_STAYS])]
        found = [*self._in_description(note), *self._in_blocks(note, gone | lessons)]
        removals = [candidate for candidate in found if candidate.action == "remove"]
        also = [entry for candidate in removals[1:] for entry in candidate.retired]
        return [replace(first, also=also) for first in removals[:1]] + [c for c in found if c.action != "remove"]

    def _in_blocks(self, note: Note, settled: set[str]) -> Iterator[Candidate]:
        """What stands under a heading that names the topic belongs to it."""
        section = 0
        for block in note.blocks:
            if block.heading_level and (not section or block.heading_level <= section):
                section = block.heading_level if self._topic.is_in(block.text) else 0
            line = INDEX_LINE.match(block.text) if note.is_index else None
            if line and indexed_name(block.text) not in settled and self._speaks(note.store, line["hook"]):
                hook = self._without_topic(note.store, line["hook"])
                yield self._cut(
                    _entry(note, block), block.text[: line.start("dash")] + (line["dash"] + hook) * bool(hook)
                )
            elif not line and not is_link_list(block.text):
                found = self._in_entry(_entry(note, block), block.text, bool(section) and not note.is_index)
                yield from filter(None, [found])

    def _in_description(self, note: Note) -> Iterator[Candidate]:
        summary = note.fields.get("description", "")
        if (line := note.description) and summary in line.text and self._topic.is_in(without_links(summary)):
            rest = self._without_topic(note.store, summary)
            yield self._cut(_entry(note, line), f"description: {json.dumps(rest, ensure_ascii=False)}")

    def _without_topic(self, store: str, summary: str) -> str:
        """A summary is a list more often than a sentence."""
        rest = cut(summary, lambda sentence: self._speaks(store, sentence))
        return rest or ", ".join(item for item in summary.split(", ") if not self._speaks(store, item))

    def _removal(self, entry: Entry, reason: str) -> Candidate:
        return Candidate("F", Kind.FORGET, entry.store, old=entry, reason=reason + self._judged(entry))

    def _cut(self, entry: Entry, rest: str) -> Candidate:
        reason = "It only mentions the topic, so the rest stays." + self._judged(entry)
        return Candidate("F", Kind.FORGET, entry.store, redact(rest), entry, reason)

    def _judged(self, entry: Entry) -> str:
        by_words = self._topic.is_in(entry.text) or entry.store not in self._quotes
        return "" if by_words else " The model judged so; the topic's own words are not in it."


def _entry(note: Note, block: Block) -> Entry:
    return Entry(note.store, redact(block.text), fingerprint(block.text))
