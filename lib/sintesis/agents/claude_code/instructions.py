"""A CLAUDE.md: one file that Claude Code loads whole, less its HTML comments."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from sintesis.agents.folder.notes import Block, Note
from sintesis.agents.folder.owned import AgentFolder
from sintesis.records import Scope, StoreId
from sintesis.records.changes import Edit
from sintesis.records.notices.folders import Folders
from sintesis.text.markdown import fences
from sintesis.translation import Phrase

_HEADING = "## Also remember"
_COMMENT = re.compile(r"^[ \t]*+<!--(?:(?!-->).)*+-->[ \t]*+$", re.DOTALL | re.MULTILINE)
_CODE_OR_IMPORT = re.compile(r"`[^`]*+`|(?<!\S)(@\S*[./]\S*[^\s.,;:!?)])")
_LIST_ITEM = re.compile(r"[-*+] |#{1,6} ")


@dataclass(frozen=True)
class _Commented(Note):
    @cached_property
    def blocks(self) -> list[Block]:
        """A comment is one block, and no part of another: cutting half of it would bring the rest to life."""
        lines = list(self.lines)
        for comment in self._comments:
            lines[comment.start : comment.end] = [""] * (comment.end - comment.start)
        return sorted([*Note(self.store, "\n".join(lines)).blocks, *self._comments], key=lambda block: block.start)

    @property
    def current(self) -> list[Block]:
        """Only `forget` looks into a comment."""
        comments = set(self._comments)
        return [block for block in self.blocks if block not in comments]

    def rewritten(self, texts: Mapping[Block, str]) -> Note:
        """What is left of a comment stays one."""
        kept = {block: _closed(text) for block, text in texts.items() if text and block in self._comments}
        return super().rewritten({**texts, **kept})

    @cached_property
    def _comments(self) -> list[Block]:
        code = {number for fence in fences(self.lines) for number in fence}
        outside = "\n".join("" if number in code else line for number, line in enumerate(self.lines))
        comments: list[Block] = []
        for found in _COMMENT.finditer(outside):
            start = outside.count("\n", 0, found.start())
            end = start + found[0].count("\n") + 1
            text = "\n".join(self.lines[start:end])
            comments.append(Block(start, end, text, sum(other.text == text for other in comments)))
        return comments


def _closed(text: str) -> str:
    opened = text if text.lstrip().startswith("<!--") else f"<!-- {text}"
    return opened if opened.rstrip().endswith("-->") else f"{opened} -->"


class Instructions(AgentFolder):
    """The user's own, or one of a project's that they have named. Nothing else in its folder is ours to touch."""

    note_type = _Commented
    keeps_trash = makes_folders = False

    def __init__(self, file: Path, scope: Scope) -> None:
        super().__init__(file.parent, scope)
        self.file = file

    def owns(self, store: StoreId) -> bool:
        return Path(store) == self.file

    def note_paths(self) -> list[Path]:
        """It is often a symlink into a person's dotfiles, which Claude Code follows."""
        if self.file.is_file():
            return [self.file]
        if self.scope.project:
            problem = Phrase(
                "{path} is no file. Correct `files` under [agents.claude-code] in config.toml.", path=self.file
            )
            self.skipped[self.file] = Folders.SKIPPED(problem=problem)
        return []

    def paths(self) -> list[Path]:
        return [self.file]

    def place_for(self, text: str, is_personal: bool) -> StoreId | None:
        """A project's file is shared with other people, so it gets corrections and nothing new."""
        return StoreId(self.file) if is_personal and not self.scope.project else None

    def form(self, edit: Edit, note_of: Callable[[StoreId], Note | None]) -> list[Edit]:
        """A list item. A bare @path would put that file in every prompt, so it becomes code."""
        text = _CODE_OR_IMPORT.sub(lambda found: f"`{found[1]}`" if found[1] else found[0], edit.text)
        return [replace(edit, text=text if _LIST_ITEM.match(text) else "- " + text.replace("\n", "\n  "))]

    def inserted(self, note: Note, text: str) -> Note:
        """Under a heading of its own if the file has any, since it would otherwise be read as part of the last."""
        headings = [block for block in note.blocks if block.heading_level]
        ours = next((block for block in headings if block.text == _HEADING), None)
        if not ours:
            is_needed = any(block.heading_level > 1 for block in headings) or len(headings) > 1
            gap = "\n" if note.lines and note.lines[-1] else ""
            return note.appended(f"{gap}{_HEADING}\n\n{text}" if is_needed else text)
        end = next((block.start for block in headings if block.start > ours.start), len(note.lines))
        last = [block for block in note.blocks if block.start < end][-1]
        return note.rewritten({last: f"{last.text}\n{text}" if _LIST_ITEM.match(text) else f"{last.text}\n\n{text}"})
