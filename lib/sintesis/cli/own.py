"""The commands `add`, `edit` and `pin`."""

import click

from sintesis.cli import command as shared
from sintesis.cli.changes import tell_change
from sintesis.cli.command import Call, command
from sintesis.cli.review import typed

_within_option = click.option(
    "--in", "within", default="", metavar="AGENT", help="Only in this agent's memory, or in AGENT:PROJECT."
)


@command('sintesis add "On leave until 2027-01-03." --target user')
@click.argument("text", nargs=-1, required=True)
@click.option(
    "--target",
    default="memory",
    show_default=True,
    help="user, memory, facts, a file of the folder, or AGENT[:PROJECT].",
)
@shared.also_option
@shared.everywhere_option
@shared.dry_run_option
@shared.folder_option
def add(call: Call, text: tuple[str, ...], target: str, also: tuple[str, ...], everywhere: bool, dry_run: bool) -> None:
    """Write an entry of your own. `undo` takes it back."""
    tell_change(call, call.sintesis.add(" ".join(text), target, dry_run, also, everywhere))


@command('sintesis edit "at 09:15" --to "at 10:30"')
@click.argument("words", nargs=-1, required=True)
@click.option("--to", metavar="NEW", help="Put this in the place of those words. Empty cuts them.")
@click.option("--text", help="Put this in the place of the whole entry. Empty removes it.")
@_within_option
@shared.dry_run_option
@shared.folder_option
def edit(call: Call, words: tuple[str, ...], to: str | None, text: str | None, within: str, dry_run: bool) -> None:
    """Change the one entry that holds these words. With neither option, you edit it at the terminal."""
    if to is None and text is None and shared.is_terminal() and not call.as_json:
        start = call.sintesis.entry(" ".join(words), within)
        text = typed(start).strip() or start
    tell_change(call, call.sintesis.edit(" ".join(words), text, to, dry_run, within))


@command("sintesis pin penicillin")
@click.argument("words", nargs=-1, required=True)
@click.option("--off", is_flag=True, help="Take the pin away.")
@_within_option
@shared.dry_run_option
@shared.folder_option
def pin(call: Call, words: tuple[str, ...], off: bool, within: str, dry_run: bool) -> None:
    """Keep the one entry that holds these words from being offered as rot, as unsupported or for demotion."""
    tell_change(call, call.sintesis.pin(" ".join(words), off, dry_run, within))
