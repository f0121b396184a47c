"""A path as a person types it."""

import os
from pathlib import Path


def user_path(typed: str | Path) -> Path:
    """`~` is expanded. A name such as `~notes`, which is nobody's home, stays as it is, where Path would raise."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111
