"""An auto-memory folder: an index, which is loaded, and a file for each topic, which the agent opens when it wants."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path

from sintesis.agents.folder.limits import CLAUDE_INDEX, Limit
from sintesis.agents.folder.notes import Note, link_name, linked_names
from sintesis.agents.folder.owned import AgentFolder
from sintesis.records import Scope, StoreId
from sintesis.records.changes import Edit
from sintesis.text.index import INDEX, INDEX_LINE
from sintesis.text.titles import title_for
from sintesis.text.words import one_line

_HOOK_CHARS = 300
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
        title = title_for(fact)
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
        stem = "-".join(title.lower().replace(":", "").split())
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(name for name in names if link_name(name) not in taken and not _is_special(name))


def _is_special(name: str) -> bool:
    return any(
        Note(StoreId(f"/{each}.md"), "").is_permanent for each in (name.upper(), name.replace("memory", "MEMORY"))
    )


def _scalar(text: str) -> str:
    is_plain = _PLAIN.fullmatch(text) and text.lower() not in ("yes", "no", "on", "off", "true", "false", "null")
    return text if is_plain else json.dumps(text, ensure_ascii=False)
