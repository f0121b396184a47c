"""An auto-memory folder: an index, which is loaded, and a file for each topic, which the agent opens when it wants."""

import json
import os
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path

from sintesis.agents.folder.limits import CLAUDE_INDEX, Limit
from sintesis.agents.folder.notes import Note, link_name, linked_names
from sintesis.agents.folder.owned import AgentFolder
from sintesis.records import Scope, StoreId
from sintesis.records.changes import Edit
from sintesis.text.gist import roots
from sintesis.text.index import INDEX, INDEX_LINE
from sintesis.text.words import is_unspaced, one_line

_HOOK_CHARS = 300
_TITLE_WORDS, _TITLE_CHARS, _UNSPACED_TITLE_CHARS = 3, 40, 6
_MARKUP = re.compile(r"#{1,6} |[-*+] .*\]\([^)]*\.md\)")
_PLAIN = re.compile(r"[^\W\d](?:[^:#\n]|(?<! )#|:(?=\S))*")


class AutoMemory(AgentFolder):
    def __init__(self, path: Path, scope: Scope, is_loaded: bool = True) -> None:
        super().__init__(path, scope)
        self._index, self._is_loaded = StoreId(path / INDEX), is_loaded

    def limits(self) -> dict[StoreId, Limit]:
        return {self._index: CLAUDE_INDEX} if self._is_loaded and os.path.lexists(self._index) else {}

    def place_for(self, text: str, is_personal: bool) -> StoreId | None:
        """The index. The topic file is named only when it is written, by the words that were accepted."""
        return self._index if self._is_loaded and not is_personal else None

    def form(self, edit: Edit, note_of: Callable[[StoreId], Note | None]) -> list[Edit]:
        if edit.store != self._index or _MARKUP.match(edit.text):
            return [edit]
        fact, index = edit.text.removeprefix("- "), note_of(self._index) or self.parse(self._index, "")
        hook = one_line(fact, _HOOK_CHARS)
        if hook == fact and any(line["hook"] == hook for line in map(INDEX_LINE.match, index.lines) if line):
            return []
        title = _title(fact)
        name = self._free_name(title, index)
        topic = f"---\nname: {_scalar(name)}\ndescription: {_scalar(hook)}\nmetadata:\n  type: project\n---\n\n{fact}\n"
        return [
            replace(edit, store=StoreId(self.path / f"{name}.md"), text=topic, as_file=True),
            replace(edit, text=f"- [{title}]({name}.md) — {hook}"),
        ]

    def _free_name(self, title: str, index: Note) -> str:
        """Some disks ignore case, and a link finds a note by the name in its front matter too."""
        taken = {link_name(path.name) for path in self.path.glob("*")} | linked_names(index.content)
        taken |= {name for note in self.notes() for name in note.names}
        stem = "-".join(title.lower().split())
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(name for name in names if link_name(name) not in taken and not _is_special(name))


def _title(fact: str) -> str:
    """The fact's first words, short of any name or number: a file's name stays when the fact is corrected."""
    letters = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in re.sub(r"['’]s?\b", "", fact))
    if not (words := letters.split()):
        return "Note"
    first, *rest = words[next((at for at, word in enumerate(words) if roots(word)), 0) :]
    if is_unspaced(first):
        return first[: min(_UNSPACED_TITLE_CHARS, len(first) // 2 + 1)]
    plain = takewhile(lambda word: roots(word) and word.lower() == word and not word[0].isdigit(), rest)
    title = " ".join([first, *plain][: min(_TITLE_WORDS, 1 + len(rest) // 2)])[:_TITLE_CHARS].strip()
    return title[0].upper() + title[1:]


def _is_special(name: str) -> bool:
    return any(
        Note(StoreId(f"/{each}.md"), "").is_permanent for each in (name.upper(), name.replace("memory", "MEMORY"))
    )


def _scalar(text: str) -> str:
    is_plain = _PLAIN.fullmatch(text) and text.lower() not in ("yes", "no", "on", "off", "true", "false", "null")
    return text if is_plain else json.dumps(text, ensure_ascii=False)
