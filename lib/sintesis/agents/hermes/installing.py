"""Putting our plugin into Hermes's home, and turning it on. Checked against 0.19.0.

`hermes plugins enable` would do the second, but it writes config.yaml anew and loses every comment.
"""

import shlex
import stat
from dataclasses import dataclass
from importlib.resources import files
from itertools import count
from pathlib import Path

from sintesis import limits
from sintesis.agents.hermes.config import is_plugin_disabled
from sintesis.agents.hermes.plugin.chat import LAUNCHER
from sintesis.agents.hermes.yaml_edit import NotEditable, with_item, with_true
from sintesis.errors import SintesisError
from sintesis.records import Check
from sintesis.textfile import read_bytes, write_atomically

NAME = "sintesis"
_ENABLED = ("plugins", "enabled")
# Hermes lets a plugin name the provider and the model only with these, and naming both is what pins them.
_MAY_PIN = [("plugins", "entries", NAME, "llm", f"allow_{what}_override") for what in ("provider", "model")]


@dataclass(frozen=True)
class PluginPlan:
    """What is still to be done for the plugin to work. Nothing, if it is installed and on."""

    home: Path
    files: dict[Path, bytes]
    config: str | None  # the new text of config.yaml
    may_pin: bool = True

    def changes(self) -> list[str]:
        lines = [f"Copy our plugin to {plugin_folder(self.home)}."] if self.files else []
        if self.config is not None:
            path = self.home / "config.yaml"
            backup = f" The rest stays as it is, and the old file is kept as {_backup(path).name}."
            lines.append(f"In {path}, {_by_hand(self.may_pin)}.{backup if path.exists() else ''}")
        return lines

    def apply(self) -> None:
        for path, data in self.files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, data)
        if self.config is not None:
            path, mode = self.home / "config.yaml", 0o600
            if path.exists():
                mode = stat.S_IMODE(path.stat().st_mode)
                write_atomically(_backup(path), path.read_bytes())
            write_atomically(path, self.config, mode)


def plugin_folder(home: Path) -> Path:
    return home / "plugins" / NAME


def plan_plugin(home: Path, may_pin: bool = True, turn_on: bool = True, launcher: bytes = b"") -> PluginPlan:
    """Only the hermes lane needs `may_pin`, and only `/sintesis` a `launcher`."""
    shipped = (file for file in files(f"{__package__}.plugin").iterdir() if file.name.endswith((".py", ".yaml")))
    named = {file.name: file.read_bytes() for file in shipped} | ({LAUNCHER: launcher} if launcher else {})
    wanted = {plugin_folder(home) / name: data for name, data in named.items()}
    stale = {path: data for path, data in wanted.items() if not path.is_file() or path.read_bytes() != data}
    return PluginPlan(home, stale, _turned_on(home, may_pin) if turn_on else None, may_pin)


def _turned_on(home: Path, may_pin: bool) -> str | None:
    path = home / "config.yaml"
    if is_plugin_disabled(home, NAME):
        raise SintesisError(f"{path} lists our plugin under plugins.disabled.", f"Take `{NAME}` out of that list.")
    old = read_bytes(path, limits.CONFIG_BYTES).decode() if path.exists() else ""
    try:
        new = with_item(old, _ENABLED, NAME)
        for key in _MAY_PIN if may_pin else ():
            new = with_true(new, key)
    except NotEditable:
        raise SintesisError(
            f"Can't turn our plugin on without changing something else in {path}, so it is left as it is.",
            f"In that file, {_by_hand(may_pin)}. Then run `sintesis init{' --lane hermes' * may_pin}` again.",
        ) from None
    return None if new == old else new


def check_plugin(home: Path) -> Check:
    name, folder = "hermes plugin", plugin_folder(home)
    remedy = f"Run: sintesis init --lane hermes --hermes-home {shlex.quote(str(home))}"
    try:
        plan = plan_plugin(home)
    except SintesisError as error:
        return Check(name, False, error.problem, error.remedy)
    if not (folder / "__init__.py").is_file():
        return Check(name, False, f"Our plugin is not in {folder}.", remedy)
    if plan.config is not None:
        return Check(name, False, "Hermes's config.yaml doesn't turn our plugin on and let it pin the model.", remedy)
    if plan.files:
        return Check(name, True, f"{folder} is not this version's", remedy)
    return Check(name, True, str(folder))


def _by_hand(may_pin: bool) -> str:
    pins = f", and set allow_provider_override and allow_model_override to true under plugins.entries.{NAME}.llm"
    return f"add `{NAME}` to plugins.enabled{pins * may_pin}"


def _backup(path: Path) -> Path:
    names = (f"{path.name}.before-{NAME}{f'-{number}' if number > 1 else ''}" for number in count(1))
    return next(backup for backup in map(path.with_name, names) if not backup.exists())
