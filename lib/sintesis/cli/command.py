"""What all commands share: their options, and the one place where an error becomes a message."""

import functools
import logging
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from sintesis.api import LaneName, Sintesis, SintesisError, UsageError
from sintesis.cli.console import emit, say

QUEUED = 42
LANES = [lane.value for lane in LaneName]
_FOLDER = click.Path(file_okay=False, path_type=Path)

lane_option = click.option(
    "--lane", type=click.Choice(LANES, case_sensitive=False), help="Who judges. Default: the lane in config.toml."
)
full_option = click.option("--full", is_flag=True, default=None, help="Cut nothing; use several prompts if need be.")
reports_option = click.option("--reports-dir", type=_FOLDER, metavar="DIR", help="Where to write the report.")
folder_option = click.option(
    "--memory-dir", type=_FOLDER, metavar="DIR", help="A folder of Markdown memory to include."
)
wait_option = click.option("--wait", is_flag=True, help="Wait for the answer instead of exiting 42.")
also_option = click.option(
    "--also", multiple=True, metavar="AGENT", help="Give the new fact to this agent too, or to AGENT:PROJECT."
)
everywhere_option = click.option("--everywhere", is_flag=True, help="Give the new fact to every agent.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show the diff and change nothing.")
as_of_option = click.option(
    "--as-of", metavar="TIME", help="End the window at this ISO date or time, and call it today."
)


@dataclass(frozen=True)
class Call:
    """One use of a command."""

    sintesis: Sintesis
    as_json: bool
    flags: dict[str, Any]  # those that override a setting

    def answer(self, fields: dict[str, Any], *lines: str) -> None:
        """The result, for a script or for a person."""
        if self.as_json:
            emit(fields)
        elif lines:
            say(*lines)


def command(example: str, any_words: bool = False) -> Callable[[Callable[..., int | None]], click.Command]:
    """The function takes a Call and its own options, and returns the exit status, or None for 0.

    With `any_words`, an argument may begin with a dash, as a query may.
    """

    def decorate(function: Callable[..., int | None]) -> click.Command:
        @functools.wraps(function)
        def invoke(hermes_home: str | None, as_json: bool, **options: Any) -> None:
            if any("\udc80" <= character <= "\udcff" for argument in sys.argv[1:] for character in argument):
                raise click.UsageError("An argument is not UTF-8. Set the terminal's encoding to UTF-8.")
            flags = {name: options.pop(name, None) for name in ("lane", "reports_dir", "memory_dir")}
            call = Call(
                Sintesis(hermes_home, digest={"full": options.pop("full", None) or None}, **flags), as_json, flags
            )
            logging.basicConfig(format="%(message)s", level=logging.WARNING)
            try:
                status = function(call, **options)
            except UsageError as error:
                raise click.UsageError(error.problem) from error
            except SintesisError as error:
                say(f"Error: {error.problem}", error.remedy, to_errors=True)
                call.answer({"status": "failed", "error": error.problem, "remedy": error.remedy})
                status = 1
            click.get_current_context().exit(status or 0)

        made = click.command(epilog=f"\b\nExample: {example}", context_settings={"ignore_unknown_options": any_words})(
            invoke
        )
        made.params += [
            click.Option(["--hermes-home"], metavar="DIR", help="Hermes's home. Default: HERMES_HOME, else its own."),
            click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object."),
        ]
        return made

    return decorate


def is_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
