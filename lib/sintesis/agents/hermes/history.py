"""A long stretch of Hermes's database, read a slice at a time so that memory does not grow with it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from sintesis.agents.database import read_only
from sintesis.agents.hermes.conversations import Reading, read_messages, require_schema
from sintesis.agents.hermes.rows import Rows
from sintesis.records import Window

_SLICE_ROWS = 10_000
# A slice ends in a pause, since a run of copies that is cut in two would not be known as one.
_PAUSE_SECONDS = 5.0


def read_history(
    path: Path, window: Window, sources: Sequence[str], owner: Sequence[str], *, both_sides: bool = True
) -> Iterator[Reading]:
    """Readings that follow each other in time and cover the window. The database is not held open between them."""
    with read_only(path) as database:
        require_schema(database, path)
        ends = list(_ends(Rows(database).times(window)))
    for start, end in pairwise([window.start, *ends, window.end]):
        yield read_messages(path, Window(start, end), sources, owner, None, both_sides=both_sides)


def _ends(times: Iterator[float]) -> Iterator[float]:
    size = 0
    for time, following in pairwise(times):
        size += 1
        if (size >= _SLICE_ROWS and following - time > _PAUSE_SECONDS) or size >= 2 * _SLICE_ROWS:
            yield time
            size = 0
