"""One transcript file, of which only the part that is needed is read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from math import inf
from pathlib import Path
from typing import IO

from sintesis.agents.transcripts.lines import CHUNK, Line, read_lines
from sintesis.agents.transcripts.lines import moment as time_of

_BLOCK = 8192
_NEAR = 32 * _BLOCK
# Records are only roughly in time order, so a place in a file is dated by the latest of several.
_SAMPLE = 3
_MOST_UNDATED = 200
_STAMP = re.compile(rb'"timestamp": ?"?([^",}]*)')


class Transcript:
    """Its iterators share one file position: finish with `lines` before using anything else."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.size = stream.seek(0, 2)

    def lines(self, start: int = 0) -> Iterator[Line]:
        self._stream.seek(start)
        return read_lines(self._stream, start)

    def before(self, end: int) -> Iterator[Line]:
        """The lines before that offset, which is a line's start or the file's size, from the last to the first."""
        while end > 0:
            start = self.line_start(end - 1)
            if (line := next(self.lines(start), None)) and line.start == start:
                yield line
            end = start

    def first_time(self) -> float | None:
        return min(_times(self.lines()), default=None)

    def start_of(self, moment: float) -> int:
        """The offset from which to read for all that is dated after the moment. `size` if nothing is.

        It looks at ever greater distances from the end, all the way back, so that a run of old records which were
        copied to the end of a file doesn't hide the new ones before it.
        """
        if self._ends_by(moment) or not self._is_after(self.size, moment):
            return self.size
        low, high, distance = 0, self.size, _NEAR
        while distance < self.size:
            if self._is_after(self.size - distance, moment):
                low, high = 0, self.size - distance
            elif not low:
                low = self.size - distance
            distance *= 2
        while high - low > _NEAR:
            middle = (low + high) // 2
            low, high = (low, middle) if self._is_after(middle, moment) else (middle, high)
        return self.line_start(max(low - _NEAR, 0))

    def _ends_by(self, moment: float) -> bool:
        """A quick look at the last lines, unparsed. A restored backup has thousands of old files that seem new."""
        self._stream.seek(max(self.size - 2 * _BLOCK, 0))
        block = self._stream.read(2 * _BLOCK)
        stamps = _STAMP.findall(block, block.find(b"\n") + 1) if block.endswith(b"\n") else []
        is_plain = len(stamps) >= _SAMPLE and all(stamp.endswith(b"Z") for stamp in stamps)
        return is_plain and (time_of(max(stamps).decode(errors="replace")) or inf) + 1 <= moment

    def _is_after(self, offset: int, moment: float) -> bool:
        """Whether the lines that end just before the offset are. Lines that bear no time may be."""
        end = offset if offset == self.size else self.line_start(offset)
        times = list(_times(self.before(end)))
        return max(times) > moment if times else end > 0

    def line_start(self, offset: int) -> int:
        """Of the line that holds the byte at the offset."""
        step = _BLOCK
        while offset > 0:
            start = max(offset - step, 0)
            self._stream.seek(start)
            if (found := self._stream.read(offset - start).rfind(b"\n")) >= 0:
                return start + found + 1
            offset, step = start, min(4 * step, CHUNK)
        return 0


@contextmanager
def opened(path: Path | str) -> Iterator[Transcript]:
    with open(path, "rb") as stream:  # noqa: PTH123 (making a Path takes as long as the rest)
        yield Transcript(stream)


def _times(lines: Iterator[Line]) -> Iterator[float]:
    return islice((time for line in islice(lines, _MOST_UNDATED) if (time := line.time) is not None), _SAMPLE)
