"""Claude Code's folder for each project, and the project that a folder or a message belongs to."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from sintesis.agents.transcripts.file import opened
from sintesis.agents.transcripts.lines import Record, storable

_SLUG_CHARS = 200
_OPENING_LINES = 50
_NOT_PLAIN = re.compile(r"[^a-zA-Z0-9]")
_MEMORY_PATH = re.compile(r"/projects/([a-zA-Z0-9-]{1,220})/memory/")
_WORKTREES = "/.claude/worktrees/"


def slug(path: Path | str) -> str:
    """The name of a path's folder under projects/. It is made in JavaScript, so from UTF-16 units."""
    if (text := str(path)).isascii() and len(text) <= _SLUG_CHARS:
        return _NOT_PLAIN.sub("-", text)
    data = unicodedata.normalize("NFC", text).encode("utf-16-le", "surrogatepass")
    units = [int.from_bytes(data[at : at + 2], "little") for at in range(0, len(data), 2)]
    name = _NOT_PLAIN.sub("-", "".join(map(chr, units)))
    if len(name) <= _SLUG_CHARS:
        return name
    number, digits = 0, ""
    for unit in units:
        number = (number * 31 + unit) % 2**32
    number = min(number, 2**32 - number)
    while number:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{name[:_SLUG_CHARS]}-{digits or 0}"


class Projects:
    """A project is the path that Claude Code keeps a memory for. Any folder that it was started in is one."""

    def __init__(self, home: Path) -> None:
        self.path = home / "projects"
        self._of_session: dict[tuple[Path, str], str] = {}

    def folders(self) -> list[Path]:
        return sorted(each for each in self.path.iterdir() if each.is_dir()) if self.path.exists() else []

    def of_session(self, transcript: Path, cwd: str) -> str:
        """It goes by the folder in which the session began, wherever the agent has moved since."""
        if (key := (transcript.parent, cwd)) not in self._of_session:
            began = _named(transcript.parent.name, cwd) or _first_folder(transcript) or cwd
            if not os.path.exists(began) and (told := _told_folder(transcript)):  # noqa: PTH110
                self._of_session[key] = self.of_folder(self.path / told)
            else:
                self._of_session[key] = _project(self.root(Path(began))) if Path(began).is_absolute() else ""
        return self._of_session[key]

    def of_folder(self, folder: Path) -> str:
        """A slug can't be read backwards. If no transcript tells the path and it is gone, the slug stands for it."""
        for each in self._with_subfolders(folder):
            for transcript in islice(each.glob("*.jsonl"), 3):
                if path := _named(folder.name, cwd := _first_folder(transcript)):
                    return _project(Path(path))
                if cwd and slug(root := self.root(Path(cwd))) == folder.name:
                    return _project(root)
        found = next(_spelled(folder.name, Path("/")), None)
        return _project(found) if found else storable(folder.name)

    def _with_subfolders(self, folder: Path) -> Iterator[Path]:
        yield folder
        yield from sorted(self.path.glob(f"{slug(folder.name)}-*"))

    def root(self, folder: Path) -> Path:
        """A repository's subfolders and worktrees share its memory. Of one that is gone, only that memory tells."""
        with suppress(OSError, ValueError):
            folder = folder if folder.exists() else Path(str(folder).partition(_WORKTREES)[0])
            for each in (folder, *folder.parents):
                if (each / ".git").exists():
                    return _main_worktree(each)
                if not each.exists() and (self.path / slug(each) / "memory").is_dir():
                    return each
        return folder


def _project(root: Path) -> str:
    return storable(str(root))


def _main_worktree(repository: Path) -> Path:
    with suppress(OSError, ValueError):
        own = repository / (repository / ".git").read_text(encoding="utf-8").removeprefix("gitdir:").strip()
        common = (own / (own / "commondir").read_text(encoding="utf-8").strip()).resolve()
        return common.parent if common.name == ".git" else common
    return repository


def _named(name: str, cwd: str) -> str:
    """The working folder, or the one above it, that has this slug."""
    return next((str(each) for each in (Path(cwd), *Path(cwd).parents) if cwd and slug(each) == name), "")


def _opening(path: Path) -> Iterator[Record]:
    with suppress(OSError), opened(path) as transcript:
        yield from (line.record for line in islice(transcript.lines(), _OPENING_LINES) if line.record)


def _first_folder(path: Path) -> str:
    return next((record["cwd"] for record in _opening(path) if isinstance(record.get("cwd"), str)), "")


def _told_folder(path: Path) -> str:
    """Where the model was told that its memory is. Nothing else says whose worktree a removed one was."""
    attachments = (record.get("attachment") for record in _opening(path))
    prompts = (str(each.get("systemPrompt")) for each in attachments if isinstance(each, dict))
    return next((found[1] for prompt in prompts if (found := _MEMORY_PATH.search(prompt))), "")


def _spelled(name: str, under: Path) -> Iterator[Path]:
    """The folders on this machine that have the slug. It enters only those that spell its start."""
    if slug(under) == name:
        yield under
    with suppress(OSError), os.scandir(under) as entries:
        for entry in sorted(entries, key=lambda entry: entry.name):
            start = f"{slug(entry.path)}-"[:_SLUG_CHARS]
            if f"{name}-".startswith(start) and entry.is_dir(follow_symlinks=False):
                yield from _spelled(name, Path(entry.path))
