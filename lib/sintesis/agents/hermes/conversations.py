"""What the user typed to Hermes in a window of time, read from its state.db."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from sintesis.agents.database import columns, read_only
from sintesis.agents.hermes import markers
from sintesis.agents.hermes.bookmark import Bookmark, advance, late_rows, redated
from sintesis.agents.hermes.copies import longest_run, originals
from sintesis.agents.hermes.owner import Past, attribute
from sintesis.agents.hermes.rows import Row, Rows
from sintesis.agents.hermes.sessions import Session, Sessions
from sintesis.errors import SintesisError
from sintesis.records import Message, Window

_REQUIRED = {
    "sessions": {"id", "source", "started_at"},
    "messages": {"id", "session_id", "role", "content", "timestamp"},
}
# How far outside the window to look for other copies of a message: see _earlier.
_OPENING_ROWS = 20
_SPARE_ROWS_IN_ALL = 5_000
_SPARE_ROWS_EACH = 100
# How many of a chat's latest rows before the window show who else writes in it.
_PAST_ROWS = 20


@dataclass(frozen=True)
class Reading:
    """`doubtful` counts messages left out because they may be from another of the `people` who appeared."""

    messages: list[Message]
    doubtful: int
    people: list[str]
    bad_rows: int
    oversized: int
    mark: str


def read_messages(
    path: Path,
    window: Window,
    sources: Sequence[str],
    owner: Sequence[str],
    mark: str | None = "",
    *,
    both_sides: bool = True,
) -> Reading:
    """The owner's messages in time order, each once, unwrapped but not redacted.

    Given the previous reading's `mark`, they include those that were stored since then under an earlier time.
    With None, no mark is made. Each has the agent's turn before it; `both_sides` adds the answers to `clarify`.
    """
    wanted = {source.strip().lower() for source in sources}
    bookmark = Bookmark.parse(mark or "")
    # A look at days that were read before leaves what is new to the run that reads on from the mark.
    looks_back = bookmark is not None and window.end < bookmark.end
    with read_only(path) as database:
        require_schema(database, path)
        rows, sessions = Rows(database, with_answers=both_sides), Sessions(database)
        late = late_rows(rows, bookmark, window) if bookmark and not looks_back else {}
        active = [sessions[name] for name in dict.fromkeys([*rows.active_sessions(window), *late])]
        lineages: dict[str, list[Session]] = defaultdict(list)
        for session in active:
            if is_read(session, wanted):
                lineages[session.root].append(session)
        spare = max(_SPARE_ROWS_EACH, _SPARE_ROWS_IN_ALL // max(len(lineages), 1))
        read: list[Row] = []
        typed: list[Row] = []
        for lineage in lineages.values():
            new, known = _new_rows(rows, sessions, lineage, window, late, bookmark)
            typed += (row for row in _typed(rows, sessions, lineage, window, new, spare) if row.id not in known)
            read += new
        recent = {*active, *(sessions[name] for name in rows.new_sessions(window))}
        rows.count_undated([session.id for session in recent if is_read(session, wanted)])
        said = [(session := sessions[row.session], _message(row, session, rows.agent_turn(row))) for row in typed]
        past = _past(rows, sessions, {session for session, _ in said}, window)
        if mark is not None and not looks_back:
            mark = str(advance(rows, bookmark, window, read, markers.MACHINE_SOURCES - wanted))
    owned = attribute(said, past, owner, unlabelled={row.id for row in typed if row.question is not None})
    messages = sorted(owned.messages, key=lambda message: (message.time, message.id))
    return Reading(messages, owned.doubtful, owned.people, rows.bad, rows.oversized, mark or "")


def check_database(path: Path) -> str:
    """A short description. It reads a few pages only, so damage elsewhere shows when messages are read."""
    with read_only(path) as database:
        require_schema(database, path)
        database.execute("SELECT source FROM sessions ORDER BY rowid DESC LIMIT 1").fetchall()
        database.execute("SELECT role FROM messages ORDER BY id DESC LIMIT 1").fetchall()
        (count,) = database.execute("SELECT count(*) FROM sessions").fetchone()
        description = f"{path}: {count:,} session{'' if count == 1 else 's'}"
        if "version" in columns(database, "schema_version"):
            description += f", schema {database.execute('SELECT max(version) FROM schema_version').fetchone()[0]}"
    return description


def require_schema(database: Database, path: Path) -> None:
    for table, required in _REQUIRED.items():
        present = columns(database, table)
        if missing := sorted(required - present):
            lack = f"its table {table} has no {', '.join(missing)}" if present else f"it has no table {table}"
            raise SintesisError(
                f"{path} is not Hermes's database: {lack}.",
                "Name the home of Hermes 0.13 or later with --hermes-home or HERMES_HOME.",
            )


def is_read(session: Session, wanted: set[str]) -> bool:
    if wanted:
        named = not wanted.isdisjoint((session.source, *markers.ALSO_NAMED.get(session.source, ())))
        return named and (session.source in markers.MACHINE_SOURCES or not session.delegated)
    return session.source not in markers.MACHINE_SOURCES and not session.delegated


def _message(row: Row, session: Session, agent: str) -> Message:
    return Message(row.id, str(session.root), session.source, row.time, row.text, agent=agent)


def _past(rows: Rows, sessions: Sessions, speaking: set[Session], window: Window) -> Past:
    remote = [session for session in speaking if session.source not in markers.LOCAL_SOURCES]
    oldest = {(one.root, one.source): one for one in sorted(remote, key=lambda one: one.started, reverse=True)}
    chats = [session for session in oldest.values() if session.shared is not False]
    earlier = {row for chat in chats for row in _earlier(rows, sessions, [chat], window.start, _PAST_ROWS)}
    others = sessions.of_each_user({one.source for one in remote}, window.end, [one.id for one in remote])
    return Past(others, [(sessions[row.session], row.text) for row in earlier if row.text and not row.question])


def _new_rows(
    rows: Rows,
    sessions: Sessions,
    lineage: list[Session],
    window: Window,
    late: dict[str, list[int]],
    bookmark: Bookmark | None,
) -> tuple[list[Row], set[int]]:
    """The lineage's rows that are in the window or came late, and the ids of those that only look new."""
    new: list[Row] = []
    known: set[int] = set()
    for session in lineage:
        goals = sessions.delegated_goals(session)
        found = sorted(row for row in rows.within(session.id, window) if row.text not in goals)
        if bookmark:
            known.update(row.id for row in redated(rows, bookmark, session.id, found))
        if session.id in late:
            found += (
                row
                for row in rows.numbered(late[session.id])
                if row.text not in goals and not _kept_its_time(rows, sessions, row)
            )
        new += found
    return new, known


def _kept_its_time(rows: Rows, sessions: Sessions, row: Row) -> bool:
    """Whether it is a copy that bears its original's time, as those of a conversation loaded from the database do."""
    twins = (twin for one in sessions.ancestry(sessions[row.session]) for twin in rows.at(one.id, row.time))
    return any(twin.id < row.id and twin.text == row.text for twin in twins)


def _typed(
    rows: Rows, sessions: Sessions, lineage: list[Session], window: Window, new: list[Row], spare: int
) -> list[Row]:
    """Those of the new rows that are no copy, unless they were undone."""
    if not any(row.text for row in new):
        return []
    reach = 2 * longest_run(new) + spare
    starts = {window.start, min(window.start, min(new).time)}
    around = {*new, *(row for start in starts for row in _earlier(rows, sessions, lineage, start, reach))}
    parents = {row.session: sessions[row.session].parent for row in around}
    ids = {row.id for row in new}
    typed = [row for row in originals(around, parents) if row.id in ids]
    carried: set[str] = set()
    if any(row.undone for row in typed):  # later releases mark the original of a carried-over message as undone
        later = (row for session in lineage for row in rows.after(session.id, window.end, reach))
        carried = {row.text for row in later if not row.undone}
    return [row for row in typed if not row.undone or row.text in carried]


def _earlier(rows: Rows, sessions: Sessions, lineage: list[Session], start: float, reach: int) -> Iterator[Row]:
    """The rows before the window that could have been copied into it.

    Hermes copies a conversation's opening and an unbroken run of its latest messages. That run is no longer than the
    copies in the window, so the search follows the size of the week, however old the conversation is.
    """
    visited: set[str] = set()
    for session in lineage:
        left = reach
        for ancestor in sessions.ancestry(session):
            if left <= 0 or ancestor.id in visited:
                break
            visited.add(ancestor.id)
            latest = list(rows.before(ancestor.id, start, left, newest=True))
            yield from latest
            yield from rows.before(ancestor.id, start, _OPENING_ROWS, newest=False)
            left -= len(latest)
    yield from rows.before(lineage[0].root, start, _OPENING_ROWS, newest=False)
