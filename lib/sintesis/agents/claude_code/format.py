"""Whether Claude Code still writes what we can read. If it didn't, every week would look quiet."""

import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sintesis.agents.claude_code import markers
from sintesis.agents.claude_code.events import TYPED, Kind, event_of
from sintesis.agents.transcripts.file import opened
from sintesis.agents.transcripts.lines import storable
from sintesis.errors import SintesisError
from sintesis.records import DAY
from sintesis.text.words import one_line

_MOST_FILES = 10
_MOST_LINES = 2_000
_MANY = 3
_REMEDY = (
    f"Upgrade Sintesis: this one was checked against Claude Code {markers.CHECKED_VERSION}. "
    "To go on without Claude Code, take [agents.claude-code] out of config.toml."
)


class _Ending(NamedTuple):
    """What a transcript holds after its last prompt that we understand."""

    has_prompt: bool
    unknown: int = 0
    answers: int = 0
    version: str = ""


def require_known_format(newest_first: Iterable[Path]) -> None:
    """One odd file among good ones is damage, which a run counts. A whole conversation that is odd is a new format."""
    odd: list[tuple[Path, _Ending]] = []
    for path in islice(newest_first, _MOST_FILES):
        with suppress(OSError):
            ending = _ending(path)
            if ending.has_prompt:
                if not any(each.unknown >= _MANY or (each.unknown and each.answers) for _, each in odd):
                    return
                break
            if ending.unknown or ending.answers:
                odd.append((path, ending))
    if odd:
        path, ending = odd[0]
        by = f"Claude Code {ending.version}".strip()
        raise SintesisError(f"{by} wrote {path} in a format that is not recognised.", _REMEDY)


def require_transcripts(home: Path, newest: float) -> None:
    """history.jsonl lists what was typed at the prompt, and so shows if transcripts have gone elsewhere."""
    with suppress(OSError), opened(home / "history.jsonl") as history:
        for line in islice(history.before(history.size), 20):
            typed, stamp = (line.record or {}).get("display"), (line.record or {}).get("timestamp")
            if isinstance(typed, str) and typed[:1].isalpha() and isinstance(stamp, int):
                if max(newest + DAY, time.time() - 7 * DAY) * 1000 < stamp <= time.time() * 1000:
                    raise SintesisError(
                        f"Claude Code was used this week, but {home / 'projects'} has no transcript of it.",
                        f"If you have told it to keep none, there is nothing to read. Otherwise: {_REMEDY}",
                    )
                return


def _ending(path: Path) -> _Ending:
    """Of a resumed session, only what the latest version wrote, if that holds unknown records and no prompt."""
    kinds: Counter[Kind] = Counter()
    version = ""
    with opened(path) as transcript:
        for line in islice(transcript.before(transcript.size), _MOST_LINES):
            own = one_line(storable(str((line.record or {}).get("version", ""))), 20)
            if (
                own
                and version
                and own != version
                and kinds[Kind.UNKNOWN] >= 1
                and kinds[Kind.AGENT] + kinds[Kind.UNKNOWN] >= 2
            ):
                break
            version = version or own
            if (kind := event_of(line).kind) in (*TYPED, Kind.OVERSIZED, Kind.NOT_TYPED):
                return _Ending(has_prompt=True)
            kinds[kind] += line.is_whole
    if kinds.total() >= _MOST_LINES and not kinds[Kind.UNKNOWN]:  # one very long turn
        return _Ending(has_prompt=True)
    return _Ending(False, kinds[Kind.UNKNOWN], kinds[Kind.AGENT], version)
