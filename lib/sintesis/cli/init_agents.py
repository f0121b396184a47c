"""`init`'s question about each agent that it has found, and the options that answer it for a script."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from sintesis.cli.console import say

if TYPE_CHECKING:
    from sintesis.api import Found, Installed, Sintesis

agent_option = click.option(
    "--agent", "agents", multiple=True, metavar="NAME[=DIR]", help="List claude-code or openclaw. Repeat it for both."
)
no_agents_option = click.option("--no-agents", is_flag=True, help="List no further agent, and don't ask.")


def named(options: tuple[str, ...]) -> dict[str, str | Path | None]:
    return {name.strip().lower(): home or None for name, _, home in (option.partition("=") for option in options)}


def ask(sintesis: Sintesis, lane: str | None) -> dict[str, str | Path | None]:
    """`lane` is the one that is chosen already, if any."""
    agreed: dict[str, str | Path | None] = {}
    for found in sintesis.unlisted_agents():
        say(f"Found {found.name.brand} in {found.home}. Nothing there has been read.", bold=True)
        say(f"  Would read:  {found.reads}", f"  Could write: {found.writes}, once you accept a change")
        say(f"  {_who_gets_it(lane)}")
        # Enter agrees only where there would be nothing to look after without it.
        is_needed = not (agreed or sintesis.agent_homes())
        if click.confirm(f"Look after {found.name.brand}'s memory?", is_needed):
            agreed[found.name] = found.home
    return agreed


def account(done: Installed, lane: str, left_out: list[Found]) -> list[str]:
    lines = [f"{name.brand}: {home}" for name, home in done.agents.items()]
    if done.added:
        names = " and ".join(name.brand for name in done.added)
        lines += [f"Listed {names}, whose messages and memory are read from now on.", _who_gets_it(lane)]
    return lines + [found.hint for found in left_out]


def _who_gets_it(lane: str | None) -> str:
    if lane == "local":
        return "On the local lane, none of that text leaves this machine."
    model = f"The {lane} lane's model" if lane else "The model that you choose next"
    return f"{model} will get those messages and that memory, with secrets redacted."
