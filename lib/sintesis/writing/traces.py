"""Reading every byte under some paths, to learn whether a secret is still there."""

import os
import subprocess
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from sintesis.writing.history import find_git

_CHUNK_BYTES = 1 << 20
_OVERLAP_BYTES = 4096


def holding(roots: Iterable[Path], holds: Callable[[str], bool]) -> tuple[list[Path], list[Path]]:
    """The places whose name or bytes hold it, and those that could not be read. A repository's objects are unpacked."""
    found: list[Path] = []
    unread: list[Path] = []
    for path in _places(roots, unread):
        try:
            if holds(path.name) or any(map(holds, _texts(path))):
                found.append(path)
        except FileNotFoundError:
            continue  # its owner has just removed it
        except OSError:
            unread.append(path)
    return found, unread


def texts(roots: Iterable[Path]) -> Iterator[str]:
    """All that can be read there, a piece at a time."""
    for path in _places(roots, []):
        with suppress(OSError):
            yield from _texts(path)


def _places(roots: Iterable[Path], unread: list[Path]) -> Iterator[Path]:
    """Files and folders, each once. A link to a file is followed, as an agent would; one to a folder is not."""
    seen: set[Path] = set()
    for root in roots:
        paths = [root] if os.path.lexists(root) and not root.is_dir() else []
        for folder, folders, files in os.walk(root, onerror=lambda error: _note(error, unread)):
            paths += (Path(folder, name) for name in sorted(folders + files))
        yield from (path for path in paths if path not in seen)
        seen.update(paths)


def _note(error: OSError, unread: list[Path]) -> None:
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        unread.append(Path(error.filename))


def _texts(path: Path) -> Iterator[str]:
    if path.is_file():
        with path.open("rb") as file:
            yield from _chunks(file)
    elif path.name == ".git" and any(found.is_file() for found in path.glob("objects/*/*")):
        yield from _objects(path)


def _objects(repository: Path) -> Iterator[str]:
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    if not (git := find_git()):
        raise OSError("git was not found")
    command = [git, "--git-dir", str(repository), "cat-file", "--batch-all-objects", "--unordered", "--batch"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        yield from _chunks(process.stdout)
    if process.returncode:
        raise OSError("git could not read it")


def _chunks(file: IO[bytes]) -> Iterator[str]:
    tail = b""
    while chunk := file.read(_CHUNK_BYTES):
        yield (tail + chunk).decode(errors="replace")
        tail = chunk[-_OVERLAP_BYTES:]
