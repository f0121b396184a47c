"""Where Hermes keeps its files."""

import os
import sys
from pathlib import Path

from sintesis.errors import SintesisError
from sintesis.userpath import user_path


def find_home(named: str | Path | None = None) -> Path:
    """The folder that is named, else HERMES_HOME, else Hermes's default and its active profile."""
    if chosen := named or os.environ.get("HERMES_HOME", "").strip():
        return user_path(chosen).absolute()
    return default_home()


def default_home() -> Path:
    local = os.environ.get("LOCALAPPDATA", "")
    root = Path(local, "hermes") if sys.platform == "win32" and local else Path.home() / ".hermes"
    try:
        profile = (root / "active_profile").read_text(encoding="utf-8-sig").strip().lower()
    except (OSError, UnicodeDecodeError):  # Hermes, too, takes the default then
        return root
    if profile in ("", "default"):
        return root
    if not (root / "profiles" / profile).is_dir():
        raise SintesisError(
            f"{root / 'active_profile'} names the profile {profile!r}, which does not exist.",
            "Choose one with `hermes profile use`, or name the folder with --hermes-home.",
        )
    return root / "profiles" / profile
