"""What `doctor` adds to the checks of a run: things that stop nothing today, but that their owner should know."""

import os

from sintesis.records import AgentName, Check
from sintesis.render.overrides import check_overrides
from sintesis.services import Services
from sintesis.setup.agents import unlisted
from sintesis.state.upgrade import copies_of, is_in_memory


def advice(s: Services) -> list[Check]:
    return [*_on_agents(s), *_on_upgrade(s), *check_overrides(s.queue.jobs.templates)]


def _on_agents(s: Services) -> list[Check]:
    checks = [Check("not listed", True, found.hint) for found in unlisted(s.settings)]
    if not s.hermes.sources and s.places.hermes.is_dir():
        why = "has no conversations yet" if s.settings.hermes.enabled else "is turned off in config.toml"
        checks.append(Check(AgentName.HERMES, True, f"{s.places.hermes} {why}"))
    for name, table in s.settings.agents.items():
        agent = s.stores.agents[name]
        if not table.home and (variable := next(filter(os.environ.get, agent.moved_by), None)):
            detail = f"{name.brand}'s home, {agent.home}, comes from {variable}, which cron lacks."
            checks.append(Check("schedule", True, detail, f"Write it into config.toml: sintesis init --agent {name}"))
    return checks


def _on_upgrade(s: Services) -> list[Check]:
    if s.places.state.exists() and is_in_memory(s.state.db):
        detail = f"{s.places.state} is from an earlier version, and has been left as it is."
        return [Check("upgrade", True, detail, "Any command but `doctor` and `digest` upgrades it, and keeps a copy.")]
    copies = copies_of(s.places.state)
    return [Check("upgrade", True, f"{copy} is from before an upgrade; delete it when you like") for copy in copies]
