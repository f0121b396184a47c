"""What all commands share: their options, their workspace, and the one place where an error becomes a message."""

import functools
import logging
import sqlite3
import sys
from collections.abc import Callable
from datetime import datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from sintesis.cli.console import emit, say
from sintesis.errors import SintesisError
from sintesis.places import Places
from sintesis.records import LaneName

if TYPE_CHECKING:
    from sintesis.services import Workspace

QUEUED = 42
LANES = get_args(LaneName)
_SETTING_FLAGS = {"lane": "lane", "full": "digest.full", "reports_dir": "reports_dir", "memory_dir": "memory_dir"}
_FOLDER = click.Path(file_okay=False, path_type=Path)

lane_option = click.option("--lane", type=click.Choice(LANES, case_sensitive=False), help="Who judges. Default: local.")
full_option = click.option("--full", is_flag=True, default=None, help="Cut nothing; use several prompts if need be.")
reports_option = click.option("--reports-dir", type=_FOLDER, metavar="DIR", help="Where to write the report.")
folder_option = click.option(
    "--memory-dir", type=_FOLDER, metavar="DIR", help="A folder of Markdown memory to include."
)
wait_option = click.option("--wait", is_flag=True, help="Wait for the answer instead of exiting 42.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show the diff and change nothing.")
as_of_option = click.option(
    "--as-of", metavar="TIME", help="End the window at this ISO date or time, and call it today."
)


class Call:
    """One use of a command."""

    def __init__(self, hermes_home: str | None, as_json: bool, flags: dict[str, Any]) -> None:
        self.as_json = as_json
        self.flags = flags
        self._hermes_home = hermes_home

    @functools.cached_property
    def places(self) -> Places:
        return Places.find(self._hermes_home)

    def workspace(self, create: bool = False, needs_hermes: bool = True) -> "Workspace":
        """A mistyped home is an error, and is never created. Whoever keeps only a memory folder needs none."""
        from sintesis.services import Workspace
        from sintesis.settings.load import load_settings

        settings = load_settings(self.places.config, self.flags)
        if needs_hermes and not (settings.memory_dir or self.places.state.exists()):
            self.places.require_hermes()
        return click.get_current_context().with_resource(Workspace(self.places, settings, create))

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
            flags = {key: options.pop(flag, None) or None for flag, key in _SETTING_FLAGS.items()}
            call = Call(hermes_home, as_json, flags)
            logging.basicConfig(format="%(message)s", level=logging.WARNING)
            try:
                status = function(call, **options)
            except BrokenPipeError:
                raise  # click ends quietly when the reader of a pipe has left
            except (SintesisError, OSError, sqlite3.Error) as error:
                status = _fail(call, _explained(call, error))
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


def _explained(call: Call, error: SintesisError | OSError | sqlite3.Error) -> SintesisError:
    if isinstance(error, SintesisError):
        return error
    if isinstance(error, OSError):
        problem = f"Can't use {error.filename or 'a file'}: {error.strerror or error}."
        return SintesisError(problem, "Check the path, its permissions and the free disk space.")
    from sintesis.state.database import database_fault

    return database_fault(call.places.state, error)


def _fail(call: Call, error: SintesisError) -> int:
    say(f"Error: {error.problem}", error.remedy, to_errors=True)
    if call.as_json:
        emit({"status": "failed", "error": error.problem, "remedy": error.remedy})
    return 1


def is_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def moment(text: str | None, zone: tzinfo) -> float | None:
    """A time with no zone is in Hermes's. A bare date is its first instant."""
    if text is None:
        return None
    try:
        given = datetime.fromisoformat(text.strip())
        if not 1971 <= given.year <= 9000:
            raise ValueError(given)
    except ValueError:
        hint = f"{text!r} is not an ISO date or time, such as 2026-12-21 or 2026-12-21T07:00."
        raise click.BadParameter(hint, param_hint="--as-of") from None
    return (given if given.tzinfo else given.replace(tzinfo=zone)).timestamp()
