"""The calls of `init`, `login` and `demo`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sintesis.calls.base import Calls, explained

if TYPE_CHECKING:
    from sintesis.records import AgentName
    from sintesis.setup.agents import Found
    from sintesis.setup.chat import Person
    from sintesis.setup.init import Installed, Survey
    from sintesis.tasks.outcome import Outcome


class SetupCalls(Calls):
    def login(self, wait: Callable[[str], None]) -> str:
        """`wait` shows instructions, and returns when the person has signed in."""
        return self._call(lambda s: s.browser.login(wait), create=True, needs_agent=False)

    def agent_homes(self) -> dict[AgentName, Path]:
        """The agents that are looked after, each with its home."""
        from sintesis.setup.agents import in_use

        return explained(lambda: in_use(self.places, self._loaded()), self.places)

    def unlisted_agents(self) -> list[Found]:
        """The agents that are on this machine and are not read, known by their folders alone."""
        from sintesis.setup.agents import unlisted

        return explained(lambda: unlisted(self._loaded()), self.places)

    def proposed_language(
        self, agents: Mapping[str, str | Path | None] | None = None, unless_set: bool = False
    ) -> str | None:
        """The language of the last messages, to these `agents` too. With `unless_set`, None if one is set."""
        from sintesis.setup.language import language_in, propose

        def told(tables: dict[str, object]) -> str:
            return self._call(lambda s: language_in(s.sources), needs_agent=False, looks=True, agents=tables)

        return explained(lambda: propose(self.places, agents or {}, unless_set, told), self.places)

    def survey(self, agents: Mapping[str, str | Path | None] | None = None) -> Survey:
        """The models at hand, and the size of a week's prompt with these `agents` too. It starts and sends nothing."""
        from sintesis.setup.init import survey
        from sintesis.tasks.weekly.size import weekly_tokens

        def tokens(tables: dict[str, object]) -> int | None:
            return self._call(lambda s: weekly_tokens(s.weekly, s.queue.jobs.templates), looks=True, agents=tables)

        return survey(self.places, agents or {}, tokens)

    def schedulers(self) -> list[str]:
        """Where `init` could install the schedule: "crontab", "hermes", both or neither."""
        from sintesis.setup.init import schedulers

        return schedulers(self.places)

    def scheduled_in(self) -> str | None:
        """The one of those that runs us already."""
        from sintesis.setup.init import scheduled_in

        return scheduled_in(self.places)

    def plugin_changes(self) -> list[str]:
        """What `init(plugin=True)` would change in Hermes's home."""
        from sintesis.setup.init import plugin_changes

        return explained(lambda: plugin_changes(self.places), self.places)

    def init(
        self,
        lane: str = "local",
        skill: bool = False,
        cron: bool = False,
        audit_weeks: int = 0,
        settings: dict[str, object] | None = None,
        change_config: bool = False,
        plugin: bool = False,
        schedule: str | None = None,
        agents: Mapping[str, str | Path | None] | None = None,
        language: str | None = None,
        deliver: str | None = None,
    ) -> Installed:
        """`settings` are more to write, by dotted name. An existing config.toml changes only with `change_config`.

        But `agents` are always listed there, each with its home, or with its usual one for None. So is `language`.
        `deliver` is the platform to which a new job in Hermes's cron sends the summary.
        """
        from sintesis.setup.init import Wishes, init

        chosen = {"lane": str(lane), **({"audit.every_weeks": audit_weeks} if audit_weeks else {}), **(settings or {})}
        wishes = Wishes(chosen, change_config, skill, cron, plugin, schedule, agents or {}, language, deliver)
        return explained(lambda: init(self.places, wishes), self.places)

    def possible_owners(self) -> list[Person]:
        """Who has written to Hermes from a chat, for `init_chat`."""
        from sintesis.setup.chat import possible_owners

        return explained(lambda: possible_owners(self.places), self.places)

    def init_chat(self, owners: Sequence[str] = (), dry_run: bool = False) -> list[str]:
        """Let each `platform:id` use /sintesis, and install or update the plugin. Gives what changed."""
        from sintesis.setup.chat import set_up

        return explained(lambda: set_up(self.places, owners, dry_run), self.places)

    @staticmethod
    def demo(reports_dir: Path | None = None) -> tuple[Outcome, str]:
        """Review an invented week in a home of its own. Gives the report's text too, since that home is gone."""
        from sintesis.setup.demo import demo

        return explained(lambda: demo(reports_dir), None)

    @staticmethod
    def demo_audit() -> tuple[Outcome, str]:
        """Audit that invented week and the months before it."""
        from sintesis.setup.demo import demo_audit

        return explained(demo_audit, None)

    @staticmethod
    def program() -> str:
        """What the user types to start us."""
        from sintesis.setup.init import program

        return program()
