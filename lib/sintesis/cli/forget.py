"""The commands that propose to forget or to make room. `ratify` applies what they propose."""

import click

from sintesis.cli import command as shared
from sintesis.cli.command import Call, command
from sintesis.cli.console import say, working
from sintesis.cli.outcomes import tell


@command('sintesis forget "beehive sensor" --memory-dir ~/notes/memory')
@click.argument("topic", nargs=-1, required=True)
@shared.folder_option
@click.option("--gravestone", is_flag=True, help="Also propose one line that says the topic was abandoned.")
@click.option("--purge", is_flag=True, help="For a secret: once it is out of memory, erase our own copies for good.")
@click.option("--yes", is_flag=True, help="Confirm a purge without being asked.")
@shared.lane_option
@shared.full_option
@shared.wait_option
@shared.reports_option
def forget(call: Call, topic: tuple[str, ...], gravestone: bool, purge: bool, yes: bool, wait: bool) -> int:
    """Propose what to remove for an abandoned topic, in every store."""
    if gravestone and purge:
        raise click.UsageError("A gravestone would name the very thing that --purge erases.")
    if purge:
        outcome = call.sintesis.purge(" ".join(topic), lambda question: _confirmed(question, yes, call.as_json))
        return tell(call, outcome) or int(outcome.status == "failed")
    with working("Searching memory"):
        outcome = call.sintesis.forget(" ".join(topic), gravestone, wait=wait)
    return tell(call, outcome)


@command("sintesis compact --lane api")
@shared.folder_option
@shared.lane_option
@shared.full_option
@shared.wait_option
@shared.reports_option
def compact(call: Call, wait: bool) -> int:
    """Propose merges and shorter wordings that keep every fact. With no model: duplicates and demotions."""
    with working("Reading memory"):
        outcome = call.sintesis.compact(wait=wait)
    return tell(call, outcome)


def _confirmed(question: str, yes: bool, as_json: bool) -> bool:
    *listing, last = question.split("\n")
    say(*listing, to_errors=as_json)
    try:
        return yes or click.confirm(last, err=True)
    except click.Abort:
        say("", to_errors=True)
        return False
