"""OpenClaw's zstd rows and archives, never unpacked further than is being read."""

import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

from sintesis.agents.transcripts.lines import Record, parsed, read_lines

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ROW_BYTES = 4 * 1024 * 1024  # OpenClaw's own limit for a row that it compresses


def unpacked_row(blob: bytes) -> Record | None:
    try:
        return parsed(zstd.ZstdDecompressor().decompress(blob, ROW_BYTES))
    except (zstd.ZstdError, EOFError):
        return None


def archived_events(archive: Path | bytes) -> Iterator[Record | None]:
    """A deleted or reset session is its JSONL. A cold one is its database rows, each as a line."""
    try:
        with zstd.ZstdFile(io.BytesIO(archive) if isinstance(archive, bytes) else archive) as stream:
            for line in read_lines(cast("IO[bytes]", stream)):
                if line.record is None or "kind" not in line.record or "type" in line.record:
                    yield line.record
                elif line.record["kind"] == "event" and isinstance(row := line.record.get("row"), dict):
                    yield parsed(str(row.get("event_json")).encode(errors="replace"))
    except (zstd.ZstdError, EOFError, FileNotFoundError):
        yield None
