"""Locks between processes, of the kind that Hermes takes on its memory files.

Hermes holds its lock on a file that stays in place. Lock libraries may delete that file on release, and then two
processes can each hold a lock of the same name; so this is done by hand.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sintesis.errors import SintesisError
from sintesis.textfile import give_to_owner
from sintesis.translation import Phrase


class LockHeld(SintesisError):
    def __init__(self, path: Path, seconds: float) -> None:
        super().__init__(
            Phrase(
                "Another process still holds the lock {path} after {seconds:g} seconds. Nothing was changed.",
                path=path,
                seconds=seconds,
            ),
            Phrase("Let it finish, or end it if it is stuck, and try again. Don't delete the lock file."),
        )
        self.path = path


@contextmanager
def hold(path: Path, seconds: float) -> Iterator[None]:
    """Hold the lock on a file, waiting up to `seconds` for it. A crash leaves no lock behind."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        give_to_owner(path, path.parent)
        deadline = time.monotonic() + seconds
        while not _take(handle):
            if time.monotonic() >= deadline:
                raise LockHeld(path, seconds)
            time.sleep(0.005)
        yield
    finally:
        os.close(handle)


def _take(handle: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
