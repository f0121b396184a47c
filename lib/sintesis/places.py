"""Where everything is. An idle `tick` imports this, so it uses the standard library alone."""

import os
import sys
from pathlib import Path

from sintesis.agents.hermes.home import IF_NO_AGENT, default_home, default_root, find_home, require_home
from sintesis.errors import SintesisError
from sintesis.userpath import user_path

# In a home that was made with no Hermes: empty, and then the path of the first Hermes that comes.
_PAIRING = "hermes-home"


class Places:
    def __init__(self, hermes: Path, home: Path, is_named: bool = False) -> None:
        self.hermes = hermes
        self.names_hermes = is_named or _is_in_environment()
        self._is_named = is_named
        self.home = home
        self.config = home / "config.toml"
        self.state = home / "sintesis.db"
        self.history = home / "history"
        self.reports = home / "reports"
        self.jobs = home / "jobs"
        self.prompts = home / "prompts"
        self.diary = home / "diary.md"
        self.tick = home / "tick.json"
        self.tick_stamp = home / "tick.stamp"
        self.run_lock = home / "run.lock"
        self.audit_lock = home / "audit.lock"
        self.change_lock = home / "change.lock"

    @classmethod
    def find(cls, hermes_home: str | Path | None = None, home: str | Path | None = None) -> "Places":
        hermes = find_home(hermes_home)
        named = home or os.environ.get("SINTESIS_HOME", "").strip()
        ours = user_path(named).absolute() if named else _our_home(hermes, bool(hermes_home))
        if not (hermes_home or _is_in_environment()):
            hermes = _paired(ours) or hermes
        return cls(hermes, ours, bool(hermes_home))

    @property
    def flags(self) -> list[str]:
        """What a later command needs in order to find the same places."""
        try:
            is_default = not self._is_named or self.hermes == default_home()
        except SintesisError:
            is_default = False
        return [] if is_default else ["--hermes-home", str(self.hermes)]

    def command(self, *words: object) -> str:
        """A command for the user to run next, on these same places."""
        import shlex

        return shlex.join(["sintesis", *map(str, words), *self.flags])

    def require_hermes(self) -> None:
        require_home(self.hermes)

    def require_agent(self, lists_others: bool, wants_hermes: bool = True) -> None:
        """There must be an agent to look after, and a Hermes that was named must be there."""
        if self.names_hermes and (wants_hermes or self.home.is_relative_to(self.hermes)):
            self.require_hermes()
        if not (lists_others or (wants_hermes and self.hermes.is_dir())):
            hermes = f"Hermes's home is not at {self.hermes}" if wants_hermes else "Hermes is turned off"
            raise SintesisError(
                f"There is no agent to look after: {hermes}, and {self.config} lists no other.",
                IF_NO_AGENT,
            )

    def make_home(self) -> None:
        self.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        if self.home.stat().st_mode & 0o077:
            self.home.chmod(0o700)
        pairing = self.home / _PAIRING
        if not (self.names_hermes or self.hermes.is_dir() or pairing.exists()):
            pairing.touch(0o600)
        elif pairing.exists() and not _paired(self.home) and (self.hermes / "state.db").exists():
            pairing.write_bytes(os.fsencode(self.hermes) + b"\n")


def _is_in_environment() -> bool:
    return bool(os.environ.get("HERMES_HOME", "").strip())


def _our_home(hermes: Path, is_flag: bool) -> Path:
    """In Hermes's home. With no Hermes it is in the platform's usual place, and stays there if Hermes comes later."""
    inside, apart = hermes / "sintesis", _apart()
    if inside.exists():
        return inside
    if paired := _paired(apart):  # two of Hermes's profiles must never share a cursor or an undo
        return apart if hermes == paired or (hermes == default_root() and not hermes.is_dir()) else inside
    if hermes == default_root():
        return apart if apart.exists() or not hermes.is_dir() else inside
    return apart if (apart / _PAIRING).exists() and hermes.is_dir() and not is_flag else inside


def _apart() -> Path:
    variable, usual = {"win32": ("LOCALAPPDATA", "AppData/Local"), "darwin": ("", "Library/Application Support")}.get(
        sys.platform, ("XDG_DATA_HOME", ".local/share")
    )
    named = Path(os.environ.get(variable, ""))
    return (named if named.is_absolute() else Path.home() / usual) / "sintesis"


def _paired(home: Path) -> Path | None:
    try:
        return Path(os.fsdecode(path)) if (path := (home / _PAIRING).read_bytes().removesuffix(b"\n")) else None
    except OSError:
        return None
