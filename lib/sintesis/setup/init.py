"""`init`: a commented config.toml, and on request our plugin, the skill and the schedule."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path

from sintesis.agents.hermes import cron as hermes_cron
from sintesis.agents.hermes.config import main_model
from sintesis.agents.hermes.installing import plan_plugin
from sintesis.errors import SintesisError, UsageError
from sintesis.lanes.program.locate import locate
from sintesis.places import Places
from sintesis.records import AgentName, LaneName
from sintesis.settings.load import load_settings
from sintesis.setup import agents, config_file, crontab
from sintesis.setup.offers import Offer, find_offers
from sintesis.textfile import write_atomically

_OWN_MODELS = {"hermes": AgentName.HERMES, "claude": AgentName.CLAUDE_CODE}  # by the offer's name


@dataclass(frozen=True)
class Survey:
    """What `init` has found, for a person to choose from."""

    offers: list[Offer]
    tokens: int | None  # in a week's prompt, if there was a week to go by
    notes: list[str]

    @property
    def recommended(self) -> Offer:
        return next(offer for offer in self.offers if offer.is_large)


@dataclass(frozen=True)
class Wishes:
    settings: dict[str, object]  # by dotted name
    change_config: bool = False  # else one that exists is the user's, and stays as it is
    skill: bool = False
    script: bool = False
    plugin: bool = False
    scheduler: str | None = None
    agents: Mapping[str, str | Path | None] = field(default_factory=dict)  # to list, each with any home
    language: str | None = None  # written even to a config.toml that exists
    deliver: str | None = None  # the platform to which a new job of Hermes's sends the summary


@dataclass(frozen=True)
class Installed:
    is_config_new: bool
    files: list[Path]
    schedule: str  # a line for crontab, or with the script installed a command for Hermes's cron
    is_schedule_new: bool = False
    plugin: list[str] = field(default_factory=list)  # what was changed for it
    agents: dict[AgentName, Path] = field(default_factory=dict)  # all that are now looked after
    added: list[AgentName] = field(default_factory=list)  # those that were not listed before


def survey(
    places: Places, wanted: Mapping[str, str | Path | None], weekly_tokens: Callable[[dict[str, object]], int | None]
) -> Survey:
    """`weekly_tokens` takes the tables of the agents that are about to be listed."""
    settings = load_settings(places.config)
    homes = agents.homes_of(wanted, settings)
    used = agents.in_use(places, settings) | homes
    offers, tokens, notes = find_offers(places.home), None, []
    try:
        if AgentName.HERMES in used:
            offers.insert(0, _hermes_offer(places))
    except SintesisError as error:
        notes.append(f"Hermes's own model is not on offer. {error.problem} {error.remedy}".strip())
    try:
        tokens = weekly_tokens({name: {"home": home} for name, home in homes.items()})
    except SintesisError as error:
        notes.append(error.problem)
    for number, offer in enumerate(offers):
        if (own := _OWN_MODELS.get(offer.name)) in used:
            offers[number] = replace(offer, newly_sent=[name.brand for name in used if name is not own])
    return Survey(offers, tokens, notes)


def _hermes_offer(places: Places) -> Offer:
    if not _hermes_command(places):
        raise SintesisError("The `hermes` command is not on PATH.", "")
    model = main_model(places.hermes)
    recipient = f"{model.host or model.provider}, where your chats with Hermes go"
    name = f"{model.name}, the model that your Hermes uses"
    return Offer("hermes", LaneName.HERMES, name, recipient, "on the same plan or bill", is_large=True)


def schedulers(places: Places) -> list[str]:
    found = {"crontab": shutil.which("crontab"), "hermes": _has_hermes(places) and _hermes_command(places)}
    return [name for name, path in found.items() if path]


def scheduled_in(places: Places) -> str | None:
    if _has_hermes(places) and hermes_cron.has_job(places.hermes):
        return "hermes"
    return "crontab" if crontab.is_installed(_crontab_line(places)) else None


def plugin_changes(places: Places) -> list[str]:
    return plan_plugin(places.hermes).changes()


def init(places: Places, wishes: Wishes) -> Installed:
    settings = load_settings(places.config)
    homes = agents.homes_of(wishes.agents, settings)
    agents.require_one(places, settings, homes)
    if not _has_hermes(places):
        _refuse_hermess(places, wishes)
    if wishes.scheduler not in (None, "crontab", "hermes"):
        raise UsageError("The schedule goes in `crontab` or `hermes`.")
    if wishes.scheduler and wishes.scheduler not in schedulers(places) and wishes.scheduler != scheduled_in(places):
        raise SintesisError(
            f"There is no `{wishes.scheduler}` command on PATH, so nothing was set up.",
            "Put it there, or leave --schedule out to be shown how to schedule the run.",
        )
    plan = plan_plugin(places.hermes) if wishes.plugin else None
    changes, is_new = plan.changes() if plan else [], not places.config.exists()
    chosen = _with_paths(places, wishes.settings) if is_new or wishes.change_config else {}
    listed = {name: table.home for name, table in settings.agents.items()}
    chosen |= {f"agents.{name}.home": str(home) for name, home in homes.items() if home != listed.get(name)}
    if wishes.language:
        chosen["language"] = load_settings(None, {"language": wishes.language}).language
    if chosen:
        places.make_home()
        (config_file.write_new if is_new else config_file.change)(places.config, chosen)
    if plan:
        plan.apply()
    script = wishes.script or wishes.scheduler == "hermes"
    installed = [do(places) for do, wanted in ((install_skill, wishes.skill), (install_script, script)) if wanted]
    line = _crontab_line(places)
    used, added = agents.in_use(places, settings) | homes, [name for name in homes if name not in listed]
    done = Installed(is_new, installed, line, False, changes, used, added)
    if wishes.scheduler == "crontab":
        return replace(done, is_schedule_new=crontab.install(line, places.hermes, places.home))
    hermes, deliver = _hermes_command(places) or "hermes", wishes.deliver or "local"
    is_created = bool(wishes.scheduler) and hermes_cron.create_job(places.hermes, hermes, deliver)
    schedule = hermes_cron.create_command(places.hermes, deliver) if script else line
    return replace(done, schedule=schedule, is_schedule_new=is_created)


def _has_hermes(places: Places) -> bool:
    return places.hermes.is_dir() and load_settings(places.config).hermes.enabled


def _refuse_hermess(places: Places, wishes: Wishes) -> None:
    options = {
        "--lane hermes": wishes.settings["lane"] == LaneName.HERMES,
        "--plugin": wishes.plugin,
        "--skill": wishes.skill,
        "--cron": wishes.script,
        "--schedule hermes": wishes.scheduler == "hermes",
    }
    if option := next((option for option, is_given in options.items() if is_given), None):
        raise SintesisError(
            f"{option} needs Hermes, and none is in use at {places.hermes}. Nothing was set up.",
            "Leave it out, or name Hermes's home with --hermes-home.",
        )


def _with_paths(places: Places, settings: Mapping[str, object]) -> dict[str, object]:
    """The lane's program by its full path, since cron has a PATH of its own."""
    if settings["lane"] == LaneName.HERMES and (found := _hermes_command(places)):
        return {**settings, "hermes.program": found}
    if isinstance(argv := settings.get("command.argv"), list) and argv:
        return {**settings, "command.argv": [locate(argv[0], Path.cwd()) or argv[0], *argv[1:]]}
    return {**settings}


def _crontab_line(places: Places) -> str:
    return crontab.line(_variables(places), arguments_for(places, "tick"))


def _hermes_command(places: Places) -> str | None:
    return locate(load_settings(places.config).hermes.program, places.home)


def install_skill(places: Places) -> Path:
    text = files("sintesis.agents.hermes").joinpath("SKILL.md").read_text(encoding="utf-8")
    path = places.hermes / "skills" / "sintesis-recall" / "SKILL.md"
    return _install(path, text.replace("sintesis recall", command(places, "recall")), 0o600)


def install_script(places: Places) -> Path:
    """Hermes gives a script no arguments and strips its environment, so everything in it is absolute."""
    text = f"#!/usr/bin/env bash\n# Written by `sintesis init` for a Hermes cron job.\n{command(places, 'tick')}\n"
    return _install(places.hermes / "scripts" / hermes_cron.SCRIPT, text, 0o700)


def command(places: Places, name: str) -> str:
    """A shell command that needs neither PATH nor any variable."""
    settings = [f"{variable}={shlex.quote(value)}" for variable, value in _variables(places).items()]
    return " ".join([*settings, shlex.join(arguments_for(places, name))])


def _variables(places: Places) -> dict[str, str]:
    """What a scheduler's bare environment needs in order to find what this shell finds."""
    is_apart = os.environ.get("SINTESIS_HOME") or places.home != places.hermes / "sintesis" or not _has_hermes(places)
    variables = {"SINTESIS_HOME": str(places.home)} if is_apart else {}
    return variables | agents.variables(load_settings(places.config))


def arguments_for(places: Places, name: str) -> list[str]:
    return [*_absolute_program(), name, *(["--hermes-home", str(places.hermes)] if _has_hermes(places) else [])]


def program() -> str:
    """What the user types to start us."""
    return "sintesis" if shutil.which("sintesis") else shlex.join(_absolute_program())


def _absolute_program() -> list[str]:
    script = Path(sys.executable).with_name("sintesis")
    return [str(script)] if script.exists() else [sys.executable, "-m", "sintesis"]


def _install(path: Path, text: str, mode: int) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, text, mode)
    return path
