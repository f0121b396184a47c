"""`log`: the changes to memory, and the life of an entry."""

from dataclasses import dataclass

from sintesis.records.changes import Change
from sintesis.services import Workspace
from sintesis.state.archive import matching_terms, query_terms
from sintesis.state.ledger import Life


@dataclass(frozen=True)
class Story:
    life: Life
    came: Change
    went: Change | None
    successor: Life | None


def changes_about(workspace: Workspace, query: str) -> list[Change]:
    """Newest first, and up to date with what others have done."""
    if not workspace.journal.is_empty():
        workspace.observe()
    return [
        change
        for change in reversed(workspace.journal.done())
        if not query
        or _has_all(query, " ".join([change.summary, *(f"{s.old or ''} {s.new or ''}" for s in change.steps)]))
    ]


def stories(workspace: Workspace, query: str) -> list[Story]:
    changes = {change.id: change for change in workspace.journal.done()}
    lives = {life.id: life for life in workspace.journal.ledger.lives()}
    return [
        Story(life, changes[life.came], changes.get(life.went or 0), lives.get(life.successor or 0))
        for life in lives.values()
        if _has_all(query, life.text)
    ]


def _has_all(query: str, text: str) -> bool:
    return query.casefold() in text.casefold() or 0 < matching_terms(query, text) == len(query_terms(query))
