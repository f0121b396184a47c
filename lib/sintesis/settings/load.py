"""Settings from a flag, else a SINTESIS_* variable, else config.toml, else the default."""

import difflib
import os
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic.fields import FieldInfo

from sintesis import limits
from sintesis.errors import SintesisError
from sintesis.settings.agents import LISTABLE, AgentSettings, unknown_agent
from sintesis.settings.browser import SiteSettings
from sintesis.settings.schema import Settings
from sintesis.settings.table import Table
from sintesis.textfile import read_text
from sintesis.userpath import user_path

Key = tuple[str, ...]
_FOLDERS = ("reports_dir", "memory_dir")
_KEYWORD = "The keyword agents"


def every_setting(table: type[Table] = Settings, prefix: Key = ()) -> Iterator[tuple[Key, FieldInfo]]:
    """All but the [sites.NAME] and [agents.NAME] tables, which the user adds."""
    for name, field in table.model_fields.items():
        if isinstance(field.default, Table):
            yield from every_setting(type(field.default), (*prefix, name))
        elif name not in ("sites", "agents"):
            yield (*prefix, name), field


def variable(key: Key) -> str:
    return "_".join(("sintesis", *key)).upper()


def load_settings(path: Path | None, *overrides: Mapping[str, Any]) -> Settings:
    """Overrides are shaped like config.toml, and None in them means not given. A later one wins."""
    flags = {name: value for given in overrides for name, value in _dotted(given) if value is not None}
    values = _read(path) if path and path.exists() else {}
    for name in _FOLDERS:  # cron's working directory is nothing to rely on
        if path and isinstance(values.get(name), str) and values[name]:
            values[name] = path.parent / user_path(values[name])
    values["agents"] = _agents(values.get("agents", {}), str(path), path.parent if path else Path())
    origins: dict[Key, str] = {}
    for given in overrides:
        for name, table in _agents(given.get("agents") or {}, _KEYWORD, Path()).items():
            values["agents"][name] = values["agents"].get(name, {}) | table
            origins |= {("agents", name, key): _KEYWORD for key in table}
    if unknown := flags.keys() - {".".join(key) for key, _ in every_setting()}:
        raise SintesisError(f"There is no setting {min(unknown)}.", "docs/reference.md lists the settings.")
    for key, field in every_setting():
        value, origin = flags.get(".".join(key)), f"--{key[-1].replace('_', '-')}"
        if value is None:
            value, origin = os.environ.get(variable(key), "").strip() or None, variable(key)
        table = values.setdefault(key[0], {}) if len(key) > 1 else values
        if value is not None and isinstance(table, dict):
            table[key[-1]], origins[key] = value, origin
        elif field.default is None and isinstance(table, dict) and table.get(key[-1]) == "":
            del table[key[-1]]  # TOML has no other way to spell "unset"
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise _explain(error, path, origins) from None  # the cause would repeat values, and one may be a key


def in_file(path: Path, table: str, name: str) -> Any:
    """What config.toml itself gives a setting, which is all that a scheduler's bare environment will see."""
    return _read(path).get(table, {}).get(name) if path.exists() else None


def _agents(tables: Any, where: str, base: Path) -> dict[str, dict[str, Any]]:
    """A relative path counts from `base`, and an empty home is unset."""
    if not isinstance(tables, Mapping) or not all(isinstance(table, Mapping) for table in tables.values()):
        example = '{"claude-code": {}}' if where == _KEYWORD else "a line [agents.claude-code], with any home under it"
        raise SintesisError(f"{where}: each of the agents needs a table of its own.", f"Write it as {example}.")
    agents = {}
    for name, table in tables.items():
        if name not in LISTABLE:
            problem, remedy = unknown_agent(str(name))
            raise SintesisError(f"{where}: {problem}", remedy)
        agents[str(name)] = kept = {key: value for key, value in table.items() if value not in (None, "")}
        if isinstance(kept.get("home"), str):
            kept["home"] = base / user_path(kept["home"])
        if isinstance(kept.get("files"), list):
            kept["files"] = [base / user_path(file) if isinstance(file, str) else file for file in kept["files"]]
    return agents


def _dotted(given: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in given.items():
        if name == "agents":
            continue
        yield from (
            ((f"{name}.{key}", item) for key, item in value.items()) if isinstance(value, dict) else [(name, value)]
        )


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, limits.CONFIG_BYTES))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SintesisError(
            f"{path} is not valid TOML: {error}.",
            "Mend that line. Text goes in straight quotes, and a Windows path in single ones: 'C:\\notes'.",
        ) from error


def _explain(error: ValidationError, path: Path | None, origins: Mapping[Key, str]) -> SintesisError:
    fault = error.errors()[0]
    key = tuple(part for part in fault["loc"] if isinstance(part, str))
    name, where = ".".join(key), origins.get(key, str(path))
    if fault["type"] != "extra_forbidden":
        value = "" if key[-1].endswith("key") else f" {fault['input']!r:.80}"
        return SintesisError(f"{where}: the value{value} won't do for {name}.", f"{fault['msg']}. Correct it there.")
    if key[0] == "agents" and key[-1] not in Settings.model_fields:
        keys = ", ".join(AgentSettings.model_fields)
        return SintesisError(f"{where}: there is no setting {name}.", f"An agent's table takes only: {keys}.")
    if len(key) == 1 and key[0].replace("_", "-") in LISTABLE:
        return SintesisError(f"{where}: there is no setting {name}.", f"Write [agents.{name.replace('_', '-')}].")
    known = [".".join(key) for key, _ in every_setting()] + list(Settings.model_fields)
    known += [f"sites.{key[1]}.{field}" for field in SiteSettings.model_fields if len(key) > 2]
    misplaced = [other for other in known if other.split(".")[-1] == key[-1]]
    close = misplaced or difflib.get_close_matches(name, known, 1)
    remedy = f"Did you mean {close[0]}?" if close else "Remove it. docs/reference.md lists the settings."
    if misplaced:
        table = misplaced[0].rpartition(".")[0]
        remedy += f" Move the line under [{table}]." if table else " Move the line above the first [section]."
    return SintesisError(f"{where}: there is no setting {name}.", remedy)
