"""Taking one rewrite back out of a file that may have been edited since."""

from collections import Counter
from difflib import SequenceMatcher

from sintesis.agents.folder.notes import split_lines
from sintesis.errors import SintesisError
from sintesis.records import in_folder, name_of
from sintesis.records.changes import Rewrite
from sintesis.secrets.redact import redact
from sintesis.text import entry_file
from sintesis.text.words import one_line


class Conflict(SintesisError):
    def __init__(self, store: str, text: str, what: str = "has been changed or removed since") -> None:
        super().__init__(
            f"That can't be taken back: in {name_of(store)}, “{one_line(redact(text), 120)}” {what}. "
            "Nothing was changed.",
            "Undo the later change first (`sintesis log` lists them), or bring back one entry with `sintesis restore`.",
        )
        self.text = text


def reverted(rewrite: Rewrite, current: str | None, strict: bool = True) -> str | None:
    """The old content exactly if the file is as the rewrite left it; otherwise later edits stay.

    When not strict, a part that can't be reversed is left as it is, where otherwise it would be a Conflict.
    """
    if current == rewrite.after or (current == rewrite.before and (in_folder(rewrite.store) or not strict)):
        return rewrite.before
    if in_folder(rewrite.store):
        return _revert_lines(rewrite, current, strict)
    return _revert_entries(rewrite, current, strict)


def _revert_entries(rewrite: Rewrite, current: str | None, strict: bool) -> str | None:
    before, after, entries = map(entry_file.parse, (rewrite.before, rewrite.after, current))
    for added in (Counter(after) - Counter(before)).elements():
        if added in entries:
            entries.remove(added)
        elif strict:
            raise Conflict(rewrite.store, added)
    position, kept = 0, set(after)
    for entry in before:
        if entry in entries:
            position = entries.index(entry) + 1
        elif entry not in kept:
            entries.insert(position, entry)
            position += 1
    return current if entries == entry_file.parse(current) else entry_file.join(entries)


def _revert_lines(rewrite: Rewrite, current: str | None, strict: bool) -> str | None:
    if current is None or rewrite.after is None:
        if strict:
            what = "has been removed since" if current is None else "exists again, with other content"
            raise Conflict(rewrite.store, "the file", what)
        return current
    before, after, lines = (split_lines(text or "") for text in (rewrite.before, rewrite.after, current))
    now_at = {
        old + offset: new + offset
        for old, new, size in _compare(after, lines).get_matching_blocks()
        for offset in range(size)
    }
    had, left, has = (Counter(line.strip() for line in version) for version in (before, after, lines))
    newline = "\r\n" if "\r\n" in current else "\n"
    for tag, start, end, old_start, old_end in reversed(_compare(after, before).get_opcodes()):
        if tag == "equal":
            continue
        earlier = next((now_at[line] + 1 for line in range(start - 1, -1, -1) if line in now_at), 0)
        position = now_at.get(start, earlier) if end > start else earlier
        wanted = {line.strip() for line in before[old_start:old_end]} - {""}
        is_back = bool(wanted) and all(has[line] >= had[line] > left[line] for line in wanted)
        if all(now_at.get(line) == position + line - start for line in range(start, end)):
            lines[position : position + end - start] = [] if is_back else before[old_start:old_end]
        elif strict and not is_back:
            raise Conflict(rewrite.store, "".join(after[start:end]))
    return "".join([line if line.endswith("\n") else line + newline for line in lines[:-1]] + lines[-1:])


def _compare(first: list[str], second: list[str]) -> "SequenceMatcher[str]":
    return SequenceMatcher(None, [line.rstrip("\r\n") for line in first], [line.rstrip("\r\n") for line in second])
