"""From the sources and memory to what the week's prompts show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sintesis.agents.source import Source
from sintesis.digest.select import Selection, select
from sintesis.digest.turns import with_turns
from sintesis.records import AgentName, Digest, Message, Window
from sintesis.records.calendar import Calendar
from sintesis.records.notices import Words
from sintesis.records.notices.reach import Reach
from sintesis.records.notices.weekly import Weekly
from sintesis.secrets.redactor import Redactor
from sintesis.settings.schema import DigestSettings
from sintesis.state.runs import Stretch
from sintesis.tasks.weekly.shown import entries_shown
from sintesis.tasks.weekly.window import Period
from sintesis.writing.memory import Memory, with_refs


@dataclass(frozen=True)
class Gathered:
    shown: Digest  # all the prompts together
    digests: list[Digest]  # one for each prompt, and none in a quiet week
    stretches: dict[str, Stretch]
    messages_in_window: int
    warnings: list[Words]
    notes: list[Words]
    uncut: list[Message]  # as the sources gave them, so not redacted


def gather(
    period: Period,
    sources: Sequence[Source],
    memory: Memory,
    caps: DigestSettings,
    calendar: Calendar,
    redactor: Redactor,
) -> Gathered:
    stretches, readings = dict(period.stretches), []
    for source in sources:
        stretch = stretches[source.name]
        readings.append(source.read(Window(stretch.start, period.end), stretch.mark_before))
        stretches[source.name] = replace(stretch, mark_after=readings[-1].mark)
    named = zip((source.name for source in sources), readings, strict=True)
    typed = [replace(message, origin=name) for name, reading in named for message in reading.messages]
    typed.sort(key=lambda message: message.time)
    selection = select(with_turns(typed, redactor, caps), caps)
    messages = [message for part in selection.parts for message in part]
    stored = [*memory.facts, *memory.blocks]
    near = entries_shown(memory, messages, caps.memory_chars)
    shown = Digest(calendar.day(period.as_of), messages, with_refs([*memory.loaded, *near]))
    start, end = calendar.minute(period.window.start), calendar.minute(period.end)
    notes = [Weekly.READ(messages=len(typed), start=start, end=end), *(_cuts(selection) if typed else [])]
    for source, reading in zip(sources, readings, strict=True) if len(sources) > 1 else ():
        kept = len({message.id for message in messages if message.origin == source.name})
        notes.append(Reach.READ_OF(agent=AgentName(source.name).brand, messages=len(reading.messages), shown=kept))
    if messages and len(near) < len(stored):
        notes.append(Weekly.NEAREST_SHOWN(entries=len(stored), shown=len(near)))
    return Gathered(
        shown,
        [replace(shown, messages=part) for part in selection.parts],
        stretches,
        len(typed) + sum(reading.doubtful for reading in readings),
        [*period.warnings, *redactor.throughout([warning for reading in readings for warning in reading.warnings])],
        notes,
        typed,
    )


def _cuts(selection: Selection) -> list[Words]:
    if selection.dropped:
        wording = Weekly.DROPPED_AND_SHORTENED if selection.shortened else Weekly.DROPPED
    else:
        wording = Weekly.SHORTENED if selection.shortened else Weekly.NOTHING_CUT
    promising = [Weekly.PROMISING_CUT(messages=selection.promising)] if selection.promising else []
    return [wording(dropped=selection.dropped, shortened=selection.shortened), *promising]
