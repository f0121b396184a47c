"""What the person typed in one transcript."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Literal

from sintesis.agents.claude_code.events import TYPED, UNREAD, Event, Kind, event_of
from sintesis.agents.claude_code.thread import Thread
from sintesis.agents.transcripts.file import opened
from sintesis.agents.transcripts.lines import storable
from sintesis.records import AgentName, Message, Window

Skipped = Counter[Literal["unfinished", "unknown", "oversized", "files"]]
_LINES_PAST_THE_END = 2_000


def read_session(
    path: Path,
    window: Window,
    project_of: Callable[[str], str],
    skipped: Skipped,
    counted_from: float,
    most_bytes: int = 0,
) -> list[Message]:
    """What it can't read after `counted_from` is added to `skipped`. `project_of` takes a working folder.

    With `most_bytes`, only about so much is read, from the end of the window.
    """
    found: list[tuple[Message, Event]] = []
    with opened(path) as transcript:
        start = transcript.start_of(window.start)
        if most_bytes:
            start = max(start, transcript.line_start(transcript.start_of(window.end) - most_bytes))
        thread, time, beyond = Thread(transcript.before(start)), None, 0
        for line in transcript.lines(start):
            record, event, time = line.record or {}, event_of(line), line.time or time
            thread.add(line, event)
            if time is not None and time > window.end:
                if (beyond := beyond + 1) > _LINES_PAST_THE_END:
                    break
                continue
            beyond = 0
            if time is not None and time > window.start and event.kind in (*TYPED, Kind.ANSWERS):
                name, project = str(record.get("uuid") or f"{path.stem}:{line.start}"), str(record.get("cwd", ""))
                message = Message(storable(name), storable(path.stem), "cli", time, event.text, project=project)
                found.append((message, event))
            elif time is None or time > counted_from or not line.is_whole:
                if event.kind is Kind.OVERSIZED:
                    skipped["oversized"] += 1
                elif event.kind in UNREAD:
                    skipped["unknown" if line.is_whole else "unfinished"] += 1
        withdrawn = thread.withdrawn()
        return [
            replace(each, origin=AgentName.CLAUDE_CODE.value, project=project_of(message.project))
            for message, event in found
            if message.id not in withdrawn
            for each in _with_turn(message, event, thread)
        ]


def _with_turn(message: Message, event: Event, thread: Thread) -> list[Message]:
    if event.kind is not Kind.ANSWERS:
        return [replace(message, agent=thread.turn_before(str(message.id)))]
    return [
        replace(message, id=f"{message.id}#{number}", text=answer, agent=question)
        for number, (question, answer) in enumerate(event.answers, 1)
        if thread.was_asked(str(message.id), event.calls[0])
    ]
