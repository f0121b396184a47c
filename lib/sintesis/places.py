"""Where everything is. An idle `tick` imports this, so it uses the standard library alone."""

import os
from pathlib import Path

from sintesis.agents.hermes.home import default_home, find_home
from sintesis.errors import SintesisError
from sintesis.userpath import user_path


class Places:
    def __init__(self, hermes: Path, home: Path, is_named: bool = False) -> None:
        self.hermes = hermes
        self._is_named = is_named
        self.conversations = hermes / "state.db"
        self.home = home
        self.config = home / "config.toml"
        self.state = home / "sintesis.db"
        self.history = home / "history"
        self.jobs = home / "jobs"
        self.prompts = home / "prompts"
        self.diary = home / "diary.md"
        self.tick = home / "tick.json"
        self.run_lock = home / "run.lock"
        self.change_lock = home / "change.lock"

    @classmethod
    def find(cls, hermes_home: str | Path | None = None) -> "Places":
        hermes = find_home(hermes_home)
        named = os.environ.get("SINTESIS_HOME", "").strip()
        return cls(hermes, user_path(named).absolute() if named else hermes / "sintesis", bool(hermes_home))

    @property
    def flags(self) -> list[str]:
        """What a later command needs in order to find the same places."""
        try:
            is_default = not self._is_named or self.hermes == default_home()
        except SintesisError:
            is_default = False
        return [] if is_default else ["--hermes-home", str(self.hermes)]

    def command(self, *words: object) -> str:
        """One for the user to run next."""
        import shlex

        return shlex.join(["sintesis", *map(str, words), *self.flags])

    def require_hermes(self) -> None:
        if not self.hermes.is_dir():
            raise SintesisError(
                f"Hermes's home is not at {self.hermes}, so there is no {self.conversations.name} or memory to read.",
                "Name it with --hermes-home or HERMES_HOME.",
            )

    def make_home(self) -> None:
        self.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        if self.home.stat().st_mode & 0o077:
            self.home.chmod(0o700)
