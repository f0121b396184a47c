"""OpenClaw's MEMORY.md and USER.md, whose entries carry comments. Checked against 2026.9.6 and 2026.7.35.

An entry's text is its fact alone. OpenClaw's comments above it and its annotations after it are attached to it: they
date it, stay when it is reworded, and go when it goes.
"""

import re
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import takewhile, zip_longest

from sintesis.agents.folder.notes import Block, Note, split_lines
from sintesis.agents.transcripts.lines import moment
from sintesis.records import DAY, Entry
from sintesis.text.markdown import fences

OWN_COMMENT = re.compile(
    r"<!--\s*+(?:observed|status|trigger|importance|project|openclaw-memory-\w++):(?>(?:(?!-->|<!--).)*)-->"
)
_COMMENT_LINE = re.compile(rf"(?>(?:\s*+{OWN_COMMENT.pattern})+)\s*+")
_ANNOTATION = re.compile(rf"{OWN_COMMENT.pattern}|\[score=[\d.]++ [^\[\]\n]*+\]")
_OBSERVED = re.compile(r"(?<=observed: )\d{4}-\d\d-\d\d")
_PROMOTED_FROM = re.compile(r"openclaw-memory-promotion:\S*?memory/(\d{4}-\d\d-\d\d)")
_SUPERSEDED = re.compile(r"\bstatus:\s*+superseded", re.IGNORECASE)
# Agents date a run of items with one comment. These are for one item, and what is nested in it.
_OF_ONE_ITEM = re.compile(rf"openclaw-memory-|{_SUPERSEDED.pattern}", re.IGNORECASE)
_TRIGGER = re.compile(r"(?<=<!-- trigger: )(?:(?!-->).)*?(?= -->)")
_PROMOTED = "## Promoted From Short-Term Memory"
_RELATED = "## Related"
# How the blocks of the blank USER.md begin, and the fields that no one has filled in.
_TEMPLATE = (
    "Store stable user preferences and profile facts as",
    "Use one directive per entry:",
    "```md\n<!-- observed: YYYY-MM-DD",
    "- Begin each directive with an imperative",
    "- Record the observation date and either",
    "- When a preference changes, mark the old entry",
    "- Keep stable communication style, relationships,",
    "- Save this file at the workspace root",
    "Replace the example below with a real directive",
    "- [Agent workspace](/concepts/",
    "_Learn about the person you're helping.",
    "*Learn about the person you're helping.",
    "_(What do they care about?",
    "*(What do they care about?",
    "The more you know, the better you can help.",
)
_BLANK_FIELD = re.compile(r"- (?:Prefer \.\.\.|\*\*[^*\n]{1,40}:\*\*(?: [_*]?\(optional\)[_*]?)?)\s*")


class Superseded(Block):
    """Its key differs from that of a current entry with the same words, so that the fact can be added anew."""

    @cached_property
    def key(self) -> str:
        return f"{Block(0, 0, self.text).key}+superseded{self.repeat}"


@dataclass(frozen=True)
class _Attached:
    above: tuple[int, ...] = ()  # the lines of its comments, which a run of items may share
    after: str = ""  # the annotations at its end
    below: tuple[int, ...] = ()  # comments that are indented under it


class MemoryNote(Note):
    @property
    def is_index(self) -> bool:
        return False

    @cached_property
    def blocks(self) -> list[Block]:
        return list(self._attached)

    @cached_property
    def superseded(self) -> list[Block]:
        return [block for block in self.blocks if isinstance(block, Superseded)]

    def entry(self, block: Block | None = None) -> Entry:
        if block is None:
            return super().entry()
        return replace(self._bare.entry(block), since=self._since(block))

    def comments_of(self, block: Block) -> tuple[int, ...]:
        return self._attached.get(block, _Attached()).above

    def rewritten(self, texts: Mapping[Block, str]) -> Note:
        gone = {block for block, text in texts.items() if not text}
        in_use = {line for block, attached in self._attached.items() if block not in gone for line in attached.above}
        changes: dict[Block, str] = {}
        for block, text in texts.items():
            attached = self._attached.get(block, _Attached())
            changes[block] = text and text + _with_triggers_of(attached.after, block.text, text)
            changes |= {Block(line, line + 1, ""): "" for line in attached.below if not text}
            if attached.above and in_use.isdisjoint(attached.above):
                first = next(other for other, its in self._attached.items() if its.above == attached.above)
                lines = [*range(attached.above[0], first.start)]
                is_apart = attached.above[0] and not self.lines[attached.above[0] - 1].strip()
                if is_apart and self.lines[block.end : block.end + 1] == [""]:
                    lines.append(block.end)
                changes |= {Block(line, line + 1, ""): "" for line in lines}
        return super().rewritten(changes)

    def with_entry(self, text: str, section: str, today: date) -> Note:
        """An item goes under its comment, at the end of that section. OpenClaw may drop a promoted section whole."""
        lines = text.split("\n")
        if text.startswith(("- ", "* ", "+ ")):
            lines = [f"<!-- observed: {today} | status: active -->", "", *lines]
        headings = [block for block in self._bare.blocks if block.heading_level]
        ours = next((block for block in headings if block.text.strip() == section), None)
        ends = (
            block.start
            for block in headings
            if (block.start > ours.start if ours else block.text.startswith((_PROMOTED, _RELATED)))
        )
        at = next(ends, len(self.lines))
        if not ours and any(block.heading_level > 1 and block.start < at for block in headings):
            lines = [section, "", *lines]  # under another heading it would seem to be about that
        while at and not self.lines[at - 1].strip():
            at -= 1
        old, newline = split_lines(self.content), self._newline
        before, after = "".join(old[:at]), "".join(old[at:])
        before += newline * (bool(before) + (bool(before) and not before.endswith("\n")))
        gap = newline if after and self.lines[at:][:1] != [""] else ""
        if self.content.startswith("\ufeff") and not at:
            before, after = "\ufeff", after[1:]
        return replace(self, content=before + "".join(line + newline for line in lines) + gap + after, modified=None)

    def observed(self, text: str, today: date) -> Note:
        """The note with that entry's own comment saying today."""
        block = next((block for block in self.current if block.text == text), None)
        if not block:
            return self
        attached, lines = self._attached[block], {}
        is_shared = sum(other.above == attached.above for other in self._attached.values()) > 1
        for number in (*attached.below, *(() if is_shared else attached.above)):
            lines[Block(number, number + 1, "")] = _OBSERVED.sub(str(today), self.lines[number])
        if _OBSERVED.search(attached.after):
            lines[block] = text + _OBSERVED.sub(str(today), attached.after)
        return super().rewritten(lines)

    @cached_property
    def _bare(self) -> Note:
        """The same lines without what is attached."""
        code = {number for fence in fences(self.lines) for number in fence}
        lines = [line if number in code else _without_annotations(line) for number, line in enumerate(self.lines)]
        return Note(self.store, "".join(f"{line}\n" for line in lines), self.modified, self.scope, self.depth)

    @cached_property
    def _attached(self) -> dict[Block, _Attached]:
        found: dict[Block, _Attached] = {}
        seen: Counter[tuple[type[Block], str]] = Counter()
        bare, above, end = self._bare, tuple[int, ...](), 0
        for block, following in zip_longest(bare.blocks, bare.blocks[1:]):
            if block.heading_level:  # a stray promotion's comment is OpenClaw's record, and stays
                above = tuple(n for n in self._comments(range(end, block.start)) if _OBSERVED.search(self.lines[n]))
            elif block.start > end or not end:
                comments = self._comments(range(end, block.start))
                above = comments or (above if block.text[:1].isspace() else ())
            elif not block.text[:1].isspace() and any(_OF_ONE_ITEM.search(self.lines[n]) for n in above):
                above = ()
            below = tuple(takewhile(self._is_indented_comment, range(block.end, len(self.lines))))
            end = block.end + len(below)
            is_label = following and not block.is_paragraph and block.holds(following)
            if block.text.startswith(_TEMPLATE) or (_BLANK_FIELD.fullmatch(block.text) and not is_label):
                continue
            after = "".join(self.lines[n][len(bare.lines[n]) :] for n in range(block.start, block.end))
            attached = _Attached(above, after, below)
            kind = Superseded if _SUPERSEDED.search(self._said(attached)) else Block
            found[kind(block.start, block.end, block.text, seen[kind, block.text])] = attached
            seen[kind, block.text] += 1
            above = () if block.heading_level else above
        return found

    def _comments(self, gap: range) -> tuple[int, ...]:
        """Of the comments before an entry, those that are its own: one of each kind, counting up from it."""
        kinds: dict[str, int] = {}
        for number in (number for number in reversed(gap) if _COMMENT_LINE.fullmatch(self.lines[number])):
            if kinds.setdefault(self.lines[number].partition(":")[0].strip(), number) != number:
                break
        return tuple(sorted(kinds.values()))

    def _is_indented_comment(self, number: int) -> bool:
        return self.lines[number][:1].isspace() and bool(_COMMENT_LINE.fullmatch(self.lines[number]))

    def _said(self, attached: _Attached) -> str:
        return "\n".join([attached.after, *(self.lines[number] for number in (*attached.below, *attached.above))])

    def _since(self, block: Block) -> float | None:
        """At noon, which is the same day in nearly every time zone."""
        comments = self._said(self._attached.get(block, _Attached()))
        days = [*_OBSERVED.findall(comments), *_PROMOTED_FROM.findall(comments)]
        noon = moment(f"{days[0]}T12:00") if days else None
        return min(noon, self.modified or noon) if noon and 0 < noon < time.time() + DAY else None


def _without_annotations(line: str) -> str:
    end = len(line)
    for annotation in reversed(list(_ANNOTATION.finditer(line))):
        if line[annotation.end() : end].strip():
            break
        end = annotation.start()
    return line if end == len(line) else line[:end].rstrip()


def _with_triggers_of(annotations: str, old: str, new: str) -> str:
    """A trigger word that has left the entry would keep the stale or forgotten fact in the prompt."""

    def kept(trigger: re.Match[str]) -> str:
        phrases = map(str.strip, trigger[0].split(","))
        return ", ".join(p for p in phrases if p.casefold() in new.casefold() or p.casefold() not in old.casefold())

    return _TRIGGER.sub(kept, annotations)
