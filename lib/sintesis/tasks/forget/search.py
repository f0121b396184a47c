"""What belongs to a topic, in every store: what goes whole, what is only cut, and what must stay."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from sintesis.agents.folder.links import Links
from sintesis.agents.folder.notes import Block, Note, indexed_name, linked_names
from sintesis.records import Entry, StoreId
from sintesis.records.candidates import Candidate, Category, Kind
from sintesis.records.notices import Words
from sintesis.records.notices.forget import Forget
from sintesis.secrets.redact import redact
from sintesis.tasks.forget.cuts import Cut, cut_entry, cut_heading, cut_summary, cut_whole
from sintesis.tasks.forget.judgements import ABOUT, LESSON, MENTIONS, Judgement, Verdicts
from sintesis.tasks.forget.sections import Change, grouped, holders, introduces, is_row, leaned_on, lets_go
from sintesis.tasks.forget.subject import Subject
from sintesis.text.facts import facts
from sintesis.text.index import INDEX_LINE
from sintesis.text.topic import Topic
from sintesis.text.words import one_line, sentences
from sintesis.translation import Phrase

_MOST_NAMED = 12
_NAMED_CHARS = 120
_NEARBY = 7  # words


class Search:
    """Turns the mentions of one topic, and a model's judgements, into candidates."""

    def __init__(self, topic: Topic, judgements: Sequence[Judgement], notes: Mapping[Entry, Note]) -> None:
        self.left: list[Words] = []  # a warning for each mention that `find` could not cut
        self._topic = topic
        self._subject = Subject(topic)
        self._verdicts = Verdicts(judgements)
        self._notes = notes
        self._files = {file.store: file for file in notes}
        self._links = Links(notes.values())
        self._listed: dict[StoreId, list[re.Match[str]]] = defaultdict(list)
        for index in (note for note in notes.values() if note.is_index):
            for line in filter(None, (INDEX_LINE.match(block.text) for block in index.blocks)):
                for store in self._links.listed_by(index, line[0]):
                    self._listed[store].append(line)
        self._gravestones: set[StoreId] = set()

    def find(self, entries: Mapping[Entry, str]) -> list[Candidate]:
        """`entries` are those outside the folders, with their text as stored."""
        found = [candidate for entry, text in entries.items() for candidate in self._in_entry(entry, text)]
        named = {file for file, note in self._notes.items() if self._may_speak(note)}
        doomed = {
            note.store: note for file, note in self._notes.items() if file in named and self._goes_whole(file, note)
        }
        staying = {file: note for file, note in self._notes.items() if note.store not in doomed}
        links: dict[StoreId, list[Entry]] = defaultdict(list)
        for file, note in sorted(staying.items(), key=lambda pair: pair[1].is_index):
            gone = self._links.dying(note, doomed)
            dead = note.dead_links(gone)
            for block, _ in dead:
                for target in {gone[name] for name in linked_names(block.text) if name in gone}:
                    links[target].append(note.entry(block))
            if dead or file in named:
                self._look_from(note, gone)
                found += self._in_note(file, note, gone, {block for block, rest in dead if not rest})
        removals = []
        for note in doomed.values():
            self._look_from(note, self._links.dying(note, doomed))
            removals.append(replace(self._file_removal(note), links=links[note.store]))
        return removals + found

    def _look_from(self, note: Note, gone: Collection[str]) -> None:
        """What a link means depends on the note that it stands in."""
        self._subject = replace(self._subject, staying=self._links.seen_from(note).keys() - gone)

    def _lists_gravestone(self, note: Note, text: str) -> bool:
        return not self._gravestones.isdisjoint(self._links.listed_by(note, text))

    def _subject_in(self, entry: Entry) -> Subject:
        return replace(self._subject, quotes=self._verdicts.quotes(entry, self._files.get(entry.store, entry)))

    def _is_lesson(self, entry: Entry, text: str) -> bool:
        return self._verdicts.on(entry) == LESSON or self._subject.is_lesson(text)

    def _labels(self, note: Note) -> tuple[list[str], list[str]]:
        """What a file is called, and how it is summed up, by itself and by the index."""
        lines = self._listed.get(note.store, [])
        titles = [note.file_name.removesuffix(".md"), note.fields.get("name", ""), *(line["title"] for line in lines)]
        return titles, [note.fields.get("description", ""), *(line["hook"] for line in lines)]

    def _may_speak(self, note: Note) -> bool:
        titles, summaries = self._labels(note)
        return note.store in self._verdicts.stores or any(
            map(self._topic.is_in, [note.searchable, *titles, *summaries])
        )

    def _is_lesson_file(self, file: Entry, note: Note) -> bool:
        is_feedback = note.fields.get("type", "").lower() in ("feedback", "lesson")
        titles, summaries = self._labels(note)
        return not note.is_permanent and (
            is_feedback or any(self._is_lesson(file, text) for text in titles + summaries)
        )

    def _is_its_file(self, file: Entry, note: Note) -> bool:
        """It is named or judged for the topic, or holds nothing else; and no label sets another subject beside it."""
        titles, summaries = self._labels(note)
        verdict, named = self._verdicts.on(file), list(filter(self._topic.is_in, titles))
        headings = [block.text.lstrip("# ") for block in note.blocks[:1] if block.heading_level]
        if note.is_permanent or verdict == MENTIONS or not all(map(self._topic.is_title, named)):
            return False
        if any(map(self._topic.is_listed_in, summaries + headings)):
            return False
        if verdict or named or any(map(self._subject.is_summed_up_by, summaries)):
            return True
        changes = grouped(note, self._cuts(note, {}, False), ())
        going = {block for change in changes if not change.cut.rest for block in (change.block, *change.also)}
        return bool(going) and all(block in going or not facts(block.text) for block in note.blocks)

    def _goes_whole(self, file: Entry, note: Note) -> bool:
        if self._is_lesson_file(file, note) or not self._is_its_file(file, note):
            return False
        return not any(cut.is_lesson for cut in self._cuts(note, {}, True).values())

    def _file_removal(self, note: Note) -> Candidate:
        """The report shows only how a file begins, so it points to what could be about something else."""
        prose = [block for block in note.blocks if facts(block.text)]
        silent = [block for block in prose if not self._topic.is_in(block.text)]
        warnings: list[Words] = [
            Forget.SILENT_ENTRIES(silent=len(silent), entries=len(prose), text=_shown(block.text))
            for block in silent[-1:]
        ]
        others = [] if silent else [other for block in prose for other in cut_entry(block.text, self._subject).others]
        reason = Forget.WHOLE_FILE()
        if note.store in self._verdicts.stores and not self._topic.is_in(note.searchable):
            reason = Forget.JUDGED(reason=reason)
        removal = Candidate(Category.FORGET, Kind.FORGET, note.store, old=note.entry(), reason=reason)
        return replace(removal, warnings=warnings + _goes_too(others))

    def _in_entry(self, entry: Entry, text: str) -> list[Candidate]:
        cut = self._cut(entry, text)
        if cut.is_lesson:
            return [_gravestone(entry)]
        self._note_left(entry, cut.rest)
        return [self._candidate(entry, text, cut)] if cut.rest != text else []

    def _cut(self, entry: Entry, text: str) -> Cut:
        verdict, subject = self._verdicts.on(entry), self._subject_in(entry)
        if not (verdict or subject.is_in(text)):
            return Cut(text)
        if verdict == LESSON or (verdict == ABOUT and subject.is_lesson(text)):
            return Cut(text, is_lesson=True)
        return cut_whole(text, subject) if verdict == ABOUT else cut_entry(text, subject)

    def _in_note(self, file: Entry, note: Note, gone: Collection[str], unlinked: set[Block]) -> list[Candidate]:
        """What leaves one file altogether, and beyond doubt, is one candidate."""
        if self._is_lesson_file(file, note):
            self._gravestones.add(note.store)
            return [_gravestone(note.entry())]
        is_its_file = self._is_its_file(file, note)  # then only a lesson inside has saved it
        cuts = self._cuts(note, gone, is_its_file)
        changes = grouped(note, cuts, unlinked)
        if is_its_file:
            self._gravestones.add(note.store)
        else:
            fields = ((block, self._in_field(note, block)) for block in note.head)
            changes += [Change(block, cut, []) for block, cut in fields if cut.rest != block.text]
            self._note_all_left(note, changes, unlinked | {block for block, cut in cuts.items() if cut.is_lesson})
        found = [
            replace(self._candidate(note.entry(block), block.text, cut), also=list(map(note.entry, also)))
            for block, cut, also in changes
        ]
        sure = [candidate for candidate in found if not candidate.text and not candidate.warnings]
        also = [entry for candidate in sure for entry in candidate.retired][1:]
        lessons = (
            block for block, cut in cuts.items() if cut.is_lesson and facts(block.text) and not introduces(block.text)
        )
        return [
            *(replace(first, also=also) for first in sure[:1]),
            *(candidate for candidate in found if candidate.text or candidate.warnings),
            *(_gravestone(note.entry(block)) for block in lessons),
        ]

    def _cuts(self, note: Note, gone: Collection[str], is_its_file: bool) -> dict[Block, Cut]:
        """A block shares the fate of the heading, item or introduction that holds it."""
        cuts: dict[Block, Cut] = {}
        lessons: set[Block | None] = set()
        belonging: set[Block | None] = {None} if is_its_file else set()
        parents = holders(note)
        holding, needed = set(parents.values()), leaned_on(parents, self._subject)
        reasons = {parent: block.text for block, parent in reversed(parents.items()) if block.is_paragraph}
        for block, parent in parents.items():
            entry, is_about = note.entry(block), parent in belonging
            subject, story = self._subject_in(entry), f"{block.text} {reasons.get(block, '')[:12]}"
            has_lesson = self._is_lesson(entry, story if block.is_paragraph else block.text)
            if note.is_index and INDEX_LINE.match(block.text):
                is_kept = indexed_name(block.text) in gone or has_lesson or parent in lessons
                is_kept |= self._lists_gravestone(note, block.text)
                cut = Cut(block.text) if is_kept else self._in_index_line(block.text, subject)
            elif parent in lessons or (has_lesson and (is_about or not subject.is_lesson(block.text))):
                cut = Cut(block.text, is_lesson=is_about or bool(self._verdicts.on(entry)) or subject.is_in(block.text))
            elif is_about and self._verdicts.on(entry) != MENTIONS:
                is_silent = not is_its_file and facts(block.text) and not subject.is_in(block.text)
                cut = Cut("", [block.text.strip()] if is_silent else [])
            elif block.heading_level:
                is_title = self._verdicts.on(entry) == ABOUT
                cut = Cut(block.text) if has_lesson else Cut("") if is_title else cut_heading(block.text, subject)
            elif is_row(block) and block in holding:
                cut = Cut(block.text)  # one column may be the topic's, and a table needs its header
            else:
                cut = self._cut(entry, block.text)
                cut = Cut(block.text) if block in needed and not (cut.rest or self._verdicts.on(entry)) else cut
            cuts[block] = cut
            if parent in lessons or (has_lesson and cut.rest == block.text):
                lessons.add(block)
            if is_about or lets_go(block, cut.rest):
                belonging.add(block)
        return cuts

    def _in_index_line(self, text: str, subject: Subject) -> Cut:
        """The line of a file that stays keeps its link."""
        line, name = INDEX_LINE.match(text), indexed_name(text)
        if not line:
            return Cut(text)
        if name not in subject.staying and self._topic.is_title(line["title"]):
            return Cut("")
        title, hook = cut_summary(line["title"], subject).rest, cut_summary(line["hook"], subject)
        link = text[: line.start("title")] + (title or line["title"]) + text[line.end("title") : line.start("dash")]
        return hook._replace(rest=link if line["hook"] and not hook.rest else link + line["dash"] + hook.rest)

    def _in_field(self, note: Note, block: Block) -> Cut:
        """Links rely on `name`, so only the description is cut. The name stands in for one that goes whole."""
        summary, subject = note.fields.get("description", "").strip(), self._subject_in(note.entry(block))
        if not block.text.startswith("description:") or (cut := cut_summary(summary, subject)).rest == summary:
            return Cut(block.text)
        rest = cut.rest or cut_summary(note.fields.get("name", ""), subject).rest
        key, _, value = block.text.partition(":")
        is_plain = rest[:1].isalnum() and summary in value
        value = value.replace(summary, rest) if is_plain else f" {json.dumps(rest, ensure_ascii=False)}"
        return cut._replace(rest=f"{key}:{value}")

    def _note_all_left(self, note: Note, changes: Sequence[Change], settled: set[Block]) -> None:
        rests = {block: cut.rest for block, cut, _ in changes}
        gone = settled.union(*(change.also for change in changes))
        described = [block for block in note.head if block.text.startswith("description:")]
        for block in (*described, *note.blocks):
            rest = rests.get(block, block.text)
            if block not in gone and not self._lists_gravestone(note, block.text):
                line = INDEX_LINE.match(rest) if note.is_index else None
                self._note_left(note.entry(block), f"{line['title']} — {line['hook']}" if line else rest)

    def _note_left(self, entry: Entry, rest: str) -> None:
        """Each sentence that still names the topic."""
        said = [line for line in sentences(rest, at_semicolons=False) if self._subject.is_in(line)]
        for line in said or filter(self._subject.is_in, [rest]):
            self.left.append(Forget.LEFT(store=entry.where, text=_shown(self._near_topic(line))))

    def _near_topic(self, text: str) -> str:
        """A long sentence is shown from a little before the topic."""
        spelled = one_line(redact(text)).split(" ")
        starts = range(len(spelled)) if len(text) > _NAMED_CHARS else ()
        start = next((n for n in starts if self._subject.is_in(" ".join(spelled[n : n + _NEARBY]))), 0)
        return "…" * bool(start) + " ".join(spelled[start:])

    def _candidate(self, entry: Entry, text: str, cut: Cut) -> Candidate:
        reason = Forget.MENTION() if cut.rest else Forget.ABOUT()
        if entry.store in self._verdicts.stores and not self._topic.is_in(text):
            reason = Forget.JUDGED(reason=reason)
        change = Candidate(Category.FORGET, Kind.FORGET, entry.store, redact(cut.rest), entry, reason)
        stranded = [Forget.STRANDED(fact=_shown(cut.stranded))] if cut.stranded and cut.rest else []
        return replace(change, warnings=[*_goes_too(cut.others), *stranded])


def _goes_too(others: Sequence[str]) -> list[Words]:
    named = [f"“{_shown(other)}”" for other in others[:_MOST_NAMED]]
    listed = ", ".join(named)
    if more := len(others) - len(named):
        listed = Phrase("{facts} and {more:,} more", facts=listed, more=more)
    return [Forget.GOES_TOO(facts=listed)] if named else []


def _shown(text: str) -> str:
    return one_line(redact(text), _NAMED_CHARS)


def _gravestone(entry: Entry) -> Candidate:
    return Candidate(Category.FORGET, Kind.GRAVESTONE, entry.store, old=entry, warnings=[Forget.STAYS()])
