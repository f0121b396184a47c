"""The few of Hermes's settings that matter to us, from its config.yaml and .env. Checked against 0.19.0."""

import io
import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml
from dotenv.parser import parse_stream

from sintesis import limits
from sintesis.errors import SintesisError
from sintesis.records.calendar import zone_named
from sintesis.textfile import read_text
from sintesis.userpath import user_path

_VARIABLE = re.compile(r"\$\{(\w++)\}")
_FACTS = "plugins.hermes-memory-store"
_LARGEST_DIM = 65_536


@dataclass(frozen=True)
class HermesConfig:
    memory_limit: int
    user_limit: int
    memory_enabled: bool
    user_enabled: bool
    zone: tzinfo
    fact_store: Path | None
    fact_store_active: bool
    fact_trust: float
    fact_dim: int
    env: Mapping[str, str] = field(repr=False)


def load_config(home: Path) -> HermesConfig:
    env = _read_env(home / ".env")
    variables = {**os.environ, **env, "HERMES_HOME": str(home)}  # in Hermes, .env wins over the environment
    values = _Values(home / "config.yaml", variables)
    return HermesConfig(
        memory_limit=values.count("memory.memory_char_limit", 2200),
        user_limit=values.count("memory.user_char_limit", 1375),
        memory_enabled=values.switch("memory.memory_enabled"),
        user_enabled=values.switch("memory.user_profile_enabled"),
        zone=zone_named(variables.get("HERMES_TIMEZONE", "").strip() or values.text("timezone")),
        fact_store=_fact_store(home, values.text(f"{_FACTS}.db_path")),
        fact_store_active=values.text("memory.provider").lower() == "holographic",
        fact_trust=min(max(values.number(f"{_FACTS}.default_trust", 0.5), 0.0), 1.0),
        fact_dim=values.count(f"{_FACTS}.hrr_dim", 1024, least=1, most=_LARGEST_DIM),
        env=env,
    )


def no_config() -> HermesConfig:
    """For someone who has left Hermes, whose files are no longer read."""
    return HermesConfig(0, 0, False, False, zone_named(""), None, False, 0, 1, {})


@dataclass(frozen=True)
class MainModel:
    """The model that Hermes chats with."""

    provider: str
    name: str
    host: str  # of a custom provider, whose name says nothing

    def __str__(self) -> str:
        return f"{self.name} from the provider {self.provider}" + (f" at {self.host}" if self.host else "")


def main_model(home: Path) -> MainModel:
    """A provider that is left to "auto" depends on the keys that a process happens to see, so it can't be pinned."""
    path = home / "config.yaml"
    values = _Values(path, {**os.environ, **_read_env(home / ".env")})
    if isinstance(values.tree, dict) and isinstance(values.tree.get("model"), dict):
        provider, name = (
            values.text("model.provider").lower(),
            values.text("model.default") or values.text("model.model"),
        )
        if name and provider not in ("", "auto"):
            try:
                host = urlsplit(values.text("model.base_url")).netloc.rpartition("@")[2]
            except ValueError:
                host = ""
            return MainModel(provider, name, host if provider == "custom" else "")
    raise SintesisError(
        f"{path} doesn't name both a provider and a model, so we can't tell who would get your text.",
        "Choose them with `hermes model`, or set provider and default under `model:` in that file.",
    )


def is_plugin_disabled(home: Path, name: str) -> bool:
    tree = _read_yaml(home / "config.yaml")
    plugins = tree.get("plugins") if isinstance(tree, dict) else None
    disabled = plugins.get("disabled") if isinstance(plugins, dict) else None
    return isinstance(disabled, list) and name in disabled


class _Values:
    """config.yaml by dotted key. An absent or empty value is the default; one of the wrong kind is an error."""

    def __init__(self, path: Path, variables: Mapping[str, str]) -> None:
        self._path = path
        self._variables = variables
        self.tree = _read_yaml(path)

    def text(self, key: str) -> str:
        value, parts = self.tree, key.split(".")
        for depth, part in enumerate(parts):
            if not value:
                return ""
            if not isinstance(value, dict):
                raise self._wrong(".".join(parts[:depth]) or "the top level", "a set of `name: value` lines")
            value = value.get(part)
        if isinstance(value, dict | list):
            raise self._wrong(key, "a single value")
        if value is None:
            return ""
        return _expand(str(value), self._variables).strip()

    def number(self, key: str, default: float) -> float:
        try:
            number = float(self.text(key) or default)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise self._wrong(key, f"a number, such as {default}")
        return number

    def count(self, key: str, default: int, least: int = 0, most: float = math.inf) -> int:
        number = self.number(key, default)
        if not least <= number <= most:
            raise self._wrong(key, f"a positive number, such as {default}")
        return int(number)

    def switch(self, key: str) -> bool:
        word = self.text(key).lower()
        if word not in ("", "true", "yes", "on", "1", "false", "no", "off", "0"):
            raise self._wrong(key, "true or false")
        return word not in ("false", "no", "off", "0")

    def _wrong(self, key: str, expected: str) -> SintesisError:
        return SintesisError(f"In {self._path}, {key} is not {expected}.", "Correct it in that file, or remove it.")


def _read_optional(path: Path) -> str:
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError:
        pass  # reading says what is wrong
    return read_text(path, limits.CONFIG_BYTES)


def _read_yaml(path: Path) -> Any:
    text = _read_optional(path)
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        # PyYAML's own message quotes the line, which may hold a key.
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        cause = f"line {mark.line + 1}: {problem}" if mark else "it holds a character or a value that can't be read"
        raise SintesisError(
            f"{path} is not valid YAML: {cause}.", "Correct it, indenting with spaces; Hermes can't read it either."
        ) from None


def _read_env(path: Path) -> dict[str, str]:
    """Like Hermes, skip a line that is no assignment."""
    lines = parse_stream(io.StringIO(_read_optional(path)))
    values = {line.key: line.value for line in lines if line.key and line.value is not None}
    known = {**values, **os.environ}
    return {name: _expand(value, known) for name, value in values.items()}


def _expand(text: str, variables: Mapping[str, str]) -> str:
    return _VARIABLE.sub(lambda found: variables.get(found[1], found[0]), text)


def _fact_store(home: Path, configured: str) -> Path | None:
    path = home / "memory_store.db"
    try:
        if configured:
            path = home / user_path(configured.replace("$HERMES_HOME", str(home.absolute())))
        return path if path.is_file() else None
    except (OSError, RuntimeError) as error:
        raise SintesisError(
            f"Can't look for the fact store at {configured or path}: {error}",
            f"Check its permissions, and {_FACTS}.db_path in {home / 'config.yaml'}.",
        ) from error
