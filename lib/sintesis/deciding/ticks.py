"""Reading a report back: its boxes, its `new` blocks and the bold words of a change, and nothing else.

It is parsed as Markdown, so an editor may reformat it, and a box inside a fenced block is only text.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from sintesis.errors import SintesisError
from sintesis.records.candidates import Candidate
from sintesis.render.change import shown
from sintesis.render.report import FORMAT
from sintesis.text.difference import changes
from sintesis.text.excerpt import Repeats, with_edited
from sintesis.text.words import one_line
from sintesis.translation import Phrase


class Stamp(StrEnum):
    """The sign that opens the note of a decision, after an id. The words beside it are never read back."""

    ACCEPTED = "✓"
    REJECTED = "✗"
    TICKED = "☑"  # this and the next: decided, and the mark in the box is the person's own
    CROSSED = "☒"
    UNDONE = "↩"


_MARKER = re.compile(r"sintesis-report\s++format=(?P<format>\d{1,6})\s++run=(?P<run>\w++)")
_ITEM = re.compile(
    r"(?:\\?\[(?P<mark>[^\]\\]{0,5})\\?\]|(?P<drawn>[☐☑☒]))?[\s*_\\]*+(?P<id>[A-Za-z]\d{1,5})(?![^\W_])[*_]*+"
    rf"(?P<note>(?: ++\\?\((?P<stamp>[{''.join(Stamp)}])[^()\n]{{0,80}}\))?)"
)
_ACCEPT, _REJECT = ("x", "✓", "✔", "✔️", "✅", "☑", "☒"), ("-",)
_BLOCK_REMEDY = Phrase(
    "Put the text between a line ```new and a line ```. Or delete the file and run `sintesis report`."
)
_MARKDOWN = MarkdownIt("commonmark").disable("inline")
_INLINE = MarkdownIt("commonmark")


@dataclass
class Box:
    """The line that a candidate's id stands on, and the blocks under it."""

    item: re.Match[str]
    line: int
    blocks: list[tuple[str, str]] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.item["id"].upper()

    @property
    def mark(self) -> str:
        return (self.item["drawn"] or self.item["mark"] or "").strip("☐ \t\xa0").lower()

    @property
    def stamp(self) -> str | None:
        return self.item["stamp"]

    @property
    def accepted(self) -> bool:
        return self.mark in _ACCEPT

    @property
    def rejected(self) -> bool:
        return self.mark in _REJECT

    @property
    def is_filled_by_us(self) -> bool:
        return (self.accepted and self.stamp == Stamp.ACCEPTED) or (self.rejected and self.stamp == Stamp.REJECTED)

    @property
    def asks(self) -> bool:
        """Whether its mark is still to be acted on. A rejection that is undone is open again, with its old mark."""
        return not self.is_filled_by_us and (self.accepted or (self.rejected and not self.stamp))

    def written(self, line: str, mark: str | None, stamp: Stamp | None = None, words: str = "") -> str:
        """Its line with that stamp or with none, and with another mark if one is given."""
        item = self.item
        head = item.string[: item.start("note")]
        if mark and item["mark"] is not None:
            head = head[: item.start("mark")] + mark + head[item.end("mark") :]
        elif mark and item["drawn"] and mark != "-":
            head = ("☒" if mark.strip() else "☐") + head[1:]
        return line.replace(item[0], f"{head} ({stamp} {re.sub('[()]', '', words)})" if stamp else head, 1)


def read_marker(text: str, path: Path) -> str | None:
    """The run that the report belongs to."""
    found = _MARKER.search(text)
    if found and int(found["format"]) > FORMAT:
        raise SintesisError(f"{path} was written by a later version.", "Upgrade sintesis-mingguan.")
    return found["run"] if found else None


def read_boxes(text: str, path: Path, unboxed: Collection[str] = ()) -> dict[str, Box]:
    """The ids that are `unboxed` are found too, though they have no box."""
    boxes: dict[str, Box] = {}
    current: Box | None = None
    tokens = _MARKDOWN.parse(text)
    for position, token in enumerate(tokens):
        opens_item = position >= 2 and tokens[position - 2].type == "list_item_open"
        line = (token.map or [0])[0] + 1
        if token.type == "heading_open":
            current = None
        elif token.type == "inline" and opens_item and (found := _ITEM.match(token.content)):
            box = Box(found, line)
            if found["drawn"] or found["mark"] is not None:
                _check(box, boxes, path)
                current = boxes[box.id] = box
            elif box.id in unboxed and token.content.startswith(("*", "_")):
                boxes.setdefault(box.id, box)
        elif token.type == "fence" and _runs_on(token):
            problem = Phrase("{path}, line {line}: this block is not closed.", path=str(path), line=line)
            raise SintesisError(problem, _BLOCK_REMEDY)
        elif token.type in ("fence", "code_block") and current:
            current.blocks.append((token.info.strip().lower(), token.content))
    return boxes


def wording_in(box: Box, candidate: Candidate, path: Path, excerpt: str | None = None) -> str:
    """The candidate's whole text as it now stands in the report, where its block holds all of it or that excerpt."""
    text, bold = _in_block(box, candidate, path, excerpt), _bold(box.item.string[box.item.end() :])
    printed = [*map(one_line, _bold(shown(candidate, excerpt).line))] if bold else []
    typed = [each for each in bold if one_line(each) not in printed]
    if not (candidate.old and printed and typed) or (text != candidate.text and all(each in text for each in typed)):
        return text
    old, (hunk, *others) = candidate.old.text, changes(candidate.old.text, candidate.text)
    come = hunk.text.strip(" ,;").removeprefix(". ")
    if len(bold) == 1 and not others and text == candidate.text and "\n" not in come:
        return old[: hunk.start] + hunk.text.replace(come, typed[0], 1) + old[hunk.end :]
    raise SintesisError(
        Phrase(
            "{path}, line {line}: the bold words of {id} are not those in its block. Nothing was changed.",
            path=str(path),
            line=box.line,
            id=box.id,
        ),
        Phrase("Make your change in the block."),
    )


def _in_block(box: Box, candidate: Candidate, path: Path, excerpt: str | None) -> str:
    texts, held = _new_blocks(box, candidate), excerpt or candidate.text
    if not texts and not candidate.text:
        return ""
    place = {"path": str(path), "line": box.line, "id": box.id}
    text = texts[0].strip("\n") if len(texts) == 1 else None
    if text is not None and _lines(text) in (_lines(held), _lines(candidate.text)):
        return candidate.text
    is_runaway = text is None or ("```" not in held and "```" in text) or "end of sintesis-report" in text
    if text is None or is_runaway or held not in candidate.text:
        raise SintesisError(
            Phrase("{path}, line {line}: the block that holds the text of {id} is missing or not closed.", **place),
            _BLOCK_REMEDY,
        )
    try:
        return with_edited(candidate.text, excerpt, _untrimmed(text, excerpt)) if excerpt else text.strip()
    except Repeats as repeats:
        raise SintesisError(
            Phrase(
                "{path}, line {line}: the block of {id} holds only a part of its entry, and your words seem to repeat "
                "another part: “{fact}”. Nothing was changed.",
                fact=one_line(repeats.fact, 120),
                **place,
            ),
            Phrase('Take that out of the block, or give the whole entry: sintesis ratify {id} --text "…"', id=box.id),
        ) from None


def _bold(line: str) -> list[str]:
    found: list[str] = []
    is_bold = False
    for token in _INLINE.parseInline(line)[0].children or []:
        if token.type in ("strong_open", "strong_close"):
            is_bold = token.type == "strong_open"
            found += [""] * is_bold
        elif is_bold:
            found[-1] += token.content or " " * token.type.endswith("break")
    return found


def _check(box: Box, others: Collection[str], path: Path) -> None:
    place = {"path": str(path), "line": box.line, "id": box.id}
    remedy = Phrase("Give it one box, with x to accept, - to reject, or a space to leave it open.")
    if box.id in others:
        raise SintesisError(Phrase("{path}, line {line}: {id} has two boxes.", **place), remedy)
    if box.mark and not (box.accepted or box.rejected):
        raise SintesisError(
            Phrase("{path}, line {line}: {id} has “{mark}” in its box.", mark=box.mark, **place), remedy
        )


def _new_blocks(box: Box, candidate: Candidate) -> list[str]:
    """Where an editor has dropped the labels, the first block is the new one, unless only the old ones are left."""
    if any(label in ("new", "old") for label, _ in box.blocks) or not candidate.text:
        return [text for label, text in box.blocks if label == "new"]
    texts = [text for _, text in box.blocks]
    is_old = len(texts) == 1 and candidate.old and texts[0].strip() in candidate.old.text
    is_alone = len(texts) == 1 and (texts[0].strip() in candidate.text or not is_old)
    return texts[:1] if is_alone or len(texts) == 1 + len(candidate.retired) else []


def _untrimmed(typed: str, shown: str) -> str:
    """The lines that were not edited get back the ends that an editor trimmed."""
    whole = {line.rstrip(): line for line in shown.split("\n")}
    return "\n".join(whole.get(line.rstrip(), line) for line in typed.strip().split("\n"))


def _runs_on(fence: Token) -> bool:
    """Whether it has swallowed the next block, and so perhaps a box. No text of ours holds its own fence."""
    openings = (fence.markup + "new", fence.markup + "old")
    return any(line.strip() in openings for line in fence.content.split("\n"))


def _lines(text: str) -> list[str]:
    """Editors trim the ends of lines, which is no edit."""
    return [line.rstrip() for line in text.strip().split("\n")]
