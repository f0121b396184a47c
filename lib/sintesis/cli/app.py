"""The group of all commands."""

import click

from sintesis import __version__
from sintesis.cli import audit, chat, forget, init, overview, own, probe, ratify, run, setup


@click.group(context_settings={"max_content_width": 110})
@click.version_option(__version__, message="sintesis %(version)s")
def app() -> None:
    """Keep a personal agent's memory true. It proposes; you decide.

    Start with `sintesis demo`. Exit status: 0 done, 42 queued, 1 failed, 2 wrong usage.
    """


for module in (run, audit, ratify, chat, own, forget, overview, probe, init, setup):
    for member in vars(module).values():
        if isinstance(member, click.Command):
            app.add_command(member)
