"""What the person typed in one transcript."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from sintesis.agents.claude_code.events import TYPED, UNREAD, Event, Kind, event_of
from sintesis.agents.claude_code.projects import Projects
from sintesis.agents.claude_code.thread import Thread
from sintesis.agents.transcripts.file import Transcript, opened
from sintesis.agents.transcripts.lines import storable
from sintesis.records import AgentName, Message, Window

_LINES_PAST_THE_END = 2_000
_LARGE_BYTES = 1_000_000


@dataclass
class Scan:
    """One pass over some transcripts. From the window's start until `new_from`, it looks only for late messages.

    `offsets` say how far the pass before read each large file, and `reached` how far this one did.
    With `most_bytes`, only about so much of a file is read, up to the window's end.
    """

    projects: Projects
    window: Window
    new_from: float
    offsets: dict[str, int] = field(default_factory=dict)
    most_bytes: int = 0
    reached: dict[str, int] = field(default_factory=dict)
    skipped: Counter[Literal["unfinished", "unknown", "oversized", "files"]] = field(default_factory=Counter)

    def read(self, path: str) -> list[Message]:
        try:
            with opened(path) as transcript:
                start = transcript.start_of(self.window.start)
                return self._messages(Path(path), transcript, start) if start < transcript.size else []
        except OSError as error:
            self.skipped["files"] += not isinstance(error, FileNotFoundError)
            return []

    def _messages(self, path: Path, transcript: Transcript, start: int) -> list[Message]:
        if 0 < (offset := self.offsets.get(path.stem, 0)) <= transcript.size:
            start = max(start, min(transcript.line_start(offset), transcript.start_of(self.new_from)))
        if self.most_bytes:
            start = max(start, transcript.line_start(transcript.start_of(self.window.end) - self.most_bytes))
        thread = Thread(transcript.before(start))
        found = self._typed(path, transcript, start, thread)
        withdrawn = thread.withdrawn()
        return [
            replace(each, origin=AgentName.CLAUDE_CODE.value, project=self.projects.of_session(path, message.project))
            for message, event in found
            if message.id not in withdrawn
            for each in _with_turn(message, event, thread)
        ]

    def _typed(self, path: Path, transcript: Transcript, start: int, thread: Thread) -> list[tuple[Message, Event]]:
        """Each message has its working folder in place of a project. A line with no time goes by the one before."""
        found, time, beyond, reached = [], None, 0, transcript.size
        for line in transcript.lines(start):
            record, event, time = line.record or {}, event_of(line), line.time or time
            thread.add(line, event)
            beyond = beyond + 1 if time is not None and time > self.window.end else 0
            if beyond or not line.is_whole:
                reached = min(reached, line.start)
            if beyond > _LINES_PAST_THE_END:
                break
            if beyond:
                continue
            if time is not None and time > self.window.start and event.kind in (*TYPED, Kind.ANSWERS):
                name, cwd = storable(str(record.get("uuid") or f"{path.stem}:{line.start}")), str(record.get("cwd", ""))
                found.append((Message(name, storable(path.stem), "cli", time, event.text, project=cwd), event))
            elif time is None or time > self.new_from or not line.is_whole:
                if event.kind is Kind.OVERSIZED:
                    self.skipped["oversized"] += 1
                elif event.kind in UNREAD:
                    self.skipped["unknown" if line.is_whole else "unfinished"] += 1
        if reached > _LARGE_BYTES:
            self.reached[path.stem] = reached
        return found


def _with_turn(message: Message, event: Event, thread: Thread) -> list[Message]:
    if event.kind is not Kind.ANSWERS:
        return [replace(message, agent=thread.turn_before(str(message.id)))]
    return [
        replace(message, id=f"{message.id}#{number}", text=answer, agent=question)
        for number, (question, answer) in enumerate(event.answers, 1)
        if thread.was_asked(str(message.id), event.calls[0])
    ]
