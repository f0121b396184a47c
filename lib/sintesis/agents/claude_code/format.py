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
    """The kinds of a transcript's records after its last prompt that we understand, and the version that wrote them."""

    has_prompt: bool
    kinds: Counter[Kind]
    version: str

    @property
    def unknown(self) -> int:
        return self.kinds[Kind.UNKNOWN] + self.kinds[Kind.STRANGER]

    @property
    def is_conversation(self) -> bool:
        """Whether there is more to it than a stray record."""
        return self.unknown >= _MANY or bool(self.unknown and self.kinds[Kind.AGENT])

    def is_excused_by(self, good: "_Ending") -> bool:
        """A new kind of machine may start a session, in a version whose people we still know."""
        return not self.is_conversation or (not self.kinds[Kind.UNKNOWN] and self.version == good.version)


def require_known_format(newest_first: Iterable[Path]) -> None:
    """A stray record is damage, which a run counts. A latest conversation with no prompt in it is a new format."""
    odd: list[tuple[Path, _Ending]] = []
    for path in islice(newest_first, _MOST_FILES):
        with suppress(OSError):
            ending = _ending(path)
            if ending.has_prompt:
                odd = [(each, other) for each, other in odd if not other.is_excused_by(ending)]
                break
            if ending.unknown or ending.kinds[Kind.AGENT]:
                odd.append((path, ending))
    if odd:
        path, ending = odd[0]
        by = f"Claude Code {ending.version}".strip()
        raise SintesisError(f"{by} wrote {storable(str(path))} in a format that is not recognised.", _REMEDY)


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
    """Of a session that a later version has resumed, only that version's part, if it is a conversation."""
    ending = _Ending(False, Counter(), "")
    with opened(path) as transcript:
        for line in islice(transcript.before(transcript.size), _MOST_LINES):
            version = one_line(storable(str((line.record or {}).get("version", ""))), 20)
            if version and ending.version not in ("", version) and ending.is_conversation:
                return ending
            ending = ending._replace(version=ending.version or version)
            if (kind := event_of(line).kind) in (*TYPED, Kind.OVERSIZED, Kind.NOT_TYPED):
                return ending._replace(has_prompt=True)
            ending.kinds[kind] += line.is_whole
    is_one_long_turn = ending.kinds.total() >= _MOST_LINES - 1 and ending.kinds[Kind.AGENT] > 10 * ending.unknown
    return ending._replace(has_prompt=is_one_long_turn)
