"""Which days a run reads, and the digest of them."""

import time
from dataclasses import dataclass, replace

from sintesis import limits
from sintesis.agents.hermes.conversations import Reading, read_messages
from sintesis.digest.nearest import nearest
from sintesis.digest.select import Selection, select
from sintesis.records import DAY, Digest, Window
from sintesis.secrets.redact import hide, known_secrets, redact
from sintesis.services import Workspace
from sintesis.settings.schema import LONGEST_WINDOW_DAYS
from sintesis.text.words import count, one_line
from sintesis.writing.memory import Memory, read_memory, with_refs

# A row can bear a time before a run that it missed: Hermes stores it when the turn ends, or the clock was set back.
_LATE_SECONDS = 6 * 3600


@dataclass(frozen=True)
class Period:
    """`warnings` name any days that no run will read."""

    as_of: float
    window: Window
    warnings: list[str]


@dataclass(frozen=True)
class Week:
    """`digests` has one item for each prompt, and none in a quiet week. `shown` is all of them together."""

    period: Period
    digests: list[Digest]
    shown: Digest
    memory: Memory
    heard: int
    last_times: list[float]
    warnings: list[str]
    notes: list[str]


def next_period(workspace: Workspace, as_of: float | None, again: bool = False) -> Period:
    now = time.time()
    end = now if as_of is None else as_of
    runs = workspace.runs.find("weekly")
    # A run that found nothing, such as a second one on the same day, is not the window that the user means.
    last = next((run for run in runs if run.heard), runs[0]) if again and runs else None
    if last and last.window and end > last.window.start:
        return Period(as_of or last.as_of, Window(last.window.start, as_of or last.window.end), [])
    start = None if again else workspace.runs.cursor(now)
    if start is None:  # what a first run would have read stays unconsumed if it fails
        attempted = [] if again else [run.window.start for run in runs if run.window]
        start = min([end - workspace.settings.digest.days * DAY, *attempted])
    earliest = end - LONGEST_WINDOW_DAYS * DAY
    if start >= earliest:
        return Period(end, Window(min(start, end), end), [])
    skipped = (
        f"The days from {workspace.day(start)} to {workspace.day(earliest)} were skipped: "
        f"a run looks back {LONGEST_WINDOW_DAYS} days at most."
    )
    return Period(end, Window(earliest, end), [skipped])


def gather(workspace: Workspace, period: Period) -> Week:
    caps = workspace.settings.digest
    reading = _read(workspace, period.window)
    memory = read_memory(workspace, workspace.settings.memory_dir)
    secrets = known_secrets([*(message.text for message in reading.messages), *memory.stored.values()])
    selection = select([replace(message, text=hide(message.text, secrets)) for message in reading.messages], caps)
    messages = [message for part in selection.parts for message in part]
    stored = [*memory.facts, *memory.blocks]
    near = nearest(stored, [message.text for message in messages], caps.memory_chars)
    shown = Digest(workspace.day(period.as_of), messages, with_refs([*memory.loaded, *near]))
    notes = _account(workspace, period.window, reading, selection)
    if messages and len(near) < len(stored):
        notes.append(f"Of {len(stored):,} entries in the fact store and folder, the {len(near):,} nearest were shown.")
    return Week(
        period=period,
        digests=[replace(shown, messages=part) for part in selection.parts],
        shown=shown,
        memory=memory,
        heard=len(reading.messages) + reading.doubtful,
        last_times=[message.time for message in reading.messages if message.time > period.window.end - _LATE_SECONDS],
        warnings=period.warnings + _doubts(reading) + _skipped(reading),
        notes=notes,
    )


def _read(workspace: Workspace, window: Window) -> Reading:
    """The window's messages, and those just before it that the previous run could not see yet."""
    caps, runs = workspace.settings.digest, workspace.runs.find("weekly", "reported", "quiet")
    earlier = [(run, run.window.end) for run in runs if run.window and run.window.end <= window.start]
    follows_the_clock = any(end == window.start and abs(run.started - end) < _LATE_SECONDS for run, end in earlier)
    start = window.start - _LATE_SECONDS if follows_the_clock else window.start
    reading = read_messages(workspace.places.conversations, Window(start, window.end), caps.sources, caps.owner)
    seen = {time for run, _ in earlier for time in run.last_times}
    return replace(reading, messages=[m for m in reading.messages if m.time > window.start or m.time not in seen])


def _doubts(reading: Reading) -> list[str]:
    if not reading.doubtful:
        return []
    return [
        f"Left out {count(reading.doubtful, 'message')} that may be someone else's. These people appear: "
        f"{one_line(redact(', '.join(reading.people)), 120)}. List your ids and names as owner under [digest] in "
        "config.toml, then: sintesis run --again"
    ]


def _skipped(reading: Reading) -> list[str]:
    warnings = []
    if reading.bad_rows:
        warnings.append(f"Skipped {count(reading.bad_rows, 'damaged row')} of Hermes's database.")
    if reading.oversized:
        warnings.append(f"Skipped {count(reading.oversized, 'message')} of over {limits.MESSAGE_BYTES:,} bytes.")
    return warnings


def _account(workspace: Workspace, window: Window, reading: Reading, selection: Selection) -> list[str]:
    span = f"{workspace.moment(window.start):%Y-%m-%d %H:%M} to {workspace.moment(window.end):%Y-%m-%d %H:%M}"
    notes = [f"Read {count(len(reading.messages), 'message')} of yours, from {span}."]
    cuts = {"left out": selection.dropped, "shortened": selection.shortened}
    if reading.messages:
        done = " and ".join(f"{verb} {count(number, 'message')}" for verb, number in cuts.items() if number)
        notes.append(f"The digest {done or 'left out nothing'}.")
    if selection.promising:
        notes.append(
            f"The caps cut promising text from {count(selection.promising, 'message')}. "
            "To read it all: sintesis run --again --full"
        )
    return notes
