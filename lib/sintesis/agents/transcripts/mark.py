"""Reading a message once, even if it was stored after a run had covered its time.

A line may be half written, or wait in a queue, or come with a file from another machine. Offsets can't tell such a
message from a copy, since files are forked, renamed and restored. So a mark notes which messages of the last days have
been read, and the next reading goes over those days again.
"""

import json
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from hashlib import blake2s

from sintesis.agents.source import Reading
from sintesis.records import DAY, Message, Window

_DAYS = 7
_KEY = 10


@dataclass(frozen=True)
class Mark:
    """`seen` has, for each day, the keys of the messages that were read of those dated after `since`, up to `end`."""

    since: float
    end: float
    seen: dict[int, str]
    taken: float = 0  # the clock's time when the reading began. A file unchanged since holds nothing late.
    offsets: dict[str, int] = field(default_factory=dict)  # how far large files were read, for a source that notes it


def read_once(
    window: Window, mark: str, fetch: Callable[[Window], Reading], offsets: Mapping[str, int] | None = None
) -> Reading:
    """What `Source.read` gives. `fetch` gives all the messages of a window, which may start earlier than this one.

    `offsets` go into the new mark, as they stand after `fetch`.
    """
    old = _parsed(mark)
    if old and window.end < old.end:  # a look at days that were read before leaves what is new to the next run
        return replace(fetch(window), mark=mark)
    if not old or window.start - old.end > _DAYS * DAY:
        old = Mark(window.start, window.start, {})
    taken = time.time()
    found = fetch(Window(min(old.since, window.start), window.end))
    seen = {day: {keys[at : at + _KEY] for at in range(0, len(keys), _KEY)} for day, keys in old.seen.items()}
    messages = [
        message
        for message in found.messages
        if message.time > window.start or (message.time <= old.end and _key(message) not in seen.get(_day(message), ()))
    ]
    for message in found.messages:
        seen.setdefault(_day(message), set()).add(_key(message))
    end = min(window.end, taken)
    since = max(min(old.since, window.start), end - _DAYS * DAY)
    kept = {day: "".join(sorted(keys)) for day, keys in sorted(seen.items()) if day >= since // DAY}
    new = Mark(since, end, kept, int(taken), dict(offsets or {}))
    return replace(found, messages=messages, mark=json.dumps(asdict(new), separators=(",", ":")))


def last_read(mark: str) -> Mark:
    return _parsed(mark) or Mark(0, 0, {})


def _parsed(mark: str) -> Mark | None:
    """None for a first run, and for a note that isn't ours."""
    try:
        note = json.loads(mark)
        seen = {int(day): str(keys) for day, keys in note["seen"].items()}
        offsets = {str(name): int(offset) for name, offset in note.get("offsets", {}).items()}
        return Mark(float(note["since"]), float(note["end"]), seen, float(note.get("taken", 0)), offsets)
    except (ValueError, TypeError, KeyError, AttributeError):
        return None


def _day(message: Message) -> int:
    return int(message.time // DAY)


def _key(message: Message) -> str:
    return blake2s(ascii((message.id, message.time)).encode(), digest_size=_KEY // 2).hexdigest()
