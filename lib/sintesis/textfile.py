"""Reading files as people save them, and writing ours so that no reader sees half of one."""

import codecs
import os
import tempfile
from pathlib import Path

from sintesis.errors import SintesisError

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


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


def write_atomically(path: Path, data: bytes | str, mode: int = 0o600) -> None:
    """Replace a file in one step. A symlink stays, and the file that it points to is replaced."""
    real = path.resolve()
    handle, name = tempfile.mkstemp(dir=real.parent, prefix=".sintesis-", suffix=".tmp")
    staged = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data.encode() if isinstance(data, str) else data)
            file.flush()
            os.fsync(file.fileno())
        give_to_owner(staged, real if real.exists() else real.parent)
        staged.chmod(mode)
        staged.replace(real)
    finally:
        staged.unlink(missing_ok=True)
    _sync_folder(real.parent)


def give_to_owner(path: Path, model: Path) -> None:
    """Run as root on someone's home, we would otherwise leave private files that their Hermes can't open."""
    if os.name == "posix" and os.geteuid() == 0 and (owner := model.stat()).st_uid != path.stat().st_uid:
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def _sync_folder(folder: Path) -> None:
    if os.name != "posix":
        return
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
