"""The part of `init` that lets a person decide from their chat."""

from collections.abc import Sequence

import click

from sintesis.api import Sintesis, SintesisError
from sintesis.cli.console import say

_MOST_LISTED = 9
owner_option = click.option(
    "--chat-owner", "owners", multiple=True, metavar="PLATFORM:ID", help="Let this person use /sintesis in Hermes."
)


def choose_owners(sintesis: Sintesis, given: Sequence[str], asks: bool) -> list[str]:
    """It writes nothing, and fails now if the step itself would. Nobody is ever made an owner by default."""
    if given:
        sintesis.init_chat(given, dry_run=True)
    if given or not asks or not (people := sintesis.possible_owners()[:_MOST_LISTED]):
        return list(given)
    say("You can decide each report from your chat, with /sintesis. Which of these are you?", bold=True)
    for number, person in enumerate(people, 1):
        say(f"  {number}  {person.id}{f' ({person.name})' if person.name else ''}, conversations: {person.sessions:,}")

    def chosen(typed: str) -> list[str]:
        numbers = [] if typed.strip().lower() == "none" else typed.replace(",", " ").split()
        if not all(number.isdecimal() and 1 <= int(number) <= len(people) for number in numbers):
            raise click.BadParameter(f"Give numbers from 1 to {len(people)}, or none.")
        return [people[int(number) - 1].id for number in numbers]

    if not (owners := list(click.prompt("Your numbers", "none", value_proc=chosen))):
        return []
    try:
        say("That will:", *(f"  - {change}" for change in sintesis.init_chat(owners, dry_run=True)))
    except SintesisError as error:
        say(error.problem, error.remedy, colour="yellow")
        return []
    return owners if click.confirm("Go ahead?", True) else []


def set_up(sintesis: Sintesis, owners: Sequence[str]) -> list[str]:
    """What to tell. With no new owner it only mends or updates the plugin, and a failure at that stops nothing else."""
    try:
        changes = sintesis.init_chat(owners)
    except SintesisError as error:
        if owners:
            raise
        return [f"/sintesis was not brought up to date: {error.problem} {error.remedy}"]
    if not changes:
        return []
    lines = ["Done for /sintesis:", *(f"  - {change}" for change in changes)]
    lines.append("Hermes loads it when its gateway next starts: hermes gateway restart")
    return lines + [f"{check.detail}. {check.remedy}" for check in sintesis.check_chat() if owners and check.remedy]
