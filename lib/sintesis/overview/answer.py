"""The answer to "can I trust my memory?" as lines for a terminal or a phone."""

from collections.abc import Sequence
from typing import NamedTuple

from sintesis.overview.status import Standing
from sintesis.overview.trust import Trust
from sintesis.overview.weeks import Week
from sintesis.translation import ENGLISH, Language

_CELLS = 8


class _Marks(NamedTuple):
    full: str
    free: str


def trust_lines(standing: Standing, language: Language = ENGLISH, only_ascii: bool = False) -> list[str]:
    """Short sentences, an empty line and the chart. That needs a font of fixed width, and 38 columns of it."""
    _ = language
    if standing.trust is None:
        lines = [_("Memory can't be read just now, so nothing is counted.")]
    else:
        lines = _counts(standing.trust, _)
    if standing.audit:
        day = standing.audit.report.today
        days = (standing.today - day).days
        ago = _("Last audit: {day}, {days:#day} ago.", day=day, days=days)
        lines.append(ago if days > 0 else _("Last audit: {day}.", day=day))
    else:
        lines.append(_("No audit has been made yet."))
    if any(week.space or week.accepted or week.rejected for week in standing.weeks):
        lines += ["", *_chart(standing.weeks, _, _Marks("#", ".") if only_ascii else _Marks("█", "░"))]
    return lines


def _counts(trust: Trust, _: Language) -> list[str]:
    if not trust.entries:
        return [_("Memory is empty.")]
    lines = [_("Your words confirm {n:,} of {all:#entry/entries}.", n=trust.confirmed, all=trust.entries)]
    if trust.partly_confirmed:
        lines.append(_("{n:,} {n:?is/are} confirmed only in part.", n=trust.partly_confirmed))
    lines.append(_("{n:,} {n:?is/are} unchecked.", n=trust.unchecked))
    if trust.stale:
        lines.append(_("{n:,} {n:?looks/look} stale, and {n:?is/are} undecided.", n=trust.stale))
    return lines


def _chart(weeks: Sequence[Week], _: Language, marks: _Marks) -> list[str]:
    most = max(_CELLS, *(week.accepted + week.rejected for week in weeks))
    # Translators: a chart's headings, of at most 18 and 19 characters.
    lines = [f"{_('Week, fullest file'):<19}{_('+accepted -rejected')}"]
    for before, week in zip([None, *weeks], weeks, strict=False):
        if before and (week.monday - before.monday).days > 7:
            lines.append("...")
        size = _("not known")
        if (share := week.fullness) is not None:
            cells = min(_cells(share, 1), _CELLS if share >= 1 else _CELLS - 1)
            size = f"{(marks.full * cells).ljust(_CELLS, marks.free)} {share:>4.0%}"
        decided = ""
        if week.accepted or week.rejected:
            bar = "+" * _cells(week.accepted, most) + "-" * _cells(week.rejected, most)
            decided = f"{bar:<{_CELLS + 1}} +{week.accepted} -{week.rejected}"
        lines.append(f"{week.week[-3:]} {size:<13}  {decided}".rstrip())
    return lines


def _cells(part: float, whole: float) -> int:
    """Anything at all takes one."""
    return max(round(_CELLS * part / whole), 1) if part else 0
