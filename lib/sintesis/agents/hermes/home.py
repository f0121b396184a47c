"""Where Hermes keeps its files."""

import os
import sys
from pathlib import Path

from sintesis.errors import SintesisError
from sintesis.userpath import user_path

IF_NO_AGENT = (
    "`sintesis init` finds Claude Code and OpenClaw. "
    "If Hermes is elsewhere, name its home with --hermes-home or HERMES_HOME."
)


def find_home(named: str | Path | None = None) -> Path:
    """The folder that is named, else HERMES_HOME, else Hermes's default and its active profile."""
    if chosen := named or os.environ.get("HERMES_HOME", "").strip():
        return user_path(chosen).absolute()
    return default_home()


def require_home(home: Path) -> None:
    if not home.is_dir():
        raise SintesisError(
            f"Hermes's home is not at {home}, so there is no state.db or memory to read.",
            "Name it with --hermes-home or HERMES_HOME.",
        )


def default_root() -> Path:
    local = os.environ.get("LOCALAPPDATA", "")
    return Path(local, "hermes") if sys.platform == "win32" and local else Path.home() / ".hermes"


def default_home() -> Path:
    root = default_root()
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
