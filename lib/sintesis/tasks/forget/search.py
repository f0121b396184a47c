"""What belongs to a topic, in every store: what goes whole, what is only cut, and what must stay."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sintesis.agents.folder.notes import (
    INDEX_LINE,
    Block,
    Note,
    indexed_name,
    is_link_list,
    linked_names,
    without_links,
)
from sintesis.records import Entry, StoreId
from sintesis.records.candidates import Candidate, Category, Discarded, Kind, Refused
from sintesis.records.notices import Words
from sintesis.records.notices.forget import Forget
from sintesis.records.notices.refusal import Refusal
from sintesis.secrets.redact import redact
from sintesis.tasks.proposals import Item, check_each, checked_quote, entry_named, text_of
from sintesis.text.cutting import cut, lead_of, statements, without_items
from sintesis.text.topic import Topic, is_gravestone
from sintesis.text.words import fold, one_line

ABOUT, MENTIONS, LESSON = "about", "mentions", "lesson"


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
            raise Refused(Refusal.UNKNOWN_VERDICT())
        judgements.append(Judgement(entry, verdict, checked_quote(item, entry.text, entry.ref, whole_is_enough=True)))

    return judgements, check_each(items, check, Category.FORGET)


class Search:
    """A secret is cut from gravestones too, so `spare_lessons` is off for a purge."""

    def __init__(
        self, topic: Topic, judgements: Sequence[Judgement], notes: Mapping[Entry, Note], spare_lessons: bool
    ) -> None:
        self._topic = topic
        self._notes = notes
        self._spare_lessons = spare_lessons
        self._files = {file.store: file for file in notes}
        self._judged = {judgement.entry.store for judgement in judgements}
        self._verdicts: dict[tuple[StoreId, str], str] = {}
        self._quotes: dict[tuple[StoreId, str], list[str]] = defaultdict(list)
        # Of two verdicts on one entry, the one that keeps more counts.
        for judgement in sorted(judgements, key=lambda each: (ABOUT, MENTIONS, LESSON).index(each.verdict)):
            self._verdicts[judgement.entry.place] = judgement.verdict
            self._quotes[judgement.entry.place].append(fold(judgement.quote).strip(" ."))
        index = (INDEX_LINE.match(block.text) for note in notes.values() if note.is_index for block in note.blocks)
        self._listed = {indexed_name(line[0]): line for line in index if line}
        self._staying: set[str] = set()
        self._gravestones: set[str] = set()

    def find(self, entries: Mapping[Entry, str]) -> list[Candidate]:
        """`entries` are those outside the folder, with their text as stored."""
        found = [candidate for entry, text in entries.items() if (candidate := self._in_entry(entry, text))]
        doomed = {file: note for file, note in self._notes.items() if self._goes_whole(file, note)}
        staying = {file: note for file, note in self._notes.items() if file not in doomed}
        self._staying = {name for note in staying.values() for name in note.names}
        gone = {name: file for file, note in doomed.items() for name in note.names - self._staying}
        links: dict[Entry, list[Entry]] = defaultdict(list)
        for file, note in sorted(staying.items(), key=lambda pair: pair[1].is_index):
            dead = note.dead_links(gone)
            for block, _ in dead:
                for target in {gone[name] for name in linked_names(block.text) if name in gone}:
                    links[target].append(note.entry(block))
            if dead or note.store in self._judged or self._topic.is_in(note.searchable):
                found += self._in_note(file, note, gone)
        files = [replace(self._file_removal(note), links=links[file]) for file, note in doomed.items()]
        return files + found

    def _speaks(self, entry: Entry, text: str) -> bool:
        """A link to a file that stays says nothing, whatever that file is called. Lists of links are cleaned apart."""
        if self._topic.is_in(text):
            is_secret = not self._spare_lessons
            return not is_link_list(text) and (is_secret or self._topic.is_in(without_links(text, self._staying)))
        file = self._files.get(entry.store, entry)
        quotes = [*self._quotes.get(entry.place, ()), *self._quotes.get(file.place, ())]
        folded = fold(text) if quotes else ""
        return any(quote in folded or (len(folded) > 20 and folded.strip(" .;") in quote) for quote in quotes)

    def _is_item(self, entry: Entry, item: str) -> bool:
        return self._topic.is_all_of(item) or any(fold(item).endswith(q) for q in self._quotes.get(entry.place, ()))

    def _is_lesson(self, place: tuple[StoreId, str], text: str) -> bool:
        return self._spare_lessons and (self._verdicts.get(place) == LESSON or is_gravestone(text, self._topic.name))

    def _labels(self, note: Note) -> tuple[list[str], list[str]]:
        """What a file is called, and how it is summed up, by itself and by the index."""
        lines = [self._listed[name] for name in sorted(note.names) if name in self._listed]
        titles = [note.file_name.removesuffix(".md"), note.fields.get("name", ""), *(line["title"] for line in lines)]
        return titles, [note.fields.get("description", ""), *(line["hook"] for line in lines)]

    def _is_lesson_file(self, file: Entry, note: Note) -> bool:
        is_feedback = self._spare_lessons and note.fields.get("type", "").lower() in ("feedback", "lesson")
        titles, summaries = self._labels(note)
        return not note.is_index and (is_feedback or self._is_lesson(file.place, ". ".join(titles + summaries)))

    def _is_its_file(self, file: Entry, note: Note) -> bool:
        """It is named or judged for the topic, or holds nothing else; and no label sets another subject beside it."""
        titles, summaries = self._labels(note)
        verdict, named = self._verdicts.get(file.place), list(filter(self._topic.is_in, titles))
        if note.is_index or verdict == MENTIONS or not (verdict or named or any(map(self._topic.is_in, summaries))):
            return False
        summaries += [block.text.lstrip("# ") for block in note.blocks[:1] if block.heading_level]
        if not all(map(self._topic.is_title, named)) or any(map(self._topic.is_listed_in, summaries)):
            return False
        if verdict or named:
            return True
        removed = {c.old.key for c in self._in_blocks(note, {}, False) if c.old and _goes(c) and not c.warnings}
        return all(block.heading_level or block.key in removed for block in note.blocks)

    def _goes_whole(self, file: Entry, note: Note) -> bool:
        if not self._is_its_file(file, note) or self._is_lesson_file(file, note):
            return False
        return not any(self._is_lesson((note.store, block.key), block.text) for block in note.blocks)

    def _file_removal(self, note: Note) -> Candidate:
        """The report shows only how a file begins, so it points to what could be about something else."""
        prose = [block for block in note.blocks if not block.heading_level]
        silent = [block for block in prose if not self._topic.is_in(block.text)]
        warnings: list[Words] = [
            Forget.SILENT_ENTRIES(silent=len(silent), entries=len(prose), text=one_line(redact(block.text), 120))
            for block in silent[-1:]
        ]
        reason = (
            Forget.WHOLE_FILE() if self._topic.is_in(note.searchable) else Forget.JUDGED(reason=Forget.WHOLE_FILE())
        )
        return Candidate(Category.FORGET, Kind.FORGET, note.store, old=note.entry(), reason=reason, warnings=warnings)

    def _in_entry(self, entry: Entry, text: str, is_about: bool = False) -> Candidate | None:
        verdict = self._verdicts.get(entry.place)
        if not (is_about or verdict or self._speaks(entry, text)):
            return None
        if self._is_lesson(entry.place, text):
            return _gravestone(entry)
        is_about = verdict == ABOUT or (is_about and verdict != MENTIONS)
        rest = "" if is_about else cut(text, partial(self._speaks, entry), partial(self._is_item, entry))
        change = self._change(entry, text, rest)
        said = filter(self._topic.is_in, statements(text))
        if change and not (rest or is_about) and (verdict or not all(map(self._topic.is_title, said))):
            return replace(change, warnings=[Forget.SAYS_MORE()])
        return change

    def _in_note(self, file: Entry, note: Note, gone: Mapping[str, Entry]) -> list[Candidate]:
        """What leaves one file altogether, and beyond doubt, is one candidate."""
        if self._is_lesson_file(file, note):
            self._gravestones |= note.names
            return [_gravestone(note.entry())]
        is_its_file = self._is_its_file(file, note)  # then only a lesson inside has saved it
        found = list(self._in_blocks(note, gone, is_its_file))
        if is_its_file:
            self._gravestones |= note.names
        else:
            found += filter(None, (self._in_field(note, block) for block in note.head))
        removals = [candidate for candidate in found if _goes(candidate) and not candidate.warnings]
        also = [entry for candidate in removals[1:] for entry in candidate.retired]
        return [replace(first, also=also) for first in removals[:1]] + [c for c in found if not _goes(c) or c.warnings]

    def _in_blocks(self, note: Note, gone: Mapping[str, Entry], is_its_file: bool) -> Iterator[Candidate]:
        """A block shares the fate of the heading or item that holds it, and that stays while anything under it does."""
        found: dict[Block, Candidate | None] = {}
        lessons: set[Block | None] = set()
        belonging: set[Block | None] = {None} if is_its_file else set()
        for block, parent in note.parents.items():
            entry, is_about = note.entry(block), parent in belonging
            if parent in lessons or self._is_lesson(entry.place, block.text):
                lessons.add(block)
                is_named = is_about or entry.place in self._verdicts or self._speaks(entry, block.text)
                is_prose = not block.heading_level and indexed_name(block.text) is None
                found[block] = _gravestone(entry) if is_named and is_prose else None
            elif note.is_index and INDEX_LINE.match(block.text):
                found[block] = None if indexed_name(block.text) in gone else self._in_index_line(entry, block.text)
            elif block.heading_level and not is_about:
                found[block] = self._in_heading(entry, block.text)
            else:
                found[block] = self._in_entry(entry, block.text, is_about)
            is_certain = (candidate := found[block]) and _goes(candidate) and not candidate.warnings
            if (is_certain or is_about) and not note.is_index:
                belonging.add(block)
        for block, parent in reversed(note.parents.items()):
            if parent and _goes(found[parent]) and not _goes(found[block]) and indexed_name(block.text) not in gone:
                found[parent] = None
        return filter(None, found.values())

    def _in_heading(self, entry: Entry, text: str) -> Candidate | None:
        lead = lead_of(text)
        title = text.removeprefix(lead)
        is_about = self._topic.is_title(title) or self._verdicts.get(entry.place) == ABOUT
        rest = "" if is_about else self._without_topic(entry, title) or title
        return self._change(entry, text, rest and lead + rest)

    def _in_index_line(self, entry: Entry, text: str) -> Candidate | None:
        """The line of a file that stays keeps its link."""
        line, name = INDEX_LINE.match(text), indexed_name(text)
        if not line or name in self._gravestones:
            return None
        if name not in self._staying and self._topic.is_title(line["title"]):
            return self._change(entry, text, "")
        title, hook = self._without_topic(entry, line["title"]), self._without_topic(entry, line["hook"])
        link = text[: line.start("title")] + (title or line["title"]) + text[line.end("title") : line.start("dash")]
        has_lost_its_hook = line["hook"] and not hook
        return self._change(entry, text, link if has_lost_its_hook else link + line["dash"] + hook)

    def _in_field(self, note: Note, block: Block) -> Candidate | None:
        """Links rely on `name`, so fields other than the description are touched only for a secret."""
        entry, summary = note.entry(block), note.fields.get("description", "").strip()
        if not block.text.startswith("description:"):
            return None if self._spare_lessons else self._change(entry, block.text, block.text)
        if (rest := self._without_topic(entry, summary)) == summary:
            return None
        key, _, value = block.text.partition(":")
        if rest[:1].isalnum() and summary in value:
            return self._change(entry, block.text, f"{key}:{value.replace(summary, rest)}")
        return self._change(entry, block.text, f"{key}: {json.dumps(rest, ensure_ascii=False)}")

    def _without_topic(self, entry: Entry, label: str) -> str:
        """A title or summary is a list more often than a sentence."""
        speaks = partial(self._speaks, entry)
        if not speaks(label):
            return label
        return without_items(label, speaks) if ". " not in label else cut(label, speaks, lambda _: True)

    def _change(self, entry: Entry, text: str, rest: str) -> Candidate | None:
        if not self._spare_lessons:  # a secret may hold a full stop, and so lie in no one sentence
            rest = "\n".join(line for line in rest.split("\n") if not self._topic.is_in(line))
        if rest == text:
            return None
        reason = Forget.MENTION() if rest else Forget.WHOLE_ENTRY()
        if entry.store in self._judged and not self._topic.is_in(text):
            reason = Forget.JUDGED(reason=reason)
        return Candidate(Category.FORGET, Kind.FORGET, entry.store, redact(rest), entry, reason)


def _goes(candidate: Candidate | None) -> bool:
    return candidate is not None and candidate.action == "remove"


def _gravestone(entry: Entry) -> Candidate:
    return Candidate(Category.FORGET, Kind.GRAVESTONE, entry.store, old=entry, warnings=[Forget.STAYS()])
