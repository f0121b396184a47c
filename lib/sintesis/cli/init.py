"""`init`: its questions, and its account of what it did. Nothing is written until the last one is answered."""

from __future__ import annotations

import shlex
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sintesis.api import Sintesis, SintesisError
from sintesis.cli import command as shared
from sintesis.cli import init_agents, init_chat, init_language
from sintesis.cli.command import Call, command
from sintesis.cli.console import say, working

if TYPE_CHECKING:
    from sintesis.api import Installed, Offer, Survey

_AUDIT_WEEKS = 8
_SCHEDULERS = {
    "crontab": "adds one line to your crontab; cron mails you the summary, if this machine has mail",
    "hermes": "creates a job in Hermes's cron, which runs while its gateway does",
    "none": "only shows how",
}
_FIRST_STEPS = {
    "browser": "sintesis login, then sintesis doctor --live",
    "api": "set the model under [api], then sintesis doctor",
    "command": "set argv under [command], then sintesis doctor",
}


@command("sintesis init --agent claude-code --schedule crontab")
@shared.lane_option
@init_agents.agent_option
@init_agents.no_agents_option
@click.option("--plugin/--no-plugin", default=None, help="Install our Hermes plugin. --lane hermes implies it.")
@click.option("--skill/--no-skill", default=None, help="Install the skill that lets the agent call `recall`.")
@click.option("--cron/--no-cron", default=None, help="Install the script for a Hermes cron job.")
@click.option("--schedule", type=click.Choice(list(_SCHEDULERS)), help="Install the schedule there.")
@click.option("--audit-every", type=click.IntRange(0, 520), metavar="WEEKS", help="Have `tick` repeat the audit.")
@init_chat.owner_option
@init_language.language_option
def init(
    call: Call,
    agents: tuple[str, ...],
    no_agents: bool,
    owners: tuple[str, ...],
    language: str | None,
    plugin: bool | None,
    skill: bool | None,
    cron: bool | None,
    schedule: str | None,
    audit_every: int | None,
) -> None:
    """Find your agents and the models at hand, write a commented config.toml, and schedule the week's run."""
    sintesis, lane, asks = call.sintesis, call.flags["lane"], shared.is_terminal() and not call.as_json
    places, settings, is_chosen = sintesis.places, dict[str, object](), False
    if agents and no_agents:
        raise click.UsageError("Give --agent or --no-agents, not both.")
    if places.names_hermes and not places.config.exists():
        places.require_hermes()  # before any question
    is_new, present, wanted = not places.config.exists(), lane, init_agents.named(agents)
    if is_asked := asks and not (agents or no_agents):
        wanted = init_agents.ask(sintesis, lane if is_new else sintesis.lane())
    asks = asks and bool(wanted or sintesis.agent_homes())  # with no agent there is only an error to come
    has_hermes = "hermes" in sintesis.agent_homes()
    keeps_plugin_out = plugin is False or not has_hermes
    spoken = init_language.choose(sintesis, language, asks, wanted)
    if asks and not lane:
        present = sintesis.lane()
        if is_new or click.confirm(f"Your config.toml has the {present} lane. Choose another?"):
            offer, plugin = _choose(sintesis, plugin, wanted)
            lane, settings, is_chosen = offer.lane.value, offer.settings | _details(offer, has_hermes), True
    if plugin is None:
        plugin = (lane or present) == "hermes" and (not asks or _agrees_to_plugin(sintesis))
    if asks and has_hermes and skill is None:
        skill = click.confirm("Let Hermes look up what has left its memory (install a skill)?")
    if asks and audit_every is None and is_new:
        agrees = click.confirm(f"Check all of memory against your whole history every {_AUDIT_WEEKS} weeks (an audit)?")
        audit_every = _AUDIT_WEEKS if agrees else 0
    if asks and schedule is None and cron is None:
        schedule = sintesis.scheduled_in() or _choose_scheduler(sintesis.schedulers())
    makes_job = schedule == "hermes" and sintesis.scheduled_in() != "hermes"
    chat_owners = init_chat.choose_owners(sintesis, owners, asks and has_hermes, makes_job)
    scheduler = None if schedule == "none" else schedule
    platform = init_chat.platform_of(chat_owners)
    done = sintesis.init(
        lane or "local",
        bool(skill),
        bool(cron),
        audit_every or 0,
        settings,
        is_chosen,
        plugin,
        scheduler,
        wanted,
        spoken.code,
        platform,
    )
    left_out = sintesis.unlisted_agents()
    lines = init_agents.account(done, Sintesis(places.hermes, places.home).lane(), [] if is_asked else left_out)
    if done.is_config_new or is_chosen:
        lines.append(f"{'Wrote' if is_new else 'Changed'} {places.config}, with the {lane or 'local'} lane.")
    else:
        kept = (
            f"Kept the rest of {places.config} as it is."
            if wanted or spoken.code
            else f"Kept {places.config} as it is."
        )
        lines.append(kept + (f' Set lane = "{lane}" there yourself.' if lane else ""))
    if audit_every and not (is_new or is_chosen):
        lines.append(f"Set every_weeks = {audit_every} under [audit] there yourself.")
    lines += spoken.lines
    if done.plugin:
        lines += ["Installed the plugin."] if asks else ["Done for the plugin:", *_indented(done.plugin)]
    lines += [f"Installed {path}" for path in done.files]
    for_chat = (
        init_chat.set_up(sintesis, chat_owners, asks and not owners) if chat_owners or not keeps_plugin_out else []
    )
    lines += for_chat if chat_owners or not done.plugin else for_chat[-1:]  # the plugin's copying is told already
    first = "sintesis doctor" if settings else _FIRST_STEPS.get(lane, "sintesis doctor")
    running = scheduler or (None if cron else sintesis.scheduled_in())
    how = "in your chat, with /sintesis" if platform and running == "hermes" else "with sintesis ratify"
    then = f". Reports then come by themselves: decide each {how}" if running else ", then sintesis run"
    lines += [*_schedule_lines(done, running, bool(cron), has_hermes, platform), f"Next: {first}{then}"]
    lines.append("To check what memory holds already against all that you have said: sintesis audit")
    fields: dict[str, object] = {"hermes_home": places.hermes if has_hermes else None, "config": places.config}
    fields["schedule"] = done.schedule
    fields |= {"agents": done.agents, "unlisted": {found.name: found.home for found in left_out}}
    fields |= {"proposed_language": spoken.proposed}
    call.answer(fields | {"scheduled": scheduler, "plugin": done.plugin}, *lines)


def _choose(sintesis: Sintesis, plugin: bool | None, agents: dict[str, str | Path | None]) -> tuple[Offer, bool | None]:
    """The offer, and whether to install the plugin. Whoever declines the plugin chooses again."""
    with working("Looking at this machine and your last weeks"):
        survey = sintesis.survey(agents)
    _show(survey)
    offers, default = {offer.name: offer for offer in survey.offers}, survey.recommended.name
    while True:
        offer = offers[click.prompt("Lane", default, type=click.Choice(list(offers), case_sensitive=False))]
        if offer.lane != "hermes" or plugin is not None:
            return offer, plugin
        if _agrees_to_plugin(sintesis):
            return offer, True
        say("The hermes lane needs the plugin, so choose another.")
        default = "local"


def _show(survey: Survey) -> None:
    say("Who should judge your week? Each week it gets a digest of your messages, and your memory.", bold=True)
    tokens = f"About {survey.tokens:,} tokens a week" if survey.tokens else "Up to about 25,000 tokens a week"
    for offer in survey.offers:
        is_best = offer is survey.recommended
        say(f"  {offer.name:<9}{offer.model}{' (recommended)' if is_best else ''}", bold=is_best)
        say(f"{'':11}Text goes to {offer.recipient}.")
        if offer.newly_sent:
            say(f"{'':11}What you told {' and '.join(offer.newly_sent)} would go there too.")
        say(f"{'':11}{tokens}, {offer.cost}." if offer.cost else f"{'':11}No tokens, and no bill.")
    basis = "Tokens are reckoned from your last four weeks." if survey.tokens else "No recent week was there to go by."
    say(basis, *survey.notes)


def _details(offer: Offer, has_hermes: bool) -> dict[str, object]:
    """What a lane needs that could not be found."""
    if offer.name == "api":
        place = "put SINTESIS_API_KEY in Hermes's .env" if has_hermes else "set `key` under [api] in config.toml"
        say(f"If the server needs a key, {place}, where cron finds it too.")
        address = click.prompt("The server's address", "http://127.0.0.1:11434/v1")
        return {"api.base_url": address, "api.model": click.prompt("The model's name")}
    if offer.name == "command":
        return {"command.argv": click.prompt("The program and its arguments", value_proc=_words)}
    return {}


def _words(line: str) -> list[str]:
    try:
        name, *arguments = shlex.split(line)
    except ValueError:
        raise click.BadParameter("Name a program, and close every quote.") from None
    return [name, *arguments]


def _agrees_to_plugin(sintesis: Sintesis) -> bool:
    try:
        changes = sintesis.plugin_changes()
    except SintesisError as error:
        say(error.problem, error.remedy, colour="yellow")
        return False
    if changes:
        say("The hermes lane asks through a small plugin of ours. Installing it will:", *_indented(changes))
    return not changes or click.confirm("Install the plugin?", True)


def _choose_scheduler(found: list[str]) -> str:
    if not found:
        return "none"
    say("A schedule starts the first run within ten minutes, and then one each week.", bold=True)
    names = [*found, "none"]
    say(*(f"  {name:<9}{_SCHEDULERS[name]}" for name in names))
    return str(click.prompt("Schedule", found[0], type=click.Choice(names, case_sensitive=False)))


def _schedule_lines(
    done: Installed, scheduler: str | None, cron: bool, has_hermes: bool, platform: str | None
) -> list[str]:
    if scheduler and not done.is_schedule_new:
        return [f"It is already scheduled in {'your crontab' if scheduler == 'crontab' else 'Hermes'}."]
    if scheduler == "hermes" and platform:
        return [f"Created the job `sintesis`, which sends its summary to Hermes's home chat on {platform}."]
    if scheduler == "hermes":
        return ["Created the job `sintesis`. For its summary in a chat: hermes cron edit sintesis --deliver telegram"]
    if scheduler:
        heading = "Added to your crontab:"
    elif cron:
        heading = "To schedule it (--deliver telegram, say, sends you the summary):"
    elif has_hermes:
        heading = "To schedule it, add this line with `crontab -e` (or use Hermes's cron: init --cron):"
    else:
        heading = "To schedule it, add this line with `crontab -e`:"
    return [heading, f"  {done.schedule}"]


def _indented(lines: list[str]) -> list[str]:
    wrapper = textwrap.TextWrapper(80, "  - ", "    ", break_long_words=False, break_on_hyphens=False)
    return [wrapper.fill(line) for line in lines]
