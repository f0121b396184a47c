"""Sintesis Mingguan's plugin for Hermes. `sintesis init` copies this folder, and replaces any changes to the copy.

It runs in Hermes's own Python, so it imports nothing from Sintesis.
"""

from functools import partial
from typing import Any

from . import ask, chat


def register(ctx: Any) -> None:
    ctx.register_cli_command("sintesis", "Used by Sintesis Mingguan", ask.add_arguments, partial(ask.ask, ctx))
    ctx.register_hook("pre_gateway_dispatch", chat.note_sender)
    ctx.register_command("sintesis", chat.answer, "Decide what memory should keep", "[yes B1 | no A2 | why B1 | undo]")
