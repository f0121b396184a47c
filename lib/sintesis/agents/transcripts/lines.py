"""The records of a JSONL stream, in bounded memory however long a line is."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import IO, Any, NamedTuple

from sintesis import limits

Record = dict[str, Any]
# Stands for a string too long to hold, such as an image. No keyboard gives a private-use character after a NUL.
OMITTED = "\0\ue000"
CHUNK = 2 * limits.MESSAGE_BYTES
_MOST_KEPT = 4 * CHUNK
# Bounded, since the matcher keeps a record of every repetition.
_IN_STRING = re.compile(rb'(?:[^"\\]++|\\.){0,4096}', re.DOTALL)
_SHORT_STRINGS = re.compile(rb'(?:[^"]++|"(?>(?:[^"\\]{1,256}+|\\.){0,256})"){0,256}', re.DOTALL)


class Line(NamedTuple):
    """`record` is None if the line is no JSON object. `is_whole` is false for a last line that has no end yet."""

    start: int
    end: int
    record: Record | None
    is_whole: bool = True

    @property
    def time(self) -> float | None:
        return moment(self.record.get("timestamp")) if self.record else None


def read_lines(stream: IO[bytes], start: int = 0) -> Iterator[Line]:
    """From where the stream stands, which is offset `start`. Blank lines are passed over."""
    while data := stream.readline(CHUNK):
        size, last = len(data), data

        def chunks(first: bytes) -> Iterator[bytes]:
            nonlocal size, last
            yield first
            while not last.endswith(b"\n") and (last := stream.readline(CHUNK)):
                size += len(last)
                yield last

        if size == CHUNK:
            data = _shortened(chunks(data))
        if not data.isspace():
            yield Line(start, start + size, parsed(data), last.endswith(b"\n"))
        start += size


def parsed(data: bytes) -> Record | None:
    try:
        # A crash can leave a run of NULs where a write was lost.
        record = json.loads(data.lstrip(b"\0").decode(errors="replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def moment(stamp: object) -> float | None:
    """An ISO time, taken as UTC if it names no zone."""
    if not isinstance(stamp, str):
        return None
    try:
        time = datetime.fromisoformat(stamp)
        return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None


def storable(text: str) -> str:
    """JSON can spell half a character, which no file or database takes."""
    return text.encode(errors="replace").decode().replace(OMITTED, "").replace("\0", "")


def _shortened(chunks: Iterable[bytes]) -> bytes:
    """The line with OMITTED for each string longer than a message may be. Empty if it is still too long."""
    kept, opened, length, rest = bytearray(), None, 0, b""
    for chunk in chunks:
        data, at, rest = rest + chunk, 0, b""
        while at < len(data) and len(kept) <= _MOST_KEPT:
            run = (_SHORT_STRINGS if opened is None else _IN_STRING).match(data, at)
            end = run.end() if run else at
            length += end - at
            if opened is None or length <= limits.MESSAGE_BYTES:
                kept += data[at:end]
            if data[end : end + 1] != b'"':
                if end > at:
                    at = end
                    continue
                rest = data[end:]  # a backslash, whose other half is in the next chunk
                break
            if opened is not None and length > limits.MESSAGE_BYTES:
                kept[opened:] = json.dumps(OMITTED)[1:-1].encode()
            kept += b'"'
            opened, length, at = len(kept) if opened is None else None, 0, end + 1
    return bytes(kept) if len(kept) <= _MOST_KEPT else b""
