"""The commands that propose to forget or to make room. `ratify` applies what they propose."""

import click

from sintesis.cli import command as shared
from sintesis.cli.command import Call, command
from sintesis.cli.console import say, working
from sintesis.errors import SintesisError

_CONFIRM = (
    "This erases the topic from our archive, trash, history, reports and prompts. It can't be undone, and neither can "
    "the changes that held it. Erase?"
)
_BEYOND_A_PURGE = (
    "Out of reach: the agent's own transcripts, backups, our browser profile's cache, and any chat site's copy. "
    "If it is a password or key, change it."
)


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
    from sintesis.cli.outcomes import describe, tell
    from sintesis.state.runs import Forgetting
    from sintesis.tasks import poll
    from sintesis.tasks.forget import task as forget

    if gravestone and purge:
        raise click.UsageError("A gravestone would name the very thing that --purge erases.")
    name = " ".join(topic).strip()
    workspace = call.workspace(create=True)
    with working("Searching memory"):
        outcome = forget.start(workspace, Forgetting(name, gravestone, purge))
        outcome = poll.wait(workspace, outcome) if wait else outcome
    if not purge:
        return tell(call, outcome)
    if outcome.filed:
        fields, lines = describe(outcome, call.places)
        call.answer(fields, *lines, "Nothing is erased yet. Ratify that report, then run this command again.")
        return 0
    from sintesis.writing.purge import purge as erase

    if not (yes or _confirmed()):
        raise SintesisError("The purge was not confirmed, so nothing was erased.", "Answer y, or add --yes.")
    with working("Erasing"):
        holding = erase(workspace, name)
    lines = ["Erased from our archive, trash, history, reports and prompts."]
    if holding:
        lines.append(f"Memory still holds it, or its label, in {', '.join(holding)}; so does our copy of those lines.")
    call.answer({"status": "purged", "still_in": holding}, *lines, _BEYOND_A_PURGE)
    return 0


@command("sintesis compact --lane api")
@shared.folder_option
@shared.lane_option
@shared.full_option
@shared.wait_option
@shared.reports_option
def compact(call: Call, wait: bool) -> int:
    """Propose merges and shorter wordings that keep every fact. With no model: duplicates and demotions."""
    from sintesis.cli.outcomes import tell
    from sintesis.tasks import poll
    from sintesis.tasks.compact import task as compact

    workspace = call.workspace(create=True)
    with working("Reading memory"):
        outcome = compact.start(workspace)
        outcome = poll.wait(workspace, outcome) if wait else outcome
    return tell(call, outcome)


def _confirmed() -> bool:
    try:
        return click.confirm(_CONFIRM, err=True)
    except click.Abort:
        say("", to_errors=True)
        return False
