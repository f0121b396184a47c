"""Finding a program as a lane will start it, and as cron would."""

import os
import shutil
from pathlib import Path

from sintesis.records import Check
from sintesis.userpath import user_path

_CRON_PATH = "/usr/bin:/bin"


def locate(name: str, home: Path) -> str | None:
    """A bare name is looked up on PATH, then where installers put a user's programs. A path counts from `home`."""
    if Path(name).name != name:
        found = shutil.which(home / user_path(name))
    else:
        found = shutil.which(name) or shutil.which(name, path=_user_programs())
    return str(Path(found).absolute()) if found else None


def check_program(name: str, home: Path, setting: str) -> Check:
    if not (found := locate(name, home)):
        remedy = f"Install it, or give its full path in {setting} in config.toml."
        return Check("program", False, f"Can't find a program {name!r} that can be run.", remedy)
    if Path(name).name == name and not shutil.which(name, path=f"{_CRON_PATH}{os.pathsep}{_user_programs()}"):
        return Check("program", True, f"{found}, which is not on cron's PATH", f"Give that full path in {setting}.")
    return Check("program", True, found)


def _user_programs() -> Path:
    return Path.home() / ".local" / "bin"
