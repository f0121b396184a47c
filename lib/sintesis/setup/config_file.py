"""Writing config.toml: a new one with every setting in a comment, or a few changes to the user's own."""

import json
import tomllib
from collections.abc import Mapping, MutableMapping, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any

import tomlkit
from pydantic.fields import FieldInfo

from sintesis import limits
from sintesis.errors import SintesisError
from sintesis.settings.load import Key, every_setting
from sintesis.textfile import read_text, write_atomically

_AGENT_NOTE = "# This agent is read and written because it has this table. Remove the table to stop that."
_SITE_EXAMPLE = """
# A chat site of your own, or changes to a built-in one. Choose it with site = "mine" under [browser].
# [sites.mine]
# url = "http://127.0.0.1:8080/"
# input = "textarea"
# send = "button.send"
# answer = ".assistant"
# busy = "button.stop"
"""


def default_as_toml(field: FieldInfo) -> str:
    """Empty for a setting that is unset by default."""
    value: Any = field.default
    return "" if value is None else json.dumps(value, default=lambda clock: f"{clock:%H:%M}")


def write_new(path: Path, chosen: Mapping[str, Any]) -> None:
    """`chosen` holds settings by their dotted names, such as "agents.openclaw.home"."""
    lines = ["# Sintesis Mingguan. Remove a setting's # to change it from its default."]
    table: Key = ()
    for key, field in every_setting():
        if key[:-1] != table:
            lines += ["", f"[{key[0]}]"]
        table, name = key[:-1], ".".join(key)
        if name in chosen:
            setting = f"{key[-1]} = {tomlkit.item(chosen[name]).as_string()}"
        else:
            setting = f"# {key[-1]} = {default_as_toml(field) or json.dumps('')}"
        lines += ["", f"# {field.description}", setting]
    for name in (name for name in chosen if name.startswith("agents.")):
        heading, _, last = name.rpartition(".")
        lines += ["", f"[{heading}]", "", _AGENT_NOTE, f"{last} = {tomlkit.item(chosen[name]).as_string()}"]
    write_atomically(path, "\n".join(lines) + "\n" + _SITE_EXAMPLE)


def change(path: Path, chosen: Mapping[str, Any]) -> None:
    """Its other settings and its comments stay."""
    text = read_text(path, limits.CONFIG_BYTES)
    for name, value in chosen.items():
        text = _changed(text, name, value, path)
    write_atomically(path, text)


def _changed(text: str, name: str, value: Any, path: Path) -> str:
    """Beside dotted keys, tomlkit may open a table above lines that aren't its own. So the result is read back."""
    document, meant, (table, _, key) = tomlkit.parse(text), tomllib.loads(text), name.rpartition(".")
    for tree in (document, meant):
        _put(tree, name.split("."), value)
    setting = f"{key} = {tomlkit.item(value).as_string()}"
    for result in (tomlkit.dumps(document), f"{text}\n[{table}]\n{setting}\n"):
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(result) == meant:
                return result
    raise SintesisError(f"{path} has a layout that we can't add to.", f"Set {setting} under [{table}] yourself.")


def _put(table: MutableMapping[str, Any], key: Sequence[str], value: Any) -> None:
    if len(key) > 1 and key[0] in table:
        _put(table[key[0]], key[1:], value)
    else:  # from plain dictionaries, tomlkit makes whichever kind of table fits there
        table[key[0]] = reduce(lambda inner, name: {name: inner}, reversed(key[1:]), value)
