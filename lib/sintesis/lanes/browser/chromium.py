"""Finding a Chromium that can open our profile, and freeing a profile that another machine left locked."""

import os
import shlex
import shutil
import socket
import sys
from contextlib import suppress
from pathlib import Path

from sintesis.lanes.browser.tab import Unreachable

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/snap/bin/chromium",
    "/usr/bin/chromium",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
INSTALL = (
    f"Install a Chromium that is no snap with `{shlex.quote(sys.executable)} -m playwright install chromium`, "
    "or install Google Chrome. browser.chromium chooses one; if it is unset, we look for one."
)
_WRAPPER_BYTES = 16_384
_SINGLETON_FILES = ("SingletonSocket", "SingletonCookie", "SingletonLock")


def find_program(chosen: Path | None, playwrights: str, profile: Path) -> str:
    """The chosen program, or else the first that is installed. A snap is passed over if it can't open the profile."""
    found = list(filter(None, map(shutil.which, [str(chosen)] if chosen else [*_PROGRAMS, playwrights])))
    if not found:
        problem = f"browser.chromium is {chosen}, which is no program." if chosen else "No Chromium found."
        raise Unreachable(problem, INSTALL)
    if usable := [program for program in found if not (_is_hidden(profile) and is_snap(program))]:
        return usable[0]
    raise Unreachable(f"{found[0]} is a snap, which can't open {profile}: that is in a hidden folder.", INSTALL)


def is_snap(program: str) -> bool:
    """A snap's command is a link to `snap` itself. Ubuntu's chromium-browser is a script that calls that command."""
    path = Path(program).resolve()
    with suppress(OSError), path.open("rb") as file:
        start = file.read(_WRAPPER_BYTES)
        if start.startswith(b"#!") and b"exec /snap/bin/" in start:
            return True
    return path.name == "snap"


def clear_stale_lock(profile: Path) -> None:
    """Chromium clears a dead lock of this host by itself, but never one that names another host."""
    lock = profile / "SingletonLock"
    if not lock.is_symlink() or (host := str(lock.readlink()).rpartition("-")[0]) == socket.gethostname():
        return
    if any(map(_is_held, profile.rglob("LOCK"))):
        raise Unreachable(
            f"A browser on {host!r} has {profile} open.", f"Close it. If there is none, delete {lock} and try again."
        )
    for name in _SINGLETON_FILES:
        (profile / name).unlink(missing_ok=True)


def _is_hidden(profile: Path) -> bool:
    """A snap is kept out of the dot folders at the top of the home."""
    home = Path.home().resolve()
    return profile.is_relative_to(home) and profile.relative_to(home).parts[0].startswith(".")


def _is_held(database_lock: Path) -> bool:
    """A running Chromium locks its databases, and that shows across containers. What can't be tested counts as held."""
    try:
        with database_lock.open("rb") as file:
            os.lockf(file.fileno(), os.F_TEST, 0)
    except OSError:
        return True
    return False
