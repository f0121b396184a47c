"""The one door. The command line, and any other program, does everything through `Sintesis`.

An idle tick pays for importing this module, so everything else is imported where it is used.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sintesis.calls.changes import ChangeCalls
from sintesis.calls.decisions import DecisionCalls
from sintesis.calls.overview import OverviewCalls
from sintesis.calls.setup import SetupCalls
from sintesis.calls.tasks import TaskCalls
from sintesis.errors import SintesisError as SintesisError
from sintesis.errors import UsageError as UsageError
from sintesis.translation import ENGLISH as ENGLISH
from sintesis.translation import Language as Language
from sintesis.translation import Phrase as Phrase

if TYPE_CHECKING:
    from sintesis.deciding.choices import Choice as Choice
    from sintesis.deciding.everything import Everything as Everything
    from sintesis.deciding.remote import WhichChange as WhichChange
    from sintesis.deciding.remote import WhichReport as WhichReport
    from sintesis.deciding.remote import WhichWords as WhichWords
    from sintesis.deciding.service import Ratified as Ratified
    from sintesis.overview.answer import trust_lines as trust_lines
    from sintesis.overview.log import Story as Story
    from sintesis.overview.status import Standing as Standing
    from sintesis.probe.series import Comparison as Comparison
    from sintesis.probe.series import Finding as Finding
    from sintesis.records import Check as Check
    from sintesis.records import LaneName as LaneName
    from sintesis.records import where as where
    from sintesis.records.calendar import Calendar as Calendar
    from sintesis.records.candidates import Candidate as Candidate
    from sintesis.records.candidates import Evidence as Evidence
    from sintesis.records.changes import Step as Step
    from sintesis.records.chat import Answer as Answer
    from sintesis.records.chat import Reach as Reach
    from sintesis.records.chat import Sender as Sender
    from sintesis.records.chat import slash_command as slash_command
    from sintesis.records.report import Filed as Filed
    from sintesis.records.report import Verdict as Verdict
    from sintesis.render.change import needs_question as needs_question
    from sintesis.render.places import Namer as Namer
    from sintesis.render.places import by_note as by_note
    from sintesis.render.places import main_first as main_first
    from sintesis.render.report import cost as cost
    from sintesis.setup.agents import Found as Found
    from sintesis.setup.init import Installed as Installed
    from sintesis.setup.init import Survey as Survey
    from sintesis.setup.offers import Offer as Offer
    from sintesis.tasks.outcome import Outcome as Outcome
    from sintesis.text.difference import Piece as Piece
    from sintesis.text.difference import around_quote as around_quote
    from sintesis.text.difference import difference as difference
    from sintesis.text.difference import marked as marked
    from sintesis.text.plain import plain as plain
    from sintesis.text.plain import plain_pair as plain_pair
    from sintesis.text.plain import without_front_matter as without_front_matter
    from sintesis.text.words import count as count
    from sintesis.text.words import one_line as one_line
    from sintesis.text.words import printable as printable
    from sintesis.writing.summary import Changed as Changed

_FOR_FRONT_ENDS = {"LaneName": "records", "count": "text.words", "one_line": "text.words", "printable": "text.words"}
_FOR_FRONT_ENDS |= dict.fromkeys(("Piece", "around_quote", "difference", "marked"), "text.difference")
_FOR_FRONT_ENDS |= {"trust_lines": "overview.answer", "where": "records", "needs_question": "render.change"}
_FOR_FRONT_ENDS |= dict.fromkeys(("Namer", "by_note", "main_first"), "render.places") | {"cost": "render.report"}
_FOR_FRONT_ENDS |= dict.fromkeys(("plain", "plain_pair", "without_front_matter"), "text.plain")
_FOR_FRONT_ENDS |= dict.fromkeys(("Answer", "Reach", "Sender", "slash_command"), "records.chat")
_FOR_FRONT_ENDS |= dict.fromkeys(("WhichChange", "WhichReport", "WhichWords"), "deciding.remote")


def __getattr__(name: str) -> Any:
    if name not in _FOR_FRONT_ENDS:
        raise AttributeError(name)
    return getattr(import_module(f"sintesis.{_FOR_FRONT_ENDS[name]}"), name)


class Sintesis(TaskCalls, DecisionCalls, ChangeCalls, OverviewCalls, SetupCalls):
    """Finds homes and settings as the command does. A keyword overrides a setting; a dictionary, some of a table.

    Each call reads the settings anew and leaves nothing open. Results are redacted, and failures are SintesisError.
    """
