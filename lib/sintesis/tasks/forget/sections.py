"""Which blocks of a note go together, so that no heading, list or table is left without its other half."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import NamedTuple

from sintesis.agents.folder.notes import Block, Note, is_link_list
from sintesis.tasks.forget.cuts import Cut
from sintesis.tasks.forget.leaning import may_need
from sintesis.tasks.forget.subject import Subject
from sintesis.text.facts import facts, without

_INTRODUCES = re.compile(r"[:：][*_ ]*+\Z")
_MARKUP = re.compile(r"[\s|:*_=-]*+\Z")  # a rule, or a table's divider
_DIVIDER = re.compile(r"\s*+\|[\s|:]*+-[\s|:-]*+\Z")


class Change(NamedTuple):
    """A block's cut, and the blocks that leave with it."""

    block: Block
    cut: Cut
    also: list[Block]


def holders(note: Note) -> dict[Block, Block | None]:
    """For each block, the nearest one that holds it. A table's header holds its divider and its rows."""
    parents = dict(note.parents)
    header = None
    for above, block in pairwise(note.blocks):
        if not (is_row(block) and is_row(above) and above.end == block.start):
            header = None
        elif header is None and _DIVIDER.match(block.text):
            header = above
        parents[block] = header or parents[block]
    for above, last in pairwise(note.blocks[-2:]):
        if last.is_paragraph and (is_link_list(last.text) or above.text.strip() == "---"):
            parents[last] = None  # a footer is the file's, not its last section's
    for block, parent in parents.items():
        if parent and block.is_paragraph and parent.is_paragraph and introduces(parent.text):
            parents[block] = parents[parent]
    return parents


def leaned_on(parents: Mapping[Block, Block | None], subject: Subject) -> set[Block]:
    """The blocks that the next of their kind may need."""
    pairs = ((block, after) for block, after in pairwise(parents) if parents[block] is parents[after])
    return {block for block, after in pairs if may_need(after.text, block.text, subject)}


def is_row(block: Block) -> bool:
    return block.text.lstrip().startswith("|")


def lets_go(block: Block, rest: str) -> bool:
    """Whether a cut takes the words that the blocks under this one depend on."""
    return not rest or (introduces(block.text) and not introduces(rest))


def grouped(note: Note, cuts: Mapping[Block, Cut], unlinked: Collection[Block]) -> list[Change]:
    """A holder stays while anything under it does, and goes with the last of them. `unlinked` leave by themselves."""
    held: dict[Block | None, list[Block]] = defaultdict(list)
    for block, parent in holders(note).items():
        held[parent].append(block)
    markup = {block for block in note.blocks if _MARKUP.match(block.text) and not held[block]}
    changes: dict[Block, Change] = {}
    for block in reversed(note.blocks):
        if block in markup:
            continue
        under = [each for each in held[block] if each not in unlinked and each not in markup]
        is_emptied = all(each in changes and not changes[each].cut.rest for each in under)
        cut = cuts.get(block, Cut(block.text))
        if under and is_emptied and not cut.is_lesson:
            cut = cut._replace(rest=_without_introduction(block, cut.rest))
        has_let_go = lets_go(block, cut.rest)
        if cut.rest == block.text or (has_let_go and not is_emptied):
            continue
        taken = [changes.pop(each) for each in under] if has_let_go else []
        also = [each for change in taken for each in (change.block, *change.also)]
        also += markup.intersection(held[block]) if has_let_go else ()
        others = [*cut.others, *(other for change in taken for other in change.cut.others)]
        changes[block] = Change(block, cut._replace(others=others), sorted(also, key=lambda each: each.start))
    return list(reversed(changes.values()))


def _without_introduction(block: Block, text: str) -> str:
    if block.heading_level or is_row(block):
        return ""
    return without(text, facts(text)[-1:]) if introduces(text) else text


def introduces(text: str) -> bool:
    return bool(_INTRODUCES.search(text[-8:]))
