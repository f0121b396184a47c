"""The command line: parsing and printing only. All else is done through `sintesis.api`."""

import os
import sys

from sintesis.api import Sintesis


def main() -> None:
    os.umask(0o077)
    if sys.argv[1:2] == ["tick"] and _is_idle(sys.argv[2:]):
        return
    from sintesis.cli.app import app

    app(prog_name="sintesis")


def _is_idle(arguments: list[str]) -> bool:
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    hermes_home = words[words.index("--hermes-home") + 1] if "--hermes-home" in words[:-1] else None
    return "--json" not in words and Sintesis(hermes_home).is_idle(arguments)
