"""`log`: the changes to memory, and the life of an entry."""

from dataclasses import dataclass, replace

from sintesis.records import fingerprint
from sintesis.records.report import Filed, Verdict
from sintesis.state.archive import matching_terms, query_terms
from sintesis.state.ledger import Life
from sintesis.writing.summary import Changed
from sintesis.writing.undo import undone
from sintesis.writing.writer import Writer


@dataclass(frozen=True)
class Story:
    """The life of an entry, with the changes at either end of it."""

    life: Life
    came: Changed
    went: Changed | None
    successor: Life | None
    verdict: Verdict | None  # of the last audit

    @property
    def where(self) -> str:
        return next((step.where for step in self.came.steps if step.store == self.life.store), self.life.store.name)


@dataclass(frozen=True)
class Log:
    changes: list[Changed]  # newest first
    stories: list[Story]
    audit: Filed | None  # the last one


def read_log(writer: Writer, audit: Filed | None, query: str, limit: int) -> Log:
    """Up to date with what others have done. Stories are told only of entries that match a query."""
    journal = writer.journal
    if not journal.is_empty():
        with writer.changing():
            writer.observe()
    undone_by = undone(done := journal.done())
    changes = {change.id: replace(Changed.of(change), undone_by=undone_by.get(change.id)) for change in done}
    found = [
        change
        for change in reversed(changes.values())
        if _has_all(query, " ".join([change.summary, *(f"{step.old or ''} {step.new or ''}" for step in change.steps)]))
    ]
    lives = {life.id: life for life in journal.ledger.lives()} if query else {}
    verdicts = {verdict.entry.place: verdict for verdict in audit.report.verdicts} if audit else {}
    stories = [
        Story(
            life,
            changes[life.came],
            changes.get(life.went or 0),
            lives.get(life.successor or 0),
            verdicts.get((life.store, fingerprint(life.text))),
        )
        for life in lives.values()
        if _has_all(query, life.text)
    ]
    return Log(found[:limit], stories[-limit:], audit)


def _has_all(query: str, text: str) -> bool:
    return query.casefold() in text.casefold() or 0 < matching_terms(query, text) == len(query_terms(query))
