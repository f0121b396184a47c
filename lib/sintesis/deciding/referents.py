"""Which report an id from a chat means. A message may be answered late, so the newest report is never just assumed."""

import re
import time
from dataclasses import dataclass, replace

from sintesis.errors import SintesisError
from sintesis.records import DAY
from sintesis.records.candidates import APPLIED, Candidate, Status
from sintesis.records.report import Filed
from sintesis.state.candidates import Candidates
from sintesis.state.exchanges import Exchanges, Focus
from sintesis.state.runs import Runs
from sintesis.translation import Phrase

_DECIDED = (*APPLIED, Status.REJECTED)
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

    def rivals(self, newest: Filed, ids: list[str]) -> list[Filed]:
        """The earlier reports that these ids could be an answer to, and in which they stand for something else."""
        kind, exchanged = newest.report.kind, self.exchanges.read()
        focus = exchanged.focus.get(kind, Focus("", ""))
        if focus.report == newest.report.marker:
            return []
        is_delivered = exchanged.delivered.get(kind) == newest.report.marker
        now = {candidate.id: candidate for candidate in newest.report.candidates}
        rivals, is_behind = [], False
        for filed in self.runs.filed(kind, most=_LOOKED_BACK)[1:]:
            is_focus = filed.report.marker == focus.report
            # The person has turned back to it since the newest was written, or has not been sent the newest.
            is_in_view = not is_delivered or (is_focus and focus.newest == newest.report.marker)
            others = [c for c in filed.report.candidates if c.id in ids and not _is_same(c, now.get(c.id))]
            if any(is_in_view or self._may_be_answered(candidate, is_behind) for candidate in others):
                rivals.append(filed)
            is_behind = is_behind or is_focus
        return rivals

    def note_delivered(self, filed: Filed) -> None:
        marked = {str(filed.report.kind): filed.report.marker}
        self.exchanges.update(lambda before: replace(before, delivered=before.delivered | marked))

    def note_focus(self, filed: Filed) -> None:
        newest = self.runs.newest_report(filed.report.kind) or filed
        marked = {str(filed.report.kind): Focus(filed.report.marker, newest.report.marker)}
        self.exchanges.update(lambda before: replace(before, focus=before.focus | marked))

    def _may_be_answered(self, candidate: Candidate, is_behind: bool) -> bool:
        """`is_behind` if the person has answered a later report. A fresh decision may be sent twice, or regretted."""
        status = self.candidates.status(candidate)
        if status in _DECIDED:
            return time.time() - self.candidates.decided_at(candidate) < DAY
        return status is Status.OPEN or not is_behind


def _is_same(earlier: Candidate, later: Candidate | None) -> bool:
    return later is not None and (earlier.number, earlier.text) == (later.number, later.text)
