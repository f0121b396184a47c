"""Choosing what leaves a note that its agent loads only up to a limit."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePath

from sintesis.agents.folder.limits import size_of
from sintesis.agents.folder.links import Links
from sintesis.agents.folder.notes import Block, Note
from sintesis.agents.folder.overflow import gaps_after, pointer_to, points_to, with_pointer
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
_COMMENT = re.compile(r"\s*+<!--(?>(?:(?!-->).)*)-->\s*+\Z", re.DOTALL)
_SUPERSEDED = re.compile(r"<!--[^>]*\bstatus: superseded")


@dataclass(frozen=True)
class _Unit:
    """Blocks that go together: an item with those under it and its comment, or a whole table."""

    blocks: list[Block]
    worth: Worth
    age: float  # the older goes first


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
        self._comment_users = Counter(line for block in self._note.blocks for line in self._note.comments_of(block))
        self._under: dict[Block | None, list[Block]] = defaultdict(list)
        for block, parent in self._note.parents.items():
            self._under[parent].append(block)

    def demotions(self, space: Space, wanted: float, needed: float) -> list[Candidate]:
        """Bring `space` down to the share `wanted` with lesser entries, and to `needed` with any.

        There is one candidate for each degree of worth, since a decision for each line would cost an evening.
        """
        note, left = self._note, space
        if self._overflow and not points_to(note.content, self._overflow, note.store):
            pointed = with_pointer(note, pointer_to(self._overflow, note.store))
            left = _less(space, size_of(note.content) - size_of(pointed.content), len(note.lines) - len(pointed.lines))
        going: dict[Worth, set[Block]] = defaultdict(set)
        entries: Counter[Worth] = Counter()
        gaps: set[Block] = set()
        for unit in sorted(self._units(), key=lambda unit: (unit.worth, unit.age)):
            if (left if going else space).share > (wanted if unit.worth <= Worth.UNKNOWN else needed):
                grade = min(max(unit.worth, Worth.UNKNOWN), Worth.RULE)
                going[grade].update(unit.blocks)
                entries[grade] += 1
                emptied = self._emptied(unit.blocks[0], going[grade])
                # The blank line after a list is freed only by all of its items together.
                together = [block for holder in emptied for block in self._with_all_under(holder)]
                freed = {*gaps_after(note, unit.blocks), *gaps_after(note, set(together) & going[grade])}
                left = self._without(left, [*unit.blocks, *emptied], freed - gaps)
                gaps |= freed
        if left.share >= space.share:
            return []  # the line that points to them would take as much room as they free
        return [self._candidate(blocks, entries[grade], grade) for grade, blocks in going.items()]

    def _emptied(self, block: Block, going: set[Block]) -> list[Block]:
        """Add to `going` each heading or introduction above the block that now holds no words, and return those."""
        holder = self._note.parents[block]
        if not holder or holder.heading_level == 1 or (self._note.store, holder.key) in self._kept:
            return []
        rest = [each for each in self._under[holder] if each not in going]
        if any(map(_has_words, rest)):
            return []
        going.update([holder, *rest])
        return [holder, *rest, *self._emptied(holder, going)]

    def _without(self, space: Space, blocks: list[Block], gaps: set[Block]) -> Space:
        note = self._note
        lines = [line for span in (*blocks, *gaps) for line in note.lines[span.start : span.end]]
        own = Counter(number for block in blocks for number in note.comments_of(block))
        lines += [note.lines[number] for number in own if own[number] == self._comment_users[number]]
        return _less(space, sum(size_of(line) + 1 for line in lines), len(lines))

    def _units(self) -> Iterator[_Unit]:
        note = self._note
        for blocks in self._groups(None):
            text = "\n".join(block.text for block in blocks)
            is_pointer = self._overflow and points_to(text, self._overflow, note.store)
            topics = [self._beside[each] for each in self._links.listed_by(note, text)]
            is_kept = any((note.store, block.key) in self._kept for block in blocks)
            if is_pointer or is_kept or any(topic.store in self._pinned_files - {note.store} for topic in topics):
                continue
            age = max((topic.modified or 0 for topic in topics), default=0)
            yield _Unit(blocks, self._worth(blocks, topics), age)

    def _groups(self, parent: Block | None) -> Iterator[list[Block]]:
        """A heading, or the words that introduce a list, can stay while what is under them goes."""
        group: list[Block] = []
        siblings = self._under[parent]
        for block, following in zip(siblings, [*siblings[1:], None], strict=False):
            introduces = block.text.rstrip("*_ ").endswith(":") and len(self._under[block]) > 1
            if block.heading_level or introduces:
                group = []
                yield from self._groups(block)
                if block.heading_level > 1 and not self._under[block]:
                    yield [block]
                continue
            group += self._with_all_under(block)
            if not (following and _belong_together(group[-1], following)):
                if any(map(_has_words, group)):
                    yield group
                group = []

    def _with_all_under(self, block: Block) -> list[Block]:
        return [block, *(each for child in self._under[block] for each in self._with_all_under(child))]

    def _worth(self, blocks: list[Block], topics: list[Note]) -> Worth:
        """An index line is worth what its file is, and an entry no less than its heading says."""
        note = self._note
        own_lines = [*note.comments_of(blocks[0]), *range(blocks[0].start, blocks[0].end)]
        is_idle = blocks[0].heading_level or (topics and blocks[0].repeat)
        if is_idle or any(_SUPERSEDED.search(note.lines[number]) for number in own_lines):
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

    def _candidate(self, going: set[Block], entries: int, grade: Worth) -> Candidate:
        note = self._note
        first, *rest = map(note.entry, sorted(going, key=lambda block: block.start))
        reason = Folders.ARCHIVED(store=note.where, entries=entries)
        if self._overflow:
            file = PurePath(self._overflow).relative_to(PurePath(note.store).parent).as_posix()
            reason = Folders.MOVED(store=note.where, entries=entries, file=file)
        warnings: list[Words] = [Rot.LAST_RESORT()] if grade >= Worth.RULE else []
        return Candidate(Category.STALE, Kind.DEMOTION, note.store, "", first, reason, also=rest, warnings=warnings)


def _has_words(block: Block) -> bool:
    return any(map(str.isalnum, bare(block.text)))


def _belong_together(block: Block, following: Block) -> bool:
    """Two rows of a table, or a comment and the entry below it."""
    if following.heading_level:
        return False
    if block.text.lstrip().startswith("|"):
        return following.start == block.end and following.text.lstrip().startswith("|")
    return bool(_COMMENT.match(block.text.rpartition("\n")[2]))


def _less(space: Space, chars: int, lines: int) -> Space:
    return replace(space, used=space.used - chars, lines=space.lines - lines)
