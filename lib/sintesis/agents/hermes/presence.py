"""Whether Hermes is one of this person's agents, and what it offers if so."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sintesis.agents.hermes.config import HermesConfig
from sintesis.agents.hermes.source import Conversations
from sintesis.agents.hermes.stores import stores_of
from sintesis.agents.lists import ListStore
from sintesis.agents.source import Reading, Source
from sintesis.errors import SintesisError
from sintesis.records import Check, Window
from sintesis.settings.schema import Settings

IF_LEFT = "If you have left Hermes, set enabled = false under [hermes] in config.toml."


@dataclass(frozen=True)
class Presence:
    sources: list[Source] = field(default_factory=list)
    stores: list[ListStore] = field(default_factory=list)


def presence(
    home: Path, config: HermesConfig, settings: Settings, is_named: bool, has_read: Callable[[str], bool]
) -> Presence:
    """Hermes may be missing only beside another agent, and only if nothing says that it should be there."""
    if not settings.hermes.enabled:
        return Presence()
    digest, stores, was_read = settings.digest, stores_of(home, config), has_read(Vanished.name)
    is_mistyped = is_named and not (home / "config.yaml").exists()
    if not settings.agents or (home / "state.db").exists() or (is_mistyped and not was_read):
        return Presence([Conversations(home, digest.sources, digest.owner, digest.agent_turns)], stores)
    if was_read:
        return Presence([Vanished(home)], stores)
    # Installed and never talked to: there is nothing to read, but a memory that was brought along is looked after.
    return Presence([], stores if config.fact_store or any(home.glob("memories/*.md")) else [])


@dataclass
class Vanished:
    """A database that was read before. Going on without it would pass off its week as a quiet one."""

    home: Path
    name: str = "hermes"

    def check(self) -> Check:
        error = self._error()
        return Check("database", False, error.problem, error.remedy)

    def read(self, window: Window, mark: str) -> Reading:
        raise self._error()

    def history(self, window: Window) -> Iterator[Reading]:
        raise self._error()

    def _error(self) -> SintesisError:
        return SintesisError(
            f"Earlier runs read Hermes, but now there is no database at {self.home / 'state.db'}.",
            f"If it has moved, name its home with --hermes-home or HERMES_HOME. {IF_LEFT}",
        )
