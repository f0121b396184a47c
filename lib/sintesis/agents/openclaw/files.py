"""Sessions that are files: the transcripts of releases up to 2026.7.35, and the archives of every release."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePath

from sintesis.agents.openclaw.compressed import archived_events
from sintesis.agents.openclaw.config import Persona, table
from sintesis.agents.openclaw.events import LATEST_STORED, LEAD_EVENTS, UNFINISHED, Session, Stretch, first_time
from sintesis.agents.transcripts.file import opened
from sintesis.agents.transcripts.lines import Record
from sintesis.records import Window

# Trajectories, checkpoints and backups have a further dot in their names, and repeat what a transcript holds.
_NAME = re.compile(r"(?P<id>[^.]+)\.jsonl(?:\.(?:reset|deleted)\.[\w.-]+?)?(?:\.zst)?")


class Files:
    """`key_of` gives the session key of an archive that the database knows by its name."""

    def __init__(self, persona: Persona, key_of: Callable[[str], str]) -> None:
        self._persona, self._key_of = persona, key_of

    def count(self) -> int:
        return len(self._written)

    def has_older(self, time: float) -> bool:
        return any(
            written <= time or first_time(_events(path, None)) <= time for path, written in self._written.items()
        )

    def stretches(self, window: Window) -> Iterator[Stretch]:
        for path, written in self._written.items():
            if written > window.start and not (session := self._session(path)).is_machine:
                yield Stretch(session, first_time(_events(path, None)), partial(_events, path, window))

    def newest(self) -> Iterator[Stretch]:
        """The end of the transcript that was written last."""
        for path in sorted(self._written, key=self._written.__getitem__, reverse=True):
            if path.suffix != ".zst" and not (session := self._session(path)).is_machine:
                yield Stretch(session, 0, partial(_last_events, path))
                return

    def peers(self) -> Iterator[tuple[str, str]]:
        for key, entry in self._index.values():
            speaker = (session := self._described("", Path(), key, entry)).speaker
            if speaker.id and not session.is_machine:
                yield speaker.channel, speaker.id

    @cached_property
    def _written(self) -> dict[Path, float]:
        found = {}
        with suppress(FileNotFoundError), os.scandir(self._persona.sessions) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):  # a reset renames it
                    if _NAME.fullmatch(entry.name) and entry.is_file():
                        found[Path(entry.path)] = entry.stat().st_mtime
        return dict(sorted(found.items()))

    @cached_property
    def _index(self) -> dict[str, tuple[str, Record]]:
        """Each session's key and settings, under the names that its file may have."""
        try:
            index = json.loads((self._persona.sessions / "sessions.json").read_bytes())
        except (FileNotFoundError, ValueError, RecursionError):
            return {}
        found = {}
        for key in index if isinstance(index, dict) else ():
            earlier = (entry := table(index, key)).get("usageFamilySessionIds")
            file = PurePath(str(entry.get("sessionFile"))).stem
            for name in (entry.get("sessionId"), file, *(earlier if isinstance(earlier, list) else ())):
                found[str(name)] = key, entry
        return found

    def _session(self, path: Path) -> Session:
        name = path.name.partition(".")[0]
        key, entry = self._index.get(name) or (self._key_of(path.name), {})
        return self._described(name, path, key, entry)

    def _described(self, name: str, path: Path, key: str, entry: Record) -> Session:
        channel = str(entry.get("channel") or entry.get("lastChannel") or "")
        is_shared = entry.get("chatType") in ("group", "channel")
        return Session(name, path, self._persona.project, key, channel, is_shared, bool(entry.get("spawnedBy")))


def _events(path: Path, window: Window | None) -> Iterator[Record | None]:
    if path.suffix == ".zst":
        yield from archived_events(path)
        return
    with suppress(FileNotFoundError), opened(path) as transcript:
        start = transcript.start_of(window.start) if window else 0
        if start == transcript.size:
            return
        yield from reversed([line.record for line in islice(transcript.before(start), LEAD_EVENTS)])
        for line in transcript.lines(start):
            yield UNFINISHED if line.record is None and not line.is_whole else line.record
            if window and (line.time or 0) > window.end + LATEST_STORED and line.start:
                return


def _last_events(path: Path) -> list[Record | None]:
    with suppress(FileNotFoundError), opened(path) as transcript:
        return [line.record for line in islice(transcript.before(transcript.size), LEAD_EVENTS)][::-1]
    return []
