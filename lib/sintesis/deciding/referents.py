"""Which report an id from a chat means. A message may be answered late, so the newest report is never just assumed."""

import re
import time
from dataclasses import dataclass, replace

from sintesis.errors import SintesisError
from sintesis.records.candidates import Candidate, Status
from sintesis.records.report import Filed
from sintesis.state.candidates import Candidates
from sintesis.state.exchanges import Exchanged, Exchanges, Focus
from sintesis.state.runs import Runs
from sintesis.translation import Phrase

_LOOKED_BACK = 12  # reports; a candidate stays open for eight weeks


@dataclass(frozen=True)
class Referents:
    runs: Runs
    candidates: Candidates
    exchanges: Exchanges

    def full_name(self, typed: str) -> str:
        """A report's name in any letter case. The year may be left out, if that leaves no doubt."""
        names = sorted(self.runs.report_names(), reverse=True)
        if exact := [name for name in names if name.lower() == typed.lower()]:
            return exact[0]
        alike = [name for name in names if re.fullmatch(rf"\d{{4}}-{re.escape(typed)}(-\d+)?", name, re.IGNORECASE)]
        alike = [name for name in alike if name[:4] == alike[0][:4]]
        if len(alike) == 1:
            return alike[0]
        raise SintesisError(
            Phrase("{name} is not the whole name of a report. Nothing was changed.", name=typed),
            Phrase("The nearest are: {names}", names=", ".join((alike or names)[:3])) if names else "",
        )

    def rivals(self, newest: Filed, ids: list[str], sent: float | None = None) -> list[Filed]:
        """The earlier reports that these ids could be an answer to, and in which they stand for something else.

        A message that was `sent` before the person turned to a report has waited in a queue, and knows nothing of it.
        """
        focus = self.exchanges.read().focus.get(newest.report.kind)
        seen = focus.report if focus and (sent is None or sent >= focus.since) else ""
        if seen == newest.report.marker:
            return []
        now = {candidate.id: candidate for candidate in newest.report.candidates}
        rivals, is_behind = [], False  # behind the one that they last turned to, only what is open can be meant
        for filed in self.runs.filed(newest.report.kind, most=_LOOKED_BACK)[1:]:
            others = [c for c in filed.report.candidates if c.id in ids and not _is_same(c, now.get(c.id))]
            if any(not is_behind or self.candidates.status(candidate) is Status.OPEN for candidate in others):
                rivals.append(filed)
            is_behind = is_behind or filed.report.marker == seen
        return rivals

    def note_focus(self, filed: Filed) -> None:
        kind, marker = str(filed.report.kind), filed.report.marker

        def turned(before: Exchanged) -> Exchanged:
            is_new = kind not in before.focus or before.focus[kind].report != marker
            return replace(before, focus=before.focus | {kind: Focus(marker, time.time())}) if is_new else before

        self.exchanges.update(turned)


def _is_same(earlier: Candidate, later: Candidate | None) -> bool:
    return later is not None and (earlier.number, earlier.text) == (later.number, later.text)
