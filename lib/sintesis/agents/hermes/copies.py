"""Telling a message that the person repeats from a copy that Hermes made of it.

Compaction and branching store messages again under new ids, often with new times, and nothing marks them as copies.
They give themselves away by their pace: Hermes writes a whole stretch of conversation faster than anyone can talk.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from sintesis.agents.hermes.rows import Row

# Too short for an answer to be read and the next message typed.
_TURN_SECONDS = 2.0
# A branch commits its copies one by one, the agent's rows between two messages included.
_SECONDS_PER_ROW, _MOST_ROWS_BETWEEN = 0.05, 1_000


def originals(rows: Iterable[Row], parents: Mapping[str, str | None]) -> list[Row]:
    """The rows of one lineage that the person typed, in time order. One is `undone` only if its copies are too.

    `parents` gives each session's parent.
    """
    # A conversation that was loaded from the database keeps its times, and those tell its copies beyond doubt.
    distinct: dict[tuple[float, str], Row] = {}
    opened = set()
    for row in sorted(rows):
        first = distinct.setdefault((row.time, row.text), row)
        if first is not row:
            opened.add(row.session)
            distinct[row.time, row.text] = first._replace(undone=first.undone and row.undone)
    lineage = _Lineage(parents, opened)
    for burst in _bursts(distinct.values()):
        lineage.add(burst)
    return sorted(lineage.typed)


def longest_run(rows: Iterable[Row]) -> int:
    """The most rows that Hermes can have copied at one time."""
    return max(map(len, _bursts(sorted(rows))), default=0)


def _bursts(rows: Iterable[Row]) -> list[list[Row]]:
    """Runs of one session's rows that follow each other at a machine's pace. Most hold a single row."""
    bursts: list[list[Row]] = []
    current: dict[str, list[Row]] = {}
    for row in rows:
        burst = current.get(row.session)
        if burst is None or not _follows_at_once(burst[-1], row):
            bursts.append(burst := [])
            current[row.session] = burst
        burst.append(row)
    return bursts


def _follows_at_once(earlier: Row, row: Row) -> bool:
    between = min(abs(row.id - earlier.id), _MOST_ROWS_BETWEEN)
    return row.time - earlier.time <= _TURN_SECONDS + _SECONDS_PER_ROW * between


class _Lineage:
    """What has been said so far in a session and in those that compaction and branching made of it."""

    def __init__(self, parents: Mapping[str, str | None], opened: set[str]) -> None:
        self.typed: list[Row] = []
        self._parents = parents
        # Where each text stands in `typed`. The same answer to another question is another text.
        self._positions: dict[tuple[str | None, str], list[int]] = defaultdict(list)
        # Each session's last message, with any undone ones after it: a copy of the conversation ends with one of them.
        self._endings: dict[str, set[str]] = {session: set() for session in opened}

    def add(self, burst: list[Row]) -> None:
        start = len(self.typed)
        for row, may_be_copy in zip(burst, list(self._suspects(burst)), strict=True):
            if row.text:
                self._file(row, self._original(row, may_be_copy, start))
            ending = self._endings.setdefault(row.session, set())
            if not row.undone and row.question is None:
                ending.clear()
            ending.add(row.text)

    def _suspects(self, burst: list[Row]) -> Iterator[bool]:
        """For each row, whether Hermes may have written it as part of a copy of the conversation."""
        session = burst[0].session
        parent = self._parents.get(session)
        opens_child = parent is not None and session not in self._endings
        ending = self._endings.get(session, set()) | self._endings.get(parent or "", set())
        retells = len(burst) > 1 and any(row.text in ending for row in burst if row.text)
        is_copy = opens_child or retells or any(row.batched for row in burst)
        yield from [is_copy] * (len(burst) - 1)
        # Compaction at the start of a turn stores the new message together with the copies, after them.
        yield is_copy and (opens_child or burst[-1].text in ending)

    def _original(self, row: Row, may_be_copy: bool, burst_start: int) -> int | None:
        if not (positions := self._positions.get((row.question, row.text))):
            return None
        last = positions[-1]
        # Within a burst, a text that comes back after others is the person's own repeat, stored again as it was.
        if last >= burst_start and (last == len(self.typed) - 1 or not self.typed[last].live):
            return last
        return last if may_be_copy and positions[0] < burst_start else None

    def _file(self, row: Row, original: int | None) -> None:
        if original is None:
            self._positions[row.question, row.text].append(len(self.typed))
            self.typed.append(row)
        elif not row.undone and self.typed[original].undone:
            # Later releases mark the original of a carried-over message as if it were undone.
            self.typed[original] = self.typed[original]._replace(undone=False)
