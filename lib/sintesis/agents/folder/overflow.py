"""Moving entries out of a note that is too long to be loaded, into one beside it that the agent can look up."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from sintesis.agents.folder.notes import Block, Note, indexed_name, link_name, linked_names
from sintesis.records import StoreId

_ITEM = re.compile(r"\s*+[-*+] ")
_POINTER = "- [More memories]({path}) — what this file has no room for; read it when nothing here answers"


def pointer_to(overflow: StoreId, source: StoreId) -> str:
    return _POINTER.format(path=PurePath(os.path.relpath(overflow, PurePath(source).parent)).as_posix())


def points_to(text: str, overflow: StoreId, source: StoreId) -> bool:
    return link_name(os.path.relpath(overflow, PurePath(source).parent)) in linked_names(text)


def with_pointer(note: Note, pointer: str) -> Note:
    """Near the top, where no limit cuts it off: under the title, and above the first entry or section."""
    first = next((block for block in note.blocks if block.heading_level != 1 or block is not note.blocks[0]), None)
    if not first:
        return note.appended(pointer)
    at, gap = min([first.start, *note.comments_of(first)]), "\n" if indexed_name(first.text) else "\n\n"
    return note.rewritten({Block(at, at + 1, ""): pointer + gap + note.lines[at]})


def gaps_after(note: Note, blocks: Iterable[Block]) -> Iterator[Block]:
    """The blank lines that can go with the blocks, since another is left to divide their neighbours."""
    for run in _runs(blocks):
        start, end = run[0].start, run[-1].end
        around = note.lines[max(start - 1, 0) : start] + note.lines[end : end + 1]
        if end < len(note.lines) and not any(line.strip() for line in around):
            yield Block(end, end + 1, "")


def with_moved(overflow: Note, source: Note, moved: Sequence[Block]) -> Note:
    """Items make one list. Anything else gets a blank line, or it would read as part of the line above."""
    lines = list(overflow.lines)
    for text in _passages(source, moved, overflow):
        is_apart = lines and lines[-1].strip() and not (_ITEM.match(text) and _ITEM.match(lines[-1]))
        lines += [""] * bool(is_apart) + text.split("\n")
    return overflow.appended("\n".join(lines[len(overflow.lines) :]))


def _passages(note: Note, moved: Sequence[Block], held: Note) -> Iterator[str]:
    """The blocks word for word, with their comments, under what they stood under. Those that adjoin stay together."""
    context = [block for block in note.blocks if block.heading_level and block.text == _last_heading(held)][:1]
    context += [holder for block in context for holder in _above(note, block)]
    title = [block for block in note.blocks[:1] if block.heading_level == 1]
    for run in _runs(moved):
        first, last = run[0], run[-1]
        yield from (holder.text for holder in _above(note, first) if holder not in (*context, *title))
        context = [*_above(note, last), last]
        comments = [note.lines[number] for number in note.comments_of(first)]
        gap = [""] if comments and not note.lines[first.start - 1].strip() else []
        yield "\n".join([*comments, *gap, *note.lines[first.start : last.end]])


def _runs(blocks: Iterable[Block]) -> list[list[Block]]:
    """Those that adjoin."""
    runs: list[list[Block]] = []
    for block in sorted(blocks, key=lambda each: each.start):
        if runs and runs[-1][-1].end == block.start:
            runs[-1].append(block)
        else:
            runs.append([block])
    return runs


def _above(note: Note, block: Block) -> list[Block]:
    """The outermost first."""
    parent = note.parents.get(block)
    return [*_above(note, parent), parent] if parent else []


def _last_heading(note: Note) -> str:
    return next((block.text for block in reversed(note.blocks) if block.heading_level), "")
