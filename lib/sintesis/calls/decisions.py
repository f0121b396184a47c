"""The calls that decide candidates, at a terminal or from a chat."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sintesis.calls.base import Calls, explained

if TYPE_CHECKING:
    from sintesis.deciding.choices import Choice
    from sintesis.deciding.everything import Everything
    from sintesis.deciding.remote import Agenda, WhichChange, WhichReport, WhichWords
    from sintesis.deciding.service import Ratified
    from sintesis.records import Space, StoreId
    from sintesis.records.candidates import Status
    from sintesis.records.chat import Answer, Reach, Sender
    from sintesis.records.report import Filed
    from sintesis.writing.summary import Changed


class DecisionCalls(Calls):
    def pending(self, report: str | None = None) -> list[Choice]:
        """Every undecided candidate: those of open reports, newest first, then those that wait for a place."""
        return self._call(lambda s: s.decisions.chooser(report).undecided())

    def passed_over(self, report: str | None = None) -> list[Choice]:
        """The Cs that could still be kept."""
        return self._call(lambda s: s.decisions.chooser(report).passed_over())

    def ratify(
        self,
        accept: Sequence[str] = (),
        reject: Sequence[str] = (),
        report: str | None = None,
        text: str | None = None,
        target: str | None = None,
        dry_run: bool = False,
        only: bool = False,
        also: Sequence[str] = (),
        everywhere: bool = False,
    ) -> Ratified:
        """Decide the named ids, or else the ticked boxes. With `only`, copies in other places stay as they are.

        The accepted facts go to the agents in `also` too, or with `everywhere` to all, even if accepted earlier.
        """
        yes, no, to = ([each] if isinstance(each, str) else each for each in (accept, reject, also))
        return self._call(lambda s: s.decisions.ratify(yes, no, report, text, target, dry_run, only, to, everywhere))

    def agents(self) -> list[str]:
        """The names of the agents that can take a new fact."""
        from sintesis.deciding.destinations import Destinations

        return self._call(lambda s: [*map(str, Destinations(s.stores).agents)])

    def everything(
        self, accept: Sequence[str] = (), reject: Sequence[str] = (), report: str | None = None, only: bool = False
    ) -> Everything:
        """The choices that accept all that is open and has no Check line. Nothing changes until `decide` gets them."""
        ids = [[each] if isinstance(each, str) else each for each in (accept, reject)]
        return self._call(lambda s: s.decisions.everything(ids[0], ids[1], report, only))

    def decide(self, choices: Sequence[Choice], report: str | None = None, dry_run: bool = False) -> Ratified:
        """Apply choices from `pending`, each with its `accept` set."""
        return self._call(lambda s: s.decisions.apply([c for c in choices if c.accept is not None], dry_run, report))

    def obstacle(self, choice: Choice) -> str:
        """Why it can't be accepted, or nothing. Room is left aside, since another choice may make some."""
        return self._call(lambda s: s.decisions.obstacle([choice], with_room=False))

    def blocking(self, choices: list[Choice]) -> tuple[int, str] | None:
        """If the choices can't be applied together: the position of the one that stands in the way, and why."""
        return self._call(lambda s: s.decisions.blocking(choices))

    def space_after(self, choices: Sequence[Choice]) -> dict[StoreId, Space]:
        return self._call(lambda s: s.decisions.space_after(choices))

    def reach(self, filed: Filed, is_scheduled: bool = False) -> tuple[Reach, list[Choice]]:
        """What the summary of a new report may show and offer, and its open candidates."""
        from sintesis.deciding.choices import Choice
        from sintesis.setup.chat import reach

        found = self._call(lambda s: reach(s.places, s.settings.chat, is_scheduled and s.settings.hermes.enabled))
        return found, [Choice(c, c.text, report=filed.path.stem) for c in filed.report.decisions]

    def chat_command(self) -> str:
        """How the reader of what a tick prints can reply, if they can."""
        from sintesis.setup.chat import reach

        return self._call(lambda s: reach(s.places, s.settings.chat, s.settings.hermes.enabled).command)

    def refusal(self, sender: Sender | None) -> str:
        """Why they may not use the calls for a chat, which follow; or nothing."""
        from sintesis.deciding.admission import refusal

        return explained(lambda: refusal(sender, self._loaded().chat), None)

    def agenda(self, report: str = "", goes_on: bool = False) -> Agenda:
        return self._call(lambda s: s.remote.agenda(report, goes_on))

    def note_listed(self, filed: Filed, following: str) -> None:
        """Remember the id that `more` goes on from, or that none is left."""
        self._call(lambda s: s.remote.note_listed(filed, following))

    def explain(self, ids: Sequence[str], report: str = "") -> list[tuple[Choice, Status]] | WhichReport:
        return self._call(lambda s: s.remote.explain(ids, report))

    def answer(self, answer: Answer) -> Ratified | WhichReport | WhichWords:
        """`ratify`, except that it asks where the answer could be to an earlier report."""
        return self._call(lambda s: s.remote.decide(answer))

    def take_back(self, change: int | None = None) -> Changed | WhichChange:
        """`undo`, except that it asks unless the last change is the last that `answer` made."""
        return self._call(lambda s: s.remote.take_back(change))
