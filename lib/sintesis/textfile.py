"""Reading files as people save them, and writing ours so that no reader sees half of one."""

import codecs
import errno
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sintesis.errors import SintesisError

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_PREFIX, _SUFFIX = ".sintesis-", ".tmp"
_TURN_SECONDS = 0.5


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise SintesisError(f"Can't read {path}: {error.strerror}.", "Check the path and its permissions.") from error
    return within(data, limit, path)


def within(data: bytes, limit: int, name: Path | str) -> bytes:
    if len(data) > limit:
        raise SintesisError(
            f"{name} is too large: the limit is {limit:,} bytes.", "Check that it is the right file, or shorten it."
        )
    return data


def decode(data: bytes, name: Path | str) -> str:
    """UTF-8 text with no byte-order mark and plain newlines. Any other encoding is refused, not guessed."""
    remedy = "Save it again with the encoding UTF-8."
    if data.startswith(_WIDE_MARKS) or b"\0" in data:
        raise SintesisError(f"{name} is not UTF-8: it looks like UTF-16, or is not text.", remedy)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SintesisError(f"{name} is not UTF-8: line {line} is in another encoding.", remedy) from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), path)


def write_atomically(path: Path, data: bytes | str, mode: int = 0o600, only_new: bool = False) -> None:
    """Replace a file in one step. A symlink stays, and the file that it points to is replaced."""
    real = path.resolve()
    with _turn_in(real.parent):
        if only_new and real.exists():
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))
        handle, name = tempfile.mkstemp(dir=real.parent, prefix=_PREFIX, suffix=_SUFFIX)
        os.close(handle)
        staged = Path(name)
        try:
            write_durably(staged, data, mode, real if real.exists() else real.parent)
            staged.replace(real)
        finally:
            staged.unlink(missing_ok=True)
    sync_folder(real.parent)


def write_durably(path: Path, data: bytes | str, mode: int, owned_like: Path) -> None:
    """Write a file that nobody reads yet, through to the disk."""
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data.encode() if isinstance(data, str) else data)
        file.flush()
        os.fsync(file.fileno())
    give_to_owner(path, owned_like)
    path.chmod(mode)


def leftovers(folder: Path) -> list[Path]:
    """The files that `write_atomically` has not renamed."""
    return list(folder.glob(f"{_PREFIX}*{_SUFFIX}"))


def sweep(folder: Path) -> None:
    """Remove what a killed `write_atomically` left there."""
    with _turn_in(folder):
        pass


@contextmanager
def _turn_in(folder: Path) -> Iterator[None]:
    """Our writers take turns in a folder, so a staged file that one finds was left by a kill, and is removed.

    Where the folder can't be locked, the write goes ahead and nothing is removed.
    """
    if sys.platform == "win32":
        yield
        return
    import fcntl

    handle, deadline = os.open(folder, os.O_RDONLY), time.monotonic() + _TURN_SECONDS
    try:
        with suppress(OSError):
            while time.monotonic() < deadline:
                try:
                    fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    time.sleep(0.005)
                    continue
                for left in leftovers(folder):
                    left.unlink()
                break
        yield
    finally:
        os.close(handle)


def give_to_owner(path: Path, model: Path) -> None:
    """Run as root on someone's home, we would otherwise leave private files that their Hermes can't open."""
    if os.name == "posix" and os.geteuid() == 0 and (owner := model.stat()).st_uid != path.stat().st_uid:
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def sync_folder(folder: Path) -> None:
    if os.name != "posix":
        return
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
