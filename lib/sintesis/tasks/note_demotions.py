"""Choosing what leaves a note that its agent loads only up to a limit."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePath

from sintesis.agents.folder.limits import size_of
from sintesis.agents.folder.links import Links
from sintesis.agents.folder.notes import Block, Note, indexed_name
from sintesis.agents.folder.overflow import pointer_to, points_to, with_gap
from sintesis.records import Space, StoreId
from sintesis.records.candidates import Candidate, Category, Kind
from sintesis.records.notices import Words
from sintesis.records.notices.folders import Folders
from sintesis.records.notices.rot import Rot
from sintesis.tasks.demotions import Places, worth_of
from sintesis.text.bare import bare
from sintesis.text.words import stems
from sintesis.text.worth import Worth, worth
from sintesis.writing.memory import Memory

_OF_TYPE = {"user": Worth.PERSONAL, "feedback": Worth.RULE}  # in a topic file's front matter
_COMMENT = re.compile(r"\s*+<!--(?:(?!-->).)*+-->\s*+\Z", re.DOTALL)
_SUPERSEDED = re.compile(r"<!--[^>]*\bstatus: superseded")


@dataclass(frozen=True)
class _Unit:
    """Blocks that go together: an item with those under it and its comment, or a whole table."""

    blocks: list[Block]
    worth: Worth
    age: float  # the older goes first
    chars: int
    lines: int


class NoteRoom:
    """`taken` are the places that must stay, `cherished` those accepted lately, and `said` is the week's messages."""

    def __init__(self, memory: Memory, store: StoreId, taken: Places, cherished: Places, said: str = "") -> None:
        limit = memory.limit_of(store)
        self._note = next((note for note in memory.notes.values() if note.store == store), None) or Note(store, "")
        self._overflow = limit.overflow_of(store) if limit else None
        self._beside = {note.store: note for note in memory.notes.values() if note.memory == self._note.memory}
        self._links = Links(self._beside.values())
        pinned = {entry.place for entry in memory.blocks if entry.is_pinned}
        self._kept, self._pinned_files = {*taken, *pinned}, {store for store, _ in pinned}
        self._cherished, self._cherished_files = cherished, {store for store, _ in cherished}
        self._spoken = stems(said)
        self._under: dict[Block | None, list[Block]] = defaultdict(list)
        for block, parent in self._note.parents.items():
            self._under[parent].append(block)

    def demotions(self, space: Space, wanted: float, needed: float) -> list[Candidate]:
        """Bring `space` down to the share `wanted` with lesser entries, and to `needed` with any.

        There is one candidate for each degree of worth, since a decision for each line would cost an evening.
        """
        chars, lines = space.used, space.lines
        if self._overflow and not points_to(self._note.content, self._overflow, self._note.store):
            chars, lines = chars + size_of(pointer_to(self._overflow, self._note.store)) + 2, lines + 2
            lines -= any(indexed_name(block.text) for block in self._note.blocks[:2]) and not self._has_sections
        chosen: list[_Unit] = []
        for unit in sorted(self._units(), key=lambda unit: (unit.worth, unit.age)):
            goal = wanted if unit.worth <= Worth.UNKNOWN else needed
            now = Space(chars, space.limit, lines, space.line_limit) if chosen else space
            if now.share > goal:
                chosen.append(unit)
                chars, lines = chars - unit.chars, lines - unit.lines
        if Space(chars, space.limit, lines, space.line_limit).share >= space.share:
            return []  # the line that points to them would take more room than they free
        grades = groupby(chosen, key=lambda unit: min(max(unit.worth, Worth.UNKNOWN), Worth.RULE))
        return [self._candidate(list(units), grade) for grade, units in grades]

    @property
    def _has_sections(self) -> bool:
        return bool(self._note.blocks) and self._note.blocks[0].heading_level > 1

    def _units(self) -> Iterator[_Unit]:
        note = self._note
        for blocks in self._groups(None):
            text = "\n".join(block.text for block in blocks)
            is_pointer = self._overflow and points_to(text, self._overflow, note.store)
            topics = [self._beside[each] for each in self._links.listed_by(note, text)]
            is_kept = any((note.store, block.key) in self._kept for block in blocks)
            if is_pointer or is_kept or any(topic.store in self._pinned_files - {note.store} for topic in topics):
                continue
            spans = [with_gap(note, block) for block in blocks]
            lines = [line for span in spans for line in note.lines[span.start : span.end]]
            age = max((topic.modified or 0 for topic in topics), default=0)
            yield _Unit(blocks, self._worth(blocks, topics), age, sum(size_of(line) + 1 for line in lines), len(lines))

    def _groups(self, parent: Block | None) -> Iterator[list[Block]]:
        """A heading, or the words that introduce a list, can stay while what is under them goes."""
        group: list[Block] = []
        siblings = self._under[parent]
        for block, following in zip(siblings, [*siblings[1:], None], strict=False):
            introduces = block.text.rstrip("*_ ").endswith(":") and len(self._under[block]) > 1
            if block.heading_level or introduces:
                group = []
                yield from self._groups(block)
                continue
            group += self._with_all_under(block)
            adjoins = following and following.start == block.end
            is_row = block.text.lstrip().startswith("|") and following and following.text.lstrip().startswith("|")
            if not (adjoins and (is_row or _COMMENT.match(block.text))):
                if any(character.isalnum() for each in group for character in bare(each.text)):
                    yield group
                group = []

    def _with_all_under(self, block: Block) -> list[Block]:
        return [block, *(each for child in self._under[block] for each in self._with_all_under(child))]

    def _worth(self, blocks: list[Block], topics: list[Note]) -> Worth:
        """An index line is worth what its file is, and an entry no less than its heading says."""
        note = self._note
        if blocks[0].repeat or any(_SUPERSEDED.search(block.text) for block in blocks):
            return Worth.DETAIL
        is_profile = note.file_name == "USER.md"
        text = "\n".join(block.text for block in blocks)
        is_cherished = any((note.store, block.key) in self._cherished for block in blocks)
        is_cherished |= any(topic.store in self._cherished_files for topic in topics)
        own = worth_of(text if topics else bare(text), is_profile, is_cherished, self._spoken)
        heading = note.parents[blocks[0]]
        others = [heading.text.lstrip("# ")] if heading and heading.heading_level != 1 else []
        others += [block.text for topic in topics for block in topic.blocks[:1]]
        others += [topic.fields.get("description", "") for topic in topics]
        kinds = (topic.fields.get("type") or topic.file_name.partition("_")[0] for topic in topics)
        graded = [*map(worth, others), *(_OF_TYPE.get(kind.lower(), Worth.DETAIL) for kind in kinds)]
        return max(own, Worth.UNKNOWN, *graded)

    def _candidate(self, units: list[_Unit], grade: Worth) -> Candidate:
        note = self._note
        going = {block for unit in units for block in unit.blocks}
        for holder in reversed(note.blocks):  # a heading goes with the last that it holds
            is_free = holder.heading_level != 1 and (note.store, holder.key) not in self._kept
            if is_free and self._under[holder] and going.issuperset(self._under[holder]):
                going.add(holder)
        first, *rest = map(note.entry, sorted(going, key=lambda block: (bool(block.heading_level), block.start)))
        reason = Folders.ARCHIVED(store=note.where, entries=len(units))
        if self._overflow:
            file = PurePath(self._overflow).relative_to(PurePath(note.store).parent).as_posix()
            reason = Folders.MOVED(store=note.where, entries=len(units), file=file)
        warnings: list[Words] = [Rot.LAST_RESORT()] if grade >= Worth.RULE else []
        return Candidate(Category.STALE, Kind.DEMOTION, note.store, "", first, reason, also=rest, warnings=warnings)
