"""Whether Hermes is one of this person's agents, and what it offers if so."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sintesis.agents.hermes.config import HermesConfig
from sintesis.agents.hermes.home import IF_NO_AGENT
from sintesis.agents.hermes.source import Conversations
from sintesis.agents.hermes.stores import stores_of
from sintesis.agents.lists import ListStore
from sintesis.agents.source import Reading, Source
from sintesis.errors import SintesisError
from sintesis.records import Check, Window
from sintesis.settings.schema import Settings

_IF_GONE = (
    "If it has moved, name its home with --hermes-home or HERMES_HOME. "
    "If you have left Hermes, set enabled = false under [hermes] in config.toml, and run `sintesis init`."
)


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
    digest, stores, database = settings.digest, stores_of(home, config), home / "state.db"
    conversations = Conversations(home, digest.sources, digest.owner, digest.agent_turns)
    if database.exists():
        return Presence([conversations], stores)
    if has_read(conversations.name):
        problem = f"Earlier runs read Hermes, but now there is no database at {database}."
        return Presence([Missing(problem, _IF_GONE)], stores)
    if not (settings.agents or is_named or home.is_dir()):
        return Presence([Missing(f"There is no database at {database}, and no other agent is listed.", IF_NO_AGENT)])
    if not settings.agents or (is_named and not (home / "config.yaml").exists()):
        return Presence([conversations], stores)  # which fails, and says why
    # Installed and never talked to: there is nothing to read, but a memory that was brought along is looked after.
    return Presence([], stores if config.fact_store or any(home.glob("memories/*.md")) else [])


@dataclass
class Missing:
    """A source that fails. Going on without it would pass off its week as a quiet one."""

    problem: str
    remedy: str
    name: str = "hermes"

    def check(self) -> Check:
        return Check("database", False, self.problem, self.remedy)

    def read(self, window: Window, mark: str) -> Reading:
        raise SintesisError(self.problem, self.remedy)

    def history(self, window: Window) -> Iterator[Reading]:
        raise SintesisError(self.problem, self.remedy)
