"""Reading a report back: its boxes and its `new` blocks, and nothing else.

It is parsed as Markdown, so an editor may reformat it, and a box inside a fenced block is only text.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from sintesis.errors import SintesisError
from sintesis.records.candidates import Candidate
from sintesis.render.report import FORMAT

_MARKER = re.compile(r"sintesis-report\s++format=(?P<format>\d{1,6})\s++run=(?P<run>\w++)")
_BOX = re.compile(r"(?:\\?\[(?P<mark>[^\]\\]{0,5})\\?\]|(?P<drawn>[☐☑☒]))[\s*_\\]*+(?P<id>[A-Za-z]\d{1,5})(?![^\W_])")
_ACCEPT, _REJECT = ("x", "✓", "✔", "✔️", "✅", "☑", "☒"), ("-",)
_BLOCK_REMEDY = "Put the text between a line ```new and a line ```. Or delete the file and run `sintesis report`."
_MARKDOWN = MarkdownIt("commonmark").disable("inline")


@dataclass
class Box:
    id: str
    mark: str
    line: int
    blocks: list[tuple[str, str]] = field(default_factory=list)

    @property
    def accepted(self) -> bool:
        return self.mark in _ACCEPT

    @property
    def rejected(self) -> bool:
        return self.mark in _REJECT


def read_marker(text: str, path: Path) -> str | None:
    """The run that the report belongs to."""
    found = _MARKER.search(text)
    if found and int(found["format"]) > FORMAT:
        raise SintesisError(f"{path} was written by a later version.", "Upgrade sintesis-mingguan.")
    return found["run"] if found else None


def read_boxes(text: str, path: Path) -> dict[str, Box]:
    boxes: dict[str, Box] = {}
    current: Box | None = None
    tokens = _MARKDOWN.parse(text)
    for position, token in enumerate(tokens):
        opens_item = position >= 2 and tokens[position - 2].type == "list_item_open"
        if token.type == "heading_open":
            current = None
        elif token.type == "inline" and opens_item and (found := _BOX.match(token.content)):
            mark = (found["drawn"] or found["mark"]).strip("☐ \t\xa0").lower()
            current = Box(found["id"].upper(), mark, (token.map or [0])[0] + 1)
            if current.id in boxes or not (current.accepted or current.rejected or not current.mark):
                fault = "has two boxes" if current.id in boxes else f"has “{current.mark}” in its box"
                raise SintesisError(
                    f"{path}, line {current.line}: {current.id} {fault}.",
                    "Give it one box, with x to accept, - to reject, or a space to leave it open.",
                )
            boxes[current.id] = current
        elif token.type == "fence" and _runs_on(token):
            raise SintesisError(f"{path}, line {(token.map or [0])[0] + 1}: this block is not closed.", _BLOCK_REMEDY)
        elif token.type in ("fence", "code_block") and current:
            current.blocks.append((token.info.strip().lower(), token.content))
    return boxes


def wording_in(box: Box, candidate: Candidate, path: Path) -> str:
    """The candidate's text as it now stands in the report."""
    texts = [text for label, text in box.blocks if label == "new"]
    is_unlabelled = not any(label in ("new", "old") for label, _ in box.blocks)
    if is_unlabelled and candidate.text and len(box.blocks) == 1 + len(candidate.retired):
        texts = [box.blocks[0][1]]  # an editor has dropped the labels
    if not texts and not candidate.text:
        return ""
    text = texts[0].strip("\n") if len(texts) == 1 else None
    if text is not None and _lines(text) == _lines(candidate.text):
        return candidate.text
    if text is None or ("```" not in candidate.text and "```" in text) or "end of sintesis-report" in text:
        raise SintesisError(
            f"{path}, line {box.line}: the block that holds the text of {box.id} is missing or not closed.",
            _BLOCK_REMEDY,
        )
    return text.strip()


def _runs_on(fence: Token) -> bool:
    """Whether it has swallowed the next block, and so perhaps a box. No text of ours holds its own fence."""
    openings = (fence.markup + "new", fence.markup + "old")
    return any(line.strip() in openings for line in fence.content.split("\n"))


def _lines(text: str) -> list[str]:
    """Editors trim the ends of lines, which is no edit."""
    return [line.rstrip() for line in text.strip().split("\n")]
