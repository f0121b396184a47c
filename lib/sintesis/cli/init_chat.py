"""The part of `init` that lets a person decide from their chat."""

from collections.abc import Sequence

import click

from sintesis.api import Sintesis, SintesisError
from sintesis.cli.console import say

_MOST_LISTED = 9
owner_option = click.option(
    "--chat-owner", "owners", multiple=True, metavar="PLATFORM:ID", help="Let this person use /sintesis in Hermes."
)


def choose_owners(sintesis: Sintesis, given: Sequence[str], asks: bool, makes_job: bool) -> list[str]:
    """It writes nothing, and fails now if the step itself would. Nobody is ever made an owner by default."""
    if given:
        sintesis.init_chat(given, dry_run=True)
    if given or not asks or not (people := sintesis.possible_owners()[:_MOST_LISTED]):
        return list(given)
    say("You can decide each report from your chat, with /sintesis. Which of these are you?", bold=True)
    for number, person in enumerate(people, 1):
        say(f"  {number}  {person.id}{f' ({person.name})' if person.name else ''}, conversations: {person.sessions:,}")

    def chosen(typed: str) -> list[str]:
        words = [] if typed.strip().lower() == "none" else typed.replace(",", " ").split()
        listed = {str(number): person.id for number, person in enumerate(people, 1)}
        if not all(word in listed or all(word.partition(":")) for word in words):
            raise click.BadParameter(f"Give numbers from 1 to {len(people)}, an id such as telegram:1234, or none.")
        return [listed.get(word, word) for word in words]

    if not (owners := list(click.prompt("Your numbers, or PLATFORM:ID", "none", value_proc=chosen))):
        return []
    try:
        changes = sintesis.init_chat(owners, dry_run=True)
    except SintesisError as error:
        say(error.problem, error.remedy, colour="yellow")
        return []
    changes += [f"Send each summary, with your words, to Hermes's home chat on {platform_of(owners)}."] * makes_job
    say("That will:", *(f"  - {change}" for change in changes))
    return owners if click.confirm("Go ahead?", True) else []


def platform_of(owners: Sequence[str]) -> str | None:
    """Where a new job sends the summary."""
    return owners[0].partition(":")[0].strip().lower() if owners else None


def set_up(sintesis: Sintesis, owners: Sequence[str], is_agreed: bool) -> list[str]:
    """What to tell. With no new owner it only mends or updates the plugin, and a failure at that stops nothing else."""
    try:
        changes = sintesis.init_chat(owners)
    except SintesisError as error:
        if owners:
            raise
        return [f"/sintesis was not brought up to date: {error.problem} {error.remedy}"]
    if not changes:
        return []
    told = ["Done for /sintesis:", *(f"  - {change}" for change in changes)]
    lines = ["Set up /sintesis."] if owners and is_agreed else told
    lines.append("Hermes loads it when its gateway next starts: hermes gateway restart")
    return lines + [f"{check.detail}. {check.remedy}" for check in sintesis.check_chat() if owners and check.remedy]
