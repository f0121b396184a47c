"""One file of a Markdown memory folder, in Claude Code's auto-memory layout. An entry is a run of its lines."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote

import yaml

from sintesis.records import WHOLE_FILE, Entry, Scope, StoreId, fingerprint, where
from sintesis.secrets.redact import redact, redact_lines
from sintesis.text.index import INDEX, INDEX_LINE, LINK, MORE
from sintesis.text.languages import any_of
from sintesis.text.markdown import fences, opens_fence

_LOADED_BY_NAME = frozenset(
    [INDEX, MORE, *(f"{name}.md" for name in ("USER", "CLAUDE", "CLAUDE.local", "AGENTS", "SOUL", "IDENTITY", "TOOLS"))]
)
_LINE = re.compile(r"[^\n]*+\n|[^\n]++")
_OPENS_ENTRY = re.compile(r"\s*+(?:(?:[-*+]|\d{1,3}[.)]|#{1,6})\s|\|)")
_LINK_LIST = re.compile(rf"[\W_]*+(?:{any_of('see_also')}[\W_]*+)?", re.IGNORECASE)
_GOES_ON = re.compile(r"\W*+(?:why|how to apply)\W{0,2}:", re.IGNORECASE)
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_redacted_lines = cache(redact_lines)  # most of the cost of reading a large folder, and a run reads it twice


def split_lines(content: str) -> list[str]:
    """The content's lines, each with its own line ending, so that they join to the same bytes."""
    return _LINE.findall(content)


def file_key(content: str) -> str:
    """A key for a whole file's content. It ignores links, so it survives the removal of a file linked to."""
    lines = content.splitlines()
    lines = [LINK.sub(_words_of, line) if "[" in line else line for line in lines if not is_link_list(line)]
    return WHOLE_FILE + fingerprint("\n".join(lines))


@dataclass(frozen=True)
class Block:
    """A paragraph, list item, heading, table row or code block: lines `start` up to `end`.

    `repeat` counts the identical blocks above it in its file.
    """

    start: int
    end: int
    text: str
    repeat: int = 0

    @cached_property
    def key(self) -> str:
        return f"{fingerprint(self.text)}+{self.repeat}" if self.repeat else fingerprint(self.text)

    @cached_property
    def heading_level(self) -> int:
        level = len(self.text) - len(self.text.lstrip("#"))
        return level if self.text[level : level + 1] == " " else 0

    @property
    def is_paragraph(self) -> bool:
        return not (_OPENS_ENTRY.match(self.text) or opens_fence(self.text))

    def holds(self, later: "Block") -> bool:
        """Whether a block that follows stands under this heading, in this item, or after this paragraph's colon."""
        if self.heading_level or later.heading_level:
            return 0 < self.heading_level < (later.heading_level or 99)
        if self.is_paragraph:
            introduces = self.text.rstrip("*_ ").endswith(":") and not later.is_paragraph
            return introduces or bool(_GOES_ON.match(later.text) and not _GOES_ON.match(self.text))
        return _indent(later.text) > _indent(self.text)


@dataclass(frozen=True)
class Note:
    store: StoreId
    content: str
    modified: float | None = None
    scope: Scope | None = None
    depth: int = 0  # how many subfolders down it lies in its memory folder

    @cached_property
    def file_name(self) -> str:
        return PurePath(self.store).name

    @property
    def is_index(self) -> bool:
        return self.file_name in (INDEX, MORE)

    @property
    def is_permanent(self) -> bool:
        """An agent looks for it by name. That name says nothing of what it holds, and it is never removed whole."""
        return self.file_name in _LOADED_BY_NAME

    @cached_property
    def folder(self) -> PurePath:
        """The memory folder that it belongs to."""
        return PurePath(self.store).parents[self.depth]

    @cached_property
    def memory(self) -> tuple[Scope | None, str]:
        """Equal for the notes of one memory folder."""
        return self.scope, str(self.folder)

    @property
    def path_in_folder(self) -> str:
        return self.store.path_within(self.depth)

    @property
    def where(self) -> str:
        return where(self.store, self.scope, self.depth)

    @property
    def searchable(self) -> str:
        return f"{self.file_name}\n{self.content}"

    @cached_property
    def lines(self) -> list[str]:
        return [line.rstrip("\r\n") for line in split_lines(self.content.removeprefix("\ufeff"))]

    @cached_property
    def _body_start(self) -> int:
        if not self.lines or self.lines[0].strip() != "---":
            return 0
        return next((number + 1 for number, line in enumerate(self.lines) if number and line.strip() == "---"), 0)

    @cached_property
    def fields(self) -> dict[str, str]:
        """The front matter, whether a key is at the top or under `metadata`."""
        head = self.lines[1 : max(self._body_start - 1, 0)]
        try:
            loaded: Any = yaml.load("\n".join(head), _LOADER) if sum(map(len, head)) < 10_000 else None
        except (yaml.YAMLError, RecursionError):
            loaded = None
        if not isinstance(loaded, dict):  # agents write descriptions with a bare colon, which YAML refuses
            loaded = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in head)}
        nested = loaded.get("metadata")
        merged = (nested if isinstance(nested, dict) else {}) | loaded
        return {key.replace("_", "-"): value for key, value in merged.items() if isinstance(value, str)}

    @cached_property
    def names(self) -> set[str]:
        """What a link may call it."""
        return {link_name(self.file_name), link_name(self.fields.get("name", ""))} - {""}

    @cached_property
    def head(self) -> list[Block]:
        """Each field of the front matter, with its indented lines."""
        starts = [number for number, line in enumerate(self.lines[: self._body_start]) if line[:1].strip()]
        return [Block(start, end, "\n".join(self.lines[start:end])) for start, end in pairwise(starts[1:])]

    @cached_property
    def blocks(self) -> list[Block]:
        """The body's blocks. Outside code they are told by their lines alone, since stored keys depend on it."""
        first = self._body_start
        body = self.lines[first:]
        code = fences(body)
        borders = {0, len(body), *(border for fence in code for border in (fence.start, fence.stop))}
        inside = {number for fence in code for number in fence}
        for number, line in enumerate(body):
            if number not in inside:
                if not line.strip() or line.startswith(("#", "|")):
                    borders.add(number + 1)
                if not line.strip() or _OPENS_ENTRY.match(line):
                    borders.add(number)
        blocks = []
        seen: Counter[str] = Counter()
        for start, end in pairwise(sorted(borders)):
            if (text := "\n".join(body[start:end])).strip():
                blocks.append(Block(first + start, first + end, text, seen[text]))
                seen[text] += 1
        return blocks

    @cached_property
    def superseded(self) -> list[Block]:
        """The blocks that its agent has marked as no longer true. They still take room, and can be forgotten."""
        return []

    @cached_property
    def current(self) -> list[Block]:
        past = set(self.superseded)
        return [block for block in self.blocks if block not in past] if past else self.blocks

    @cached_property
    def parents(self) -> dict[Block, Block | None]:
        """For each block, the nearest one that holds it."""
        parents: dict[Block, Block | None] = {}
        above: list[Block] = []
        for block in self.blocks:
            while above and not above[-1].holds(block):
                above.pop()
            parents[block] = above[-1] if above else None
            above.append(block)
        return parents

    @cached_property
    def _by_key(self) -> dict[str, Block]:
        return {block.key: block for block in [*self.head, *self.blocks]}

    def entry(self, block: Block | None = None) -> Entry:
        """One block, or the whole file, as a candidate shows it."""
        if block is None:
            return replace(self.handle, text=redact(self.content))
        text = "\n".join(self._shown[block.start : block.end])
        return Entry(self.store, text, block.key, seen=self.modified, scope=self.scope, depth=self.depth)

    @cached_property
    def handle(self) -> Entry:
        """The whole file, as an entry with no text."""
        return Entry(self.store, "", file_key(self.content), seen=self.modified, scope=self.scope, depth=self.depth)

    @cached_property
    def _shown(self) -> list[str]:
        return _redacted_lines("\n".join(self.lines))

    @property
    def has_secret(self) -> bool:
        return self._shown != (self.lines or [""])

    def comments_of(self, block: Block) -> Sequence[int]:
        """The lines above it that are no entry, and belong to it. An agent that writes any has a subclass."""
        return ()

    def find(self, key: str) -> Block | None:
        return self._by_key.get(key)

    def rewritten(self, texts: Mapping[Block, str]) -> "Note":
        """The note with each block's text replaced, or removed if the new text is empty. Every other byte stays."""
        mark, newline = "\ufeff" if self.content.startswith("\ufeff") else "", self._newline
        lines = split_lines(self.content.removeprefix(mark))
        for block, text in texts.items():
            last = lines[block.end - 1]
            ending = last[len(last.rstrip("\r\n")) :]
            written = text and text.replace("\n", newline) + ending
            lines[block.start : block.end] = [written] + [""] * (block.end - block.start - 1)
        return replace(self, content=mark + "".join(lines), modified=None)

    def appended(self, text: str) -> "Note":
        gap = self._newline if self.content and not self.content.endswith("\n") else ""
        if self.lines and self.lines[-1] and not _OPENS_ENTRY.match(text):
            gap += self._newline  # a paragraph needs a blank line before it
        return replace(self, content=self.content + gap + f"{text}\n".replace("\n", self._newline), modified=None)

    def dead_links(self, names: Collection[str]) -> list[tuple[Block, str]]:
        """Each block that links to one of the names, with its text once those links are gone."""
        if not names or not any(name in names for name in linked_names(self.content)):
            return []
        cleaned = [(block, _unlinked(block.text, names, self.is_index)) for block in self.blocks]
        return [(block, text) for block, text in cleaned if text != block.text]

    @property
    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self.content else "\n"


def indexed_name(text: str) -> str | None:
    """The name of the file that a line of the index points to."""
    line = INDEX_LINE.match(text)
    return link_name(line["file"]) if line else None


def is_gloss(text: str) -> bool:
    """Whether it only gives the reason for the entry before it, or says how to apply that."""
    return bool(_GOES_ON.match(text))


def is_link_list(text: str) -> bool:
    return bool("[" in text and LINK.search(text) and _LINK_LIST.fullmatch(LINK.sub("", text)))


def linked_names(text: str) -> set[str]:
    return set(map(_target, LINK.finditer(text)))


def without_links(text: str, names: Collection[str]) -> str:
    return LINK.sub(lambda link: "" if _target(link) in names else link[0], text)


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip(" \t"))


def link_name(address: str) -> str:
    """Agents write the same name with hyphens, underscores or spaces."""
    name = unquote(address.strip("<> ").partition("#")[0]).removeprefix("./").removesuffix(".md")
    return re.sub(r"[\s_-]++", "-", name.casefold())


def _target(link: re.Match[str]) -> str:
    return link_name(link["name"] or link["file"])


def _unlinked(text: str, names: Collection[str], in_index: bool) -> str:
    """The text without its links to the names: a link in a sentence becomes plain words, and one in a list goes."""
    if opens_fence(text):
        return text
    first, *rest = text.split("\n")
    if in_index and indexed_name(text) in names:  # an indented line is the rest of its hook
        return _unlinked("\n".join(line for line in rest if not _indent(line)), names, in_index=False)
    lines = []
    for line in (first, *rest):
        links = list(LINK.finditer(line))
        alive = [link[0] for link in links if _target(link) not in names]
        if len(alive) == len(links):
            lines.append(line)
        elif not is_link_list(line):
            lines.append(LINK.sub(lambda link: _words_of(link) if _target(link) in names else link[0], line))
        elif alive:
            between = line[links[0].end() : links[1].start()]
            lines.append(line[: links[0].start()] + between.join(alive) + line[links[-1].end() :])
    return "\n".join(lines)


def _words_of(link: re.Match[str]) -> str:
    return link["alias"] or link["name"] or link["title"]
