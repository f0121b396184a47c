"""The agents that `init` can list. It finds them by their folders alone: it reads nothing there, and starts nothing."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sintesis.agents.listed import agent_type, open_agent
from sintesis.errors import SintesisError, UsageError
from sintesis.places import Places
from sintesis.records import AgentName
from sintesis.settings.agents import LISTABLE, AgentSettings, unknown_agent
from sintesis.settings.schema import Settings
from sintesis.userpath import user_path

_PATHS = ("_DIR", "_HOME", "_PATH")  # how the name of a variable that holds a path ends


@dataclass(frozen=True)
class Found:
    """An agent that is on this machine, and that config.toml doesn't list."""

    name: AgentName
    home: Path
    reads: str
    writes: str

    @property
    def hint(self) -> str:
        command = f"sintesis init --agent {self.name}"
        return f"Found {self.name.brand} in {self.home}, and left it unread. To list it: {command}"


def in_use(places: Places, settings: Settings) -> dict[AgentName, Path]:
    """Each agent that is looked after, with its home."""
    hermes = {AgentName.HERMES: places.hermes} if settings.hermes.enabled and places.hermes.is_dir() else {}
    return hermes | {name: open_agent(name, table).home for name, table in settings.agents.items()}


def require_one(places: Places, settings: Settings, wanted: Mapping[AgentName, Path]) -> None:
    if places.names_hermes and (settings.hermes.enabled or places.home.is_relative_to(places.hermes)):
        places.require_hermes()
    if wanted or in_use(places, settings):
        return
    hermes = f"Hermes's home is not at {places.hermes}" if settings.hermes.enabled else "Hermes is turned off"
    raise SintesisError(
        f"There is no agent to look after, so nothing was set up: {hermes}, and no other agent is listed.",
        "\n".join(found.hint for found in unlisted(settings))
        or "Name Hermes's home with --hermes-home, or another's with "
        + " or ".join(f"--agent {name}=DIR" for name in LISTABLE)
        + ".",
    )


def unlisted(settings: Settings) -> list[Found]:
    homes = {name: _usual_home(name) for name in LISTABLE if name not in settings.agents}
    found = {name: home for name, home in homes.items() if home.is_dir()}
    return [Found(name, home, agent_type(name).reads, agent_type(name).writes) for name, home in found.items()]


def homes_of(wanted: Mapping[str, str | Path | None], settings: Settings) -> dict[AgentName, Path]:
    """In full, since the variables that move an agent's home are not there under cron."""
    homes = {}
    for typed, named in wanted.items():
        if typed not in LISTABLE:
            raise UsageError(" ".join(unknown_agent(typed)))
        name = AgentName(typed)
        listed = settings.agents[name].home if name in settings.agents else None
        homes[name] = user_path(named).resolve() if named else listed or _usual_home(name)
        if not homes[name].is_dir():
            raise SintesisError(
                f"{name.brand}'s folder is not at {homes[name]}, so nothing was set up.",
                f"Name it with --agent {name}=DIR. If {name.brand} is new, talk to it once first.",
            )
    return homes


def variables(settings: Settings) -> dict[str, str]:
    """Those that say more than a home does, and where Claude Code has its sign-in if it is the lane."""
    names = [variable for name in settings.agents for variable in agent_type(name).scheduled_with]
    if settings.command.argv and Path(settings.command.argv[0]).stem == "claude":
        names += agent_type(AgentName.CLAUDE_CODE).moved_by
    found = {name: value for name in names if (value := os.environ.get(name, "").strip())}
    return {
        name: str(Path(value).absolute()) if name.endswith(_PATHS) and not value.startswith("~") else value
        for name, value in found.items()
    }


def _usual_home(name: AgentName) -> Path:
    return open_agent(name, AgentSettings()).home.absolute()
