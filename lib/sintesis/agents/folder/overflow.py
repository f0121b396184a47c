"""Moving entries out of a note that is too long to be loaded, into one beside it that the agent can look up."""

import os
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from sintesis.agents.folder.notes import Block, Note, indexed_name, link_name, linked_names
from sintesis.records import StoreId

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
    gap = "\n" if indexed_name(first.text) else "\n\n"
    return note.rewritten({first: pointer + gap + first.text})


def with_gap(note: Note, block: Block) -> Block:
    """The block with the blank line after it, if one before it is left to divide its neighbours."""
    around = note.lines[max(block.start - 1, 0) : block.start] + note.lines[block.end : block.end + 1]
    is_spare = block.end < len(note.lines) and not any(line.strip() for line in around)
    return Block(block.start, block.end + is_spare, block.text, block.repeat)


def passages(note: Note, moved: Sequence[Block], held: Note) -> Iterator[str]:
    """The blocks word for word, under what they stood under. Those that adjoin stay together."""
    context: list[Block] = []
    passage: list[Block] = []
    for block in sorted(moved, key=lambda each: each.start):
        if passage and block.start != passage[-1].end:
            yield "\n".join(each.text for each in passage)
            passage = []
        above = _above(note, block)
        for holder in () if passage else above:
            is_current = holder.heading_level and _last_heading(held) == holder.text and not context
            if holder not in context and not is_current:
                yield holder.text
        context = [*above, block]
        passage.append(block)
    if passage:
        yield "\n".join(each.text for each in passage)


def _above(note: Note, block: Block) -> list[Block]:
    """The outermost first."""
    parent = note.parents.get(block)
    return [*_above(note, parent), parent] if parent else []


def _last_heading(note: Note) -> str:
    return next((block.text for block in reversed(note.blocks) if block.heading_level), "")
