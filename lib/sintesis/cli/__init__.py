"""The command line: parsing and printing only. Each command imports what it uses when it runs."""

import os
import sys


def main() -> None:
    os.umask(0o077)
    if sys.argv[1:2] == ["tick"] and _is_idle(sys.argv[2:]):
        return
    from sintesis.cli.app import app

    app(prog_name="sintesis")


def _is_idle(arguments: list[str]) -> bool:
    from sintesis.errors import SintesisError
    from sintesis.idle import is_idle
    from sintesis.places import Places

    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    hermes_home = words[words.index("--hermes-home") + 1] if "--hermes-home" in words[:-1] else None
    try:
        return "--json" not in words and is_idle(Places.find(hermes_home), arguments)
    except (SintesisError, OSError):
        return False  # the full command says what is wrong
