"""Sintesis Mingguan's plugin for Hermes. `sintesis init` copies this folder, and replaces any changes to the copy.

It runs in Hermes's own Python, so it imports nothing from Sintesis.
"""

from functools import partial
from typing import Any

from . import ask


def register(ctx: Any) -> None:
    ctx.register_cli_command("sintesis", "Used by Sintesis Mingguan", ask.add_arguments, partial(ask.ask, ctx))
