"""The calls that show how things stand."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sintesis.calls.base import Calls, explained
from sintesis.errors import SintesisError, UsageError
from sintesis.translation import ENGLISH, Language

if TYPE_CHECKING:
    from sintesis.overview.log import Log
    from sintesis.overview.recall import Recalled
    from sintesis.overview.status import Standing
    from sintesis.probe.series import Comparison
    from sintesis.records import Check
    from sintesis.services import Services


class OverviewCalls(Calls):
    def recall(self, query: str, forgotten: bool = False, limit: int = 20) -> list[Recalled]:
        from sintesis.overview.recall import recall

        def work(s: Services) -> list[Recalled]:
            topics = [forgetting.topic for forgetting in s.decisions.forgotten()]
            return recall(s.state.journal.archive, s.stores, s.writer.moves, query, topics, forgotten)[:limit]

        return self._call(work)

    def log(self, query: str = "", limit: int = 20) -> Log:
        from sintesis.overview.log import read_log
        from sintesis.records import TaskName

        return self._call(lambda s: read_log(s.writer, s.state.runs.newest_report(TaskName.AUDIT), query, limit))

    def status(self) -> Standing:
        from sintesis.overview.status import standing
        from sintesis.writing.memory import read_memory

        def work(s: Services) -> Standing:
            memory = partial(read_memory, s.stores, s.state.journal.ledger, s.settings.memory_dir)
            return standing(s.queue, s.state, s.stores, memory, s.calendar, s.scheduler.next_start())

        return self._call(work)

    def report(self, name: str | None = None) -> tuple[Path, str]:
        """The newest report or a named one, and its text. One that was lost is written again."""
        from sintesis.deciding.choices import find_report

        return self._call(
            lambda s: s.publisher.read(find_report(s.state.runs, name) if name else s.state.runs.newest_report())
        )

    def probe(
        self,
        stage: str | None = None,
        questions: Sequence[str] = (),
        samples: int | None = None,
        series: int | None = None,
    ) -> Comparison:
        """Ask the agent at a stage, if one is named, and compare the answers of the series."""
        from sintesis.probe.series import compare, take

        def work(s: Services) -> Comparison:
            asked = stage and take(
                s.state.samples, s.writer, s.ask_agent, s.settings.probe, s.settings.memory_dir, stage, questions
            )
            return compare(s.state.samples, asked or series)

        if stage and not self._call(lambda s: s.settings.probe.command):
            self._call(lambda s: s.require_askable())  # first, since making our home inside Hermes's would make that
        return self._call(work, create=bool(stage), probe={"samples": samples})

    def doctor(self, live: bool = False) -> list[Check]:
        from sintesis.setup.advice import advice
        from sintesis.tasks.doctor import check_lane
        from sintesis.tasks.weekly.rehearsal import rehearse

        def work(s: Services) -> list[Check]:
            if live and s.settings.lane != "browser":
                raise UsageError("--live tests the browser lane. Add --lane browser.")
            checks = rehearse(s.weekly, s.queue, s.places.state) + advice(s)
            checks += self.check_chat() if s.settings.hermes.enabled else []
            return checks + (s.browser.live_check() if live else check_lane(s.lane, s.settings.lane))

        return self._call(work, needs_agent=False, looks=True)

    def check_chat(self) -> list[Check]:
        from sintesis.setup.chat import checks

        return explained(lambda: list(checks(self.places, self._loaded().chat)), self.places)

    def lane(self) -> str:
        """The lane that a run would use."""
        return self._loaded().lane

    def language(self) -> Language:
        """The person's language. English if the settings can't be read, so that this can be said."""
        try:
            return Language(self._loaded().language)
        except (SintesisError, OSError):
            return ENGLISH
