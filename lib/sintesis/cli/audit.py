"""The command `audit`."""

from typing import Any

import click

from sintesis.cli import command as shared
from sintesis.cli.command import Call, command
from sintesis.cli.console import say, working
from sintesis.cli.outcomes import tell


@command("sintesis audit --lane browser --wait")
@shared.lane_option
@shared.as_of_option
@click.option("--since", metavar="DATE", help="Read every message from this ISO date on, and none before.")
@click.option("--full", "reads_all", is_flag=True, help="Read every message, however many prompts that takes.")
@click.option("--again", is_flag=True, help="Start anew, in place of an unfinished audit.")
@click.option("--dry-run", is_flag=True, help="Say how many prompts it would take, and send nothing.")
@shared.wait_option
@shared.reports_option
@shared.folder_option
def audit(call: Call, reads_all: bool, **options: Any) -> int:
    """Check every entry against all that you have said, and propose corrections. Resumes an unfinished audit."""
    with working("Auditing memory"):
        outcome = call.sintesis.audit(full=reads_all, progress=lambda line: say(line, to_errors=True), **options)
    return tell(call, outcome)
