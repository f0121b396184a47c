"""What one tick leaves for the next: that there is nothing to do, and when it last reported a failure.

Nearly every tick is idle, and this lets it end before any library is loaded. The file is only a hint: without it,
a tick works everything out again.
"""

import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import sintesis
from sintesis.places import Places

_QUIET_SECONDS = 86_400 - 300  # a little under a day, so that the daily notice doesn't slip by a tick each day
_LETTERS_COMPARED = 120


def is_idle(places: Places, arguments: Sequence[str]) -> bool:
    hint = _read(places)
    span = hint.get("idle")
    return (
        isinstance(span, list) and span[0] <= time.time() < span[1] and hint.get("inputs") == inputs(places, arguments)
    )


def inputs(places: Places, arguments: Sequence[str]) -> str:
    """Everything that a tick's decision depends on, but the time."""
    files = (places.state, places.config, places.hermes / "config.yaml", places.hermes / ".env", Path("/etc/localtime"))
    stats = [(stat.st_mtime_ns, stat.st_size) for stat in (path.stat() for path in files if path.exists())]
    names: tuple[str, ...] = (
        "TZ",
        "SINTESIS_TIMEZONE",
        "HERMES_TIMEZONE",
        "SINTESIS_SCHEDULE_DAY",
        "SINTESIS_SCHEDULE_AT",
    )
    names += ("SINTESIS_AUDIT_EVERY_WEEKS",)
    return repr(
        (sintesis.__version__, str(places.hermes), list(arguments), stats, [os.environ.get(name) for name in names])
    )


def note_success(places: Places, idle: tuple[float, float] | None, inputs: str, has_finished: bool) -> None:
    """A retry that is merely queued may fail again, so only a finished run lets the next failure speak at once."""
    _write(places, {"idle": idle, "inputs": inputs, "told": None if has_finished else _read(places).get("told")})
    if has_finished:
        _stamp(places, 0)


def should_tell(places: Places, problem: str) -> bool:
    """True for a new failure, and then once a day. A failure is known by its first words, less any numbers."""
    now, kind = time.time(), "".join(filter(str.isalpha, problem.partition("\n")[0]))[:_LETTERS_COMPARED]
    stored = _read(places).get("told")
    told = {
        known: at
        for known, at in (stored.items() if isinstance(stored, dict) else ())
        if isinstance(at, float) and abs(now - at) < _QUIET_SECONDS
    }
    if kind in told:
        return False
    if _write(places, {"told": told | {kind: now}}):
        return True
    # A full disk takes no more bytes, but an empty file can still bear a time. All failures are then one.
    with suppress(OSError):
        if abs(now - places.tick_stamp.stat().st_mtime) < _QUIET_SECONDS:
            return False
    _stamp(places, now)
    return True


def _stamp(places: Places, moment: float) -> None:
    with suppress(OSError):
        places.tick_stamp.touch(0o600)
        os.utime(places.tick_stamp, (moment, moment))


def _read(places: Places) -> dict[str, object]:
    try:
        hint = json.loads(places.tick.read_bytes())
    except (OSError, ValueError):
        return {}
    return hint if isinstance(hint, dict) else {}


def _write(places: Places, hint: dict[str, object]) -> bool:
    try:
        if places.home.parent.is_dir():
            places.make_home()
        places.tick.write_text(json.dumps(hint), encoding="utf-8")
    except OSError:
        return False  # a full disk must not hide the failure that is about to be told
    return True
