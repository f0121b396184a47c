"""Claude Code's transcripts as a source."""

import os
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

from sintesis import limits
from sintesis.agents.claude_code.config import Config
from sintesis.agents.claude_code.format import require_known_format, require_transcripts
from sintesis.agents.claude_code.projects import Projects
from sintesis.agents.claude_code.session import Scan
from sintesis.agents.source import Reading, Searched
from sintesis.agents.transcripts.file import opened
from sintesis.agents.transcripts.mark import last_read, read_once
from sintesis.agents.transcripts.order import in_batches, once_each
from sintesis.errors import SintesisError
from sintesis.records import AgentName, Check, Window
from sintesis.records.notices import Notice
from sintesis.records.notices.unread import Unread

_AGENT = AgentName.CLAUDE_CODE
_CLOCK_SLACK = 3600  # a file's time may come from another machine's clock
_SEARCHED_BYTES, _SEARCHED_BYTES_EACH = 32_000_000, 4_000_000


class _File(NamedTuple):
    modified: float
    path: str
    size: int
    arrived: float  # a copy from another machine keeps its modification time, but not this one


class Transcripts:
    name = _AGENT.value

    def __init__(self, home: Path, projects: Projects) -> None:
        self._home, self._projects = home, projects

    @property
    def kept_days(self) -> int:
        """How long Claude Code keeps a transcript that is no longer used."""
        return Config(self._home).kept_days

    def check(self) -> Check:
        return Check.of(self.name, self._described)

    def read(self, window: Window, mark: str) -> Reading:
        last, ended = last_read(mark), _earliest(window.start)
        changed = [file for file in self._files() if file.modified > ended or file.arrived >= last.taken - 1]
        reached: dict[str, int] = {}

        def fetch(wider: Window) -> Reading:
            scan = Scan(self._projects, wider, window.start, last.offsets, reached=reached)
            messages = once_each(each for path in _since(changed, wider.start) for each in scan.read(path))
            return Reading(messages, warnings=_warnings(scan))

        return read_once(window, mark, fetch, reached)

    def history(self, window: Window) -> Iterator[Reading]:
        scan = Scan(self._projects, window, window.start)
        files = [(_first_time(path), path) for path in _since(self._files(), window.start)]
        for messages in in_batches(files, scan.read):
            yield Reading(messages, warnings=_warnings(scan))
            scan.skipped.clear()

    def search(self, subjects: Sequence[Collection[str]], window: Window) -> Searched:
        """There is no index, and older transcripts get deleted, so it never claims more than the recent ones."""
        scan = Scan(self._projects, Window(0, window.start), window.start, most_bytes=_SEARCHED_BYTES_EACH)
        left, found = _SEARCHED_BYTES, []
        for file in self._files():
            if left <= 0:
                break
            if _first_time(file.path) <= window.start:
                found += scan.read(file.path)
                left -= min(max(file.size, 50_000), _SEARCHED_BYTES_EACH)
        return Searched(once_each(found), "recent")

    def _described(self) -> str:
        count = len(self._files())
        return f"{self._projects.path}: {count:,} transcript{'' if count == 1 else 's'}, kept for {self.kept_days} days"

    def _files(self) -> list[_File]:
        """The newest first, once we know that they can be read. Subagents' are deeper, or named agent-*."""
        if not self._home.is_dir():
            raise SintesisError(
                f"Claude Code's folder {self._home} does not exist.",
                "Correct home under [agents.claude-code] in config.toml, or take that table out.",
            )
        files = []
        try:
            for folder in self._projects.folders():
                with suppress(FileNotFoundError), os.scandir(folder) as entries:
                    for entry in entries:
                        if entry.name.endswith(".jsonl") and not entry.name.startswith(("agent-", ".")):
                            with suppress(FileNotFoundError):  # Claude Code clears out old ones when it starts
                                if S_ISREG((stat := entry.stat()).st_mode):
                                    files.append(_File(stat.st_mtime, entry.path, stat.st_size, stat.st_ctime))
        except OSError as error:
            raise SintesisError(
                f"Can't read {error.filename}: {error.strerror}.", "Check its owner and its permissions."
            ) from error
        files.sort(reverse=True)
        require_known_format(Path(file.path) for file in files)
        require_transcripts(self._home, files[0].modified if files else 0)
        return files


def _earliest(start: float) -> float:
    """A file that was last written before this holds nothing later than the start."""
    return min(start, time.time()) - _CLOCK_SLACK


def _since(files: list[_File], start: float) -> list[str]:
    """The oldest first, so that an original mostly comes before its fork."""
    earliest = _earliest(start)
    return [file.path for file in reversed(files) if file.modified > earliest]


def _first_time(path: str) -> float:
    with suppress(OSError), opened(path) as transcript:
        return transcript.first_time() or 0
    return 0


def _warnings(scan: Scan) -> list[Notice]:
    skipped = scan.skipped
    warnings = (
        (skipped["unfinished"], Unread.UNFINISHED(rows=skipped["unfinished"], agent=_AGENT.brand)),
        (skipped["unknown"], Unread.UNKNOWN(rows=skipped["unknown"], agent=_AGENT.brand)),
        (skipped["files"], Unread.CLOSED(rows=skipped["files"], agent=_AGENT.brand)),
        (skipped["oversized"], Unread.OVERSIZED(messages=skipped["oversized"], limit=limits.MESSAGE_BYTES)),
    )
    return [warning for number, warning in warnings if number]
