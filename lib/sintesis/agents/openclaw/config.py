"""Where OpenClaw keeps things, by its variables and its openclaw.json."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from sintesis import limits
from sintesis.agents.folder.limits import OPENCLAW_MEMORY
from sintesis.errors import SintesisError
from sintesis.textfile import decode, read_bytes

_VARIABLE = re.compile(r"\$\{([A-Z_][A-Z0-9_]*)\}")
_DEEPEST_INCLUDE = 10
_REPAIR = "Correct that file: `openclaw config validate` shows where."


def usual_home() -> Path:
    if named := _variable("OPENCLAW_STATE_DIR"):
        return _user_path(named, Path.cwd())
    profile = _variable("OPENCLAW_PROFILE")
    return _user_home() / (".openclaw" if profile.lower() in ("", "default") else f".openclaw-{profile}")


@dataclass(frozen=True)
class Persona:
    """One of the agents in an OpenClaw home. Each has its own conversations, and usually its own workspace."""

    id: str
    workspace: Path
    database: Path
    sessions: Path  # holds its JSONL transcripts and archives
    file_chars: int  # the most that a prompt takes of one workspace file
    total_chars: int  # and of all of them
    project: str  # as in a Scope: empty for the default agent


class Config:
    """Nothing is read until it is needed."""

    def __init__(self, home: Path) -> None:
        self.home = home

    @cached_property
    def personas(self) -> list[Persona]:
        """The default agent first. One that has left the settings is no longer read."""
        agents = table(self._settings, "agents")
        defaults, entries = table(agents, "defaults"), _roster(agents)
        marked = [name for name, entry in entries.items() if entry.get("default")]
        first = next(iter(marked or (["main"] if "main" in entries and "list" not in agents else entries)))
        usual = self._workspace(first, entries[first], defaults, is_default=True)
        personas = []
        for name in sorted(entries, key=lambda name: name != first):
            entry, folder = entries[name], self.home / "agents" / name
            workspace = usual if name == first else self._workspace(name, entry, defaults, is_default=False)
            store = self._path(table(self._settings, "session").get("store"), name) or folder / "sessions/sessions.json"
            personas.append(
                Persona(
                    name,
                    workspace,
                    _database(store, name, self._path(entry.get("agentDir"))),
                    store.parent.with_name("sessions") if store.parent.name == "agent" else store.parent,
                    _number("bootstrapMaxChars", entry, defaults) or OPENCLAW_MEMORY.chars,
                    _number("bootstrapTotalMaxChars", entry, defaults) or 60_000,
                    "" if workspace == usual else str(workspace),
                )
            )
        return personas

    @cached_property
    def owners(self) -> list[str]:
        return _strings(table(self._settings, "commands").get("ownerAllowFrom"))

    @property
    def allowed(self) -> list[tuple[str, str]]:
        """The channel and id of everyone who is listed as allowed to send it direct messages."""
        listed = ((channel, _strings(rules.get("allowFrom"))) for channel, rules in self._channels)
        return [(channel, sender) for channel, senders in listed for sender in senders if sender != "*"]

    @cached_property
    def is_open(self) -> bool:
        """Whether anyone at all may."""
        return any("*" in _strings(rules.get("allowFrom")) for _, rules in self._channels)

    @property
    def _channels(self) -> list[tuple[str, dict[str, Any]]]:
        found = []
        for name in (channels := table(self._settings, "channels")):
            accounts = table(channel := table(channels, name), "accounts")
            every = (channel, table(channel, "dm"), *(table(accounts, account) for account in accounts))
            found += [(name, rules) for rules in every if channel.get("enabled") is not False]
        return found

    @cached_property
    def _settings(self) -> dict[str, Any]:
        path = self._path(self._own_variable("OPENCLAW_CONFIG_PATH")) or self.home / "openclaw.json"
        if not path.exists():
            return {}
        if not isinstance(settings := _loaded(path, _DEEPEST_INCLUDE), dict):
            raise SintesisError(f"{path} does not hold OpenClaw's settings.", _REPAIR)
        return settings

    def _workspace(self, name: str, entry: dict[str, Any], defaults: dict[str, Any], is_default: bool) -> Path:
        """Releases differ on an agent that names none, so of the places that they use, one that exists is taken."""
        if own := self._path(entry.get("workspace")):
            return own.resolve()
        shared = self._path(defaults.get("workspace"))
        as_default = shared or self._path(self._own_variable("OPENCLAW_WORKSPACE_DIR")) or self.home / "workspace"
        as_other = shared / name if shared else self.home / f"workspace-{name}"
        is_moved = (as_other / "AGENTS.md").exists() and not (as_default / "AGENTS.md").exists()
        return (as_default if is_default and not is_moved else as_other).resolve()

    def _own_variable(self, name: str) -> str:
        """The variables describe the usual home, and say nothing of another that the user has named."""
        return _variable(name) if self.home.resolve() == usual_home().resolve() else ""

    def _path(self, value: object, agent: str = "") -> Path | None:
        if not isinstance(value, str) or not value.strip():
            return None
        text = _VARIABLE.sub(self._expanded, value.strip().replace("\0", "").replace("{agentId}", agent))
        return _user_path(text, self.home)

    def _expanded(self, variable: re.Match[str]) -> str:
        from dotenv import dotenv_values

        name = variable[1]
        if value := _variable(name) or dotenv_values(self.home / ".env").get(name):
            return value
        raise SintesisError(
            f"A path in OpenClaw's settings uses ${{{name}}}, which is not set here.",
            f"Set it in {self.home / '.env'}, where scheduled runs will find it too.",
        )


def table(holder: dict[str, Any], key: str) -> dict[str, Any]:
    """The JSON object under that key, or an empty one."""
    return value if isinstance(value := holder.get(key), dict) else {}


def _database(store: Path, agent: str, own_folder: Path | None) -> Path:
    """It lies by the store that it replaced, or in the agent's own folder."""
    stem = "openclaw-agent" if store.name == "sessions.json" else store.stem
    places = [store.with_name(f"{stem}.{agent}.sqlite"), store.with_name(f"{stem}.sqlite")]
    places += [folder / "openclaw-agent.sqlite" for folder in (store.parent.parent / "agent", own_folder) if folder]
    return next((path for path in places if path.exists()), places[2])


def _roster(agents: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Each agent's settings. 2026.7.35 has them in a list."""
    listed = agents["list"] if isinstance(agents.get("list"), list) else []
    entries = {str(entry.get("id")): entry for entry in listed if isinstance(entry, dict)}
    entries |= {name: table(agents["entries"], name) for name in table(agents, "entries")}
    return {_agent_id(name): entry for name, entry in entries.items()} or {"main": {}}


def _loaded(path: Path, depth: int) -> Any:
    if not depth:
        raise SintesisError(f"The $include files of {path} go round in a circle.", _REPAIR)
    text = decode(read_bytes(path, limits.CONFIG_BYTES), path)
    with suppress(ValueError, RecursionError):  # OpenClaw writes plain JSON, which is far quicker to parse
        return _with_includes(json.loads(text), path, depth)
    import json5

    try:
        return _with_includes(json5.loads(text), path, depth)
    except (ValueError, RecursionError) as error:
        # The parser's own message may quote the file, which holds keys.
        raise SintesisError(f"{path} is not valid JSON5.", _REPAIR) from error


def _with_includes(value: Any, path: Path, depth: int) -> Any:
    if isinstance(value, list):
        return [_with_includes(item, path, depth) for item in value]
    if not isinstance(value, dict):
        return value
    own = {key: _with_includes(item, path, depth) for key, item in value.items() if key != "$include"}
    merged: Any = None
    for name in _strings(value.get("$include")):
        merged = _merged(merged, _loaded(path.parent / name, depth - 1))
    return _merged(merged, own) if own or merged is None else merged


def _merged(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: _merged(earlier.get(key), value) for key, value in later.items()}
    return earlier + later if isinstance(earlier, list) and isinstance(later, list) else later


def _strings(value: object) -> list[str]:
    return [str(item) for item in (value if isinstance(value, list) else [value]) if isinstance(item, str | int)]


def _number(key: str, *tables: dict[str, Any]) -> int | None:
    values = (each.get(key) for each in tables)
    return next((int(value) for value in values if isinstance(value, int | float) and 1 <= value < 2**53), None)


def _agent_id(name: str) -> str:
    return re.sub(r"[^a-z0-9_-]+", "-", name.strip().lower()).strip("-")[:64] or "main"


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _user_home() -> Path:
    return Path(os.path.expanduser(_variable("OPENCLAW_HOME") or "~")).absolute()  # noqa: PTH111 - it never raises


def _user_path(text: str, base: Path) -> Path:
    return _user_home() / text[2:] if text == "~" or text.startswith("~/") else base / text
