"""The detached process that runs the program once, holds it to its deadline, and stores what it printed."""

import os
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from sintesis import limits
from sintesis.lanes.program.attempt import Attempt, Cause, Ending, Start, end_with_children
from sintesis.locks import hold
from sintesis.textfile import write_atomically

_LOCK_SECONDS = 30
_CHECK_SECONDS = 0.2
_MOST_ERROR_BYTES = 25 * limits.ANSWER_BYTES  # a spinner writes there for as long as the model thinks
_KEPT_ERROR_BYTES = 100_000
_SHORTEST_KEY = 8


def work(prompt: Path, permit: str, seconds: float, argv: Sequence[str]) -> None:
    attempt = Attempt(prompt.parent)
    with hold(attempt.lock, _LOCK_SECONDS):
        if not attempt.permit(permit).exists():
            return
        text = prompt.read_bytes()
        attempt.record(start := Start(time.time() + seconds, [_identity(os.getpid())]))
        attempt.withdraw_permits()
        # Files, since a pipe stays open for as long as any server that the program has started. They have no name,
        # so nothing unredacted is left after a kill.
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            ending = _run(argv, text, output, errors, attempt, start)
            printed = _end_of(output, limits.ANSWER_BYTES)
            is_answer = ending.cause == Cause.EXITED and not ending.status
            write_atomically(attempt.output, printed if is_answer else _redacted(printed[-_KEPT_ERROR_BYTES:]))
            write_atomically(attempt.errors, _redacted(_end_of(errors, _KEPT_ERROR_BYTES)))
        attempt.record(ending)


def _run(
    argv: Sequence[str], prompt: bytes, output: IO[bytes], errors: IO[bytes], attempt: Attempt, start: Start
) -> Ending:
    reading, writing = os.pipe()
    threading.Thread(target=_feed, args=(writing, prompt), daemon=True).start()
    # An empty folder, since an agent's program sends the instructions that it finds in the one where it starts.
    with os.fdopen(reading, "rb") as pipe, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        try:
            program = subprocess.Popen(argv, stdin=pipe, stdout=output, stderr=errors, cwd=empty)
        except OSError as error:
            errors.write(str(error).encode(errors="replace"))
            return Ending(Cause.NOT_STARTED)
        try:
            attempt.record(Start(start.deadline, [*start.processes, _identity(program.pid)]))
            cause = _watch(program, output, errors, start.deadline - time.time())
        finally:
            if program.poll() is None:
                end_with_children(psutil.Process(program.pid))
        return Ending(cause, program.wait(), read_prompt=len(pipe.read()) < len(prompt))


def _feed(pipe: int, prompt: bytes) -> None:
    with suppress(OSError), os.fdopen(pipe, "wb") as stream:
        stream.write(prompt)


def _watch(program: subprocess.Popen[bytes], output: IO[bytes], errors: IO[bytes], seconds: float) -> Cause:
    deadline = time.monotonic() + seconds
    while True:
        with suppress(subprocess.TimeoutExpired):
            program.wait(_CHECK_SECONDS)
        if _size(output) > limits.ANSWER_BYTES or _size(errors) > _MOST_ERROR_BYTES:
            return Cause.TOO_LONG
        if program.returncode is not None:
            return Cause.EXITED
        if time.monotonic() >= deadline:
            return Cause.TOO_SLOW


def _identity(pid: int) -> tuple[int, float]:
    return pid, psutil.Process(pid).create_time()


def _size(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size


def _end_of(stream: IO[bytes], size: int) -> str:
    stream.flush()
    stream.seek(max(0, _size(stream) - size))
    return stream.read(size).decode(errors="replace")


def _redacted(text: str) -> str:
    """A program may repeat a key from its environment with nothing round it to say that it is one."""
    if not text.strip():
        return ""
    from sintesis.secrets.redact import redact
    from sintesis.text.words import printable

    text = printable(text)
    for name, value in os.environ.items():
        if len(value) >= _SHORTEST_KEY and value in text:
            text = text.replace(value, redact(f"{name}={value}").removeprefix(f"{name}="))
    return redact(text)


if __name__ == "__main__":
    try:
        work(Path(sys.argv[1]), sys.argv[2], float(sys.argv[3]), sys.argv[4:])
    except Exception:  # it has no standard streams
        write_atomically(Attempt(Path(sys.argv[1]).parent).crash, traceback.format_exc())
