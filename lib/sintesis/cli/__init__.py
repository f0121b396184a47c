"""The command line: parsing and printing only. All else is done through `sintesis.api`."""

import gc
import os
import sys
from importlib import import_module

from sintesis.api import Sintesis


def main() -> None:
    os.umask(0o077)
    if sys.argv[1:2] == ["tick"] and _is_idle(sys.argv[2:]):
        return
    if sys.argv[1:2] == ["chat"] and "sqlite_utils" not in sys.modules:
        _answer_quickly()
    from sintesis.cli.app import app

    app(prog_name="sintesis")


def _answer_quickly() -> None:
    """It loads no other command, and doesn't take its objects apart at the end."""
    _start_quickly()
    from sintesis.cli.chat import chat

    try:
        chat.main(sys.argv[2:], "sintesis chat")
    finally:
        gc.freeze()


def _start_quickly() -> None:
    """A chat wants its answer within a second, and most of that goes on loading modules."""
    gc.disable()  # the process ends too soon to have anything worth collecting
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"  # or it reads every installed package's metadata
    # sqlite-utils loads these if they are installed, only to learn the names of their types.
    unwanted = [name for name in ("numpy", "pandas") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unwanted))  # type: ignore[arg-type]  # None makes an import fail
    try:
        import_module("sqlite_utils")
    finally:
        for name in unwanted:
            del sys.modules[name]


def _is_idle(arguments: list[str]) -> bool:
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    hermes_home = words[words.index("--hermes-home") + 1] if "--hermes-home" in words[:-1] else None
    return "--json" not in words and Sintesis(hermes_home).is_idle(arguments)
