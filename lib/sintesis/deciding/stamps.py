"""Showing decisions in a report's file. Only a candidate's box, and a stamp after its id, are ever written there."""

import logging
import os
import re
import stat
from collections.abc import Iterable

from sintesis import limits
from sintesis.deciding.ticks import Box, Stamp, read_boxes, read_marker
from sintesis.errors import SintesisError
from sintesis.records.candidates import APPLIED, Status
from sintesis.records.report import Filed
from sintesis.state.candidates import Candidates
from sintesis.textfile import decode, read_bytes, write_atomically
from sintesis.translation import Language

log = logging.getLogger(__name__)
_LINE_END = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")


def show_decisions(reports: Iterable[Filed], candidates: Candidates, language: Language) -> None:
    """The decisions are stored by now, so a file that can't take them is only told of. Hold the change lock."""
    for filed in reports:
        try:
            if filed.path.exists():  # a lost one gets them when it is rendered again
                _update(filed, candidates, language)
        except (SintesisError, OSError) as error:
            why = error.problem if isinstance(error, SintesisError) else f"{error.strerror}."
            log.warning("The decision stands, but %s could not be updated to show it: %s", filed.path.name, why)


def stamped(text: str, filed: Filed, candidates: Candidates, language: Language) -> str:
    """The text with each candidate's status. Every other byte stays, line ends and the person's own ticks too."""
    plain, lines = decode(text.encode(), filed.path), _LINE_END.split(text)
    if read_marker(plain, filed.path) not in (None, filed.report.marker):
        return text
    boxes = read_boxes(plain, filed.path, unboxed=[c.id for c in filed.report.candidates if c.action == "none"])
    for candidate in filed.report.candidates:
        if box := boxes.get(candidate.id):
            lines[box.line - 1] = _showing(candidates.status(candidate), box, lines[box.line - 1], language)
    return "".join(lines)


def _update(filed: Filed, candidates: Candidates, language: Language) -> None:
    data = read_bytes(filed.path, limits.REPORT_BYTES)
    decode(data, filed.path)  # refuses any encoding but UTF-8
    if (updated := stamped(data.decode(), filed, candidates, language).encode()) == data:
        return
    mode = stat.S_IMODE(filed.path.stat().st_mode)
    if not (mode & stat.S_IWUSR and os.access(filed.path, os.W_OK)):
        raise SintesisError("it is read-only.", "")
    if read_bytes(filed.path, limits.REPORT_BYTES) != data:
        raise SintesisError("it is being edited.", "")
    write_atomically(filed.path, updated, mode)


def _showing(status: Status, box: Box, line: str, _: Language) -> str:
    """A box is filled in only where the person left it empty, and is emptied only where we filled it in."""
    is_theirs = bool(box.mark) and not box.is_filled_by_us
    mark = None if is_theirs or not box.mark else " "
    if status in APPLIED:
        words = _("accepted") if status is Status.ACCEPTED else _("accepted as edited")
        return (
            box.written(line, None, Stamp.TICKED, words) if is_theirs else box.written(line, "x", Stamp.ACCEPTED, words)
        )
    if status is Status.REJECTED:
        words = _("rejected")
        return (
            box.written(line, None, Stamp.CROSSED, words)
            if is_theirs
            else box.written(line, "-", Stamp.REJECTED, words)
        )
    if status is Status.UNDONE or (box.stamp and is_theirs and box.rejected):
        return box.written(line, mark, Stamp.UNDONE, _("undone"))
    return box.written(line, mark) if box.stamp else line
