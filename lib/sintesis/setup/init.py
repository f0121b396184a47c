"""`init`: a commented config.toml, and on request the files that Hermes needs to call us."""

import json
import os
import shlex
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic.fields import FieldInfo

from sintesis.agents.hermes.agent import hermes_program
from sintesis.places import Places
from sintesis.settings.load import Key, every_setting
from sintesis.setup import crontab
from sintesis.textfile import write_atomically

SCRIPT = "sintesis-tick.sh"
_SITE_EXAMPLE = """
# A chat site of your own, or changes to a built-in one. Choose it with site = "mine" under [browser].
# [sites.mine]
# url = "http://127.0.0.1:8080/"
# input = "textarea"
# send = "button.send"
# answer = ".assistant"
# busy = "button.stop"
"""


@dataclass(frozen=True)
class Installed:
    is_config_new: bool
    files: list[Path]
    schedule: str  # a line for crontab, or with the script installed a command for Hermes's cron


def init(places: Places, lane: str, skill: bool, cron: bool, audit_weeks: int = 0) -> Installed:
    places.require_hermes()
    chosen: dict[Key, object] = {("audit", "every_weeks"): audit_weeks} if audit_weeks else {}
    is_new = write_config(places, chosen | {("lane",): lane})
    installed = [install(places) for install, wanted in ((install_skill, skill), (install_script, cron)) if wanted]
    schedule = hermes_schedule(places) if cron else crontab.line(_variables(places), _arguments(places, "tick"))
    return Installed(is_new, installed, schedule)


def default_as_toml(field: FieldInfo) -> str:
    """Empty for a setting that is unset by default."""
    value: Any = field.default
    return "" if value is None else json.dumps(value, default=lambda clock: f"{clock:%H:%M}")


def write_config(places: Places, chosen: Mapping[Key, object]) -> bool:
    """False if there is one already: it is the user's, and stays as it is."""
    if places.config.exists():
        return False
    lines = ["# Sintesis Mingguan. Remove a setting's # to change it from its default."]
    table: Key = ()
    for key, field in every_setting():
        if key[:-1] != table:
            lines += ["", f"[{key[0]}]"]
        table = key[:-1]
        default = default_as_toml(field) or json.dumps("")
        setting = f"{key[-1]} = {json.dumps(chosen[key])}" if key in chosen else f"# {key[-1]} = {default}"
        lines += ["", f"# {field.description}", setting]
    text = "\n".join(lines) + "\n" + _SITE_EXAMPLE
    places.make_home()
    write_atomically(places.config, text)
    return True


def install_skill(places: Places) -> Path:
    text = files("sintesis.agents.hermes").joinpath("SKILL.md").read_text(encoding="utf-8")
    path = places.hermes / "skills" / "sintesis-recall" / "SKILL.md"
    return _install(path, text.replace("sintesis recall", command(places, "recall")), 0o600)


def install_script(places: Places) -> Path:
    """Hermes gives a script no arguments and strips its environment, so everything in it is absolute."""
    text = f"#!/usr/bin/env bash\n# Written by `sintesis init` for a Hermes cron job.\n{command(places, 'tick')}\n"
    return _install(places.hermes / "scripts" / SCRIPT, text, 0o700)


def command(places: Places, name: str) -> str:
    """A shell command that needs neither PATH nor any variable."""
    settings = [f"{variable}={shlex.quote(value)}" for variable, value in _variables(places).items()]
    return " ".join([*settings, shlex.join(_arguments(places, name))])


def _variables(places: Places) -> dict[str, str]:
    return {"SINTESIS_HOME": str(places.home)} if os.environ.get("SINTESIS_HOME") else {}


def _arguments(places: Places, name: str) -> list[str]:
    return [*_absolute_program(), name, "--hermes-home", str(places.hermes)]


def hermes_schedule(places: Places) -> str:
    """Each profile has cron jobs of its own, and the shell that runs this may be set to another."""
    job = f'cron create "*/10 * * * *" --no-agent --script {SCRIPT} --name sintesis --deliver local'
    return f"HERMES_HOME={shlex.quote(str(places.hermes))} {shlex.join(hermes_program(places.hermes))} {job}"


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
