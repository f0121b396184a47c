"""What is said of memory that its agent no longer reads whole, or soon won't."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sintesis.agents.folder.limits import Limit
from sintesis.agents.folder.notes import Note
from sintesis.agents.folder.store import Folder
from sintesis.records import AgentName, Check, Space
from sintesis.records.notices import Notice
from sintesis.records.notices.folders import Folders
from sintesis.text.bare import bare
from sintesis.text.words import count, one_line

_MOST_WARNINGS = 3
_COMPACT = "`sintesis compact` proposes ways to make room."


def worded(space: Space) -> Notice:
    if not space.line_limit:
        return Folders.CHARS(used=space.used, limit=space.limit)
    return Folders.LINES(lines=space.lines, line_limit=space.line_limit, used=space.used, limit=space.limit)


def past_limits(folders: Sequence[Folder]) -> list[Notice]:
    """The warnings of a report, which has room for only a few."""
    found = [notice for folder in folders for note, limit in folder.limited() if (notice := _past(folder, note, limit))]
    if len(found) > _MOST_WARNINGS:
        return [*found[: _MOST_WARNINGS - 1], Folders.MORE_PAST_LIMIT(files=len(found) - _MOST_WARNINGS + 1)]
    return found


def folder_checks(folders: Sequence[Folder]) -> Iterator[Check]:
    """One line for each agent, and a warning for each file that is nearly full, too long or unreadable."""
    files: dict[AgentName, int] = defaultdict(int)
    warnings = []
    for folder in folders:
        if folder.scope:
            files[folder.scope.agent] += len(folder.notes())
        for note, limit in folder.limited():
            if past := _past(folder, note, limit):
                warnings.append(Check("too long", True, str(past), _COMPACT))
            elif (space := limit.space(note.content)).is_crowded:
                warnings.append(Check(note.where, True, f"{space} ({space.share:.0%} full)", _COMPACT))
        remedy = "Until it can be read, it is neither checked nor searched."
        warnings += [Check("unreadable", True, str(notice), remedy) for notice in folder.skipped.values()]
    yield from (Check(f"{agent.brand} memory", True, count(total, "file")) for agent, total in files.items())
    yield from warnings


def _past(folder: Folder, note: Note, limit: Limit) -> Notice | None:
    if not (cut := limit.unread_lines(note.content)):
        return None
    unread = limit.unread(note)
    first = next((block for block in unread if not block.heading_level), unread[0] if unread else None)
    wording = Folders.PAST_LIMIT if folder.scope else Folders.MAY_BE_PAST_LIMIT
    return wording(
        store=note.where,
        space=worded(limit.space(note.content)),
        agent=folder.reader.brand,
        first=cut.start + 1,
        last=cut.stop,
        text=one_line(bare(note.entry(first).text), 60) if first else "",
    )
