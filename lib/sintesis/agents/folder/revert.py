"""Taking one rewrite back out of a note that may have been edited since."""

from collections import Counter
from difflib import SequenceMatcher

from sintesis.agents.folder.notes import split_lines
from sintesis.agents.store import Conflict
from sintesis.records.changes import Rewrite, Step
from sintesis.translation import Phrase


def reverted(rewrite: Rewrite, current: str | None, strict: bool, name: str = "") -> str | None:
    if current in (rewrite.after, rewrite.before):
        return rewrite.before
    if current is None or rewrite.after is None or (rewrite.before is None and not strict):
        if strict:
            what = Phrase("has been removed since") if current is None else Phrase("exists again, with other content")
            raise Conflict(rewrite.store, "the file", what, name)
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
            raise Conflict(rewrite.store, "".join(after[start:end]), name=name)
    return "".join([line if line.endswith("\n") else line + newline for line in lines[:-1]] + lines[-1:])


def is_made(step: Step, rewrite: Rewrite) -> bool:
    """Whether the rewrite takes a line of the step's old text out of the note, or puts in one of its new text."""

    def lines(text: str | None) -> Counter[str]:
        return Counter(filter(None, map(str.strip, split_lines(text or ""))))

    if step.as_file:
        return (rewrite.before is None) != (rewrite.after is None)
    had, has = lines(rewrite.before), lines(rewrite.after)
    return bool(lines(step.old) & (had - has) or lines(step.new) & (has - had))


def _compare(first: list[str], second: list[str]) -> "SequenceMatcher[str]":
    return SequenceMatcher(None, [line.rstrip("\r\n") for line in first], [line.rstrip("\r\n") for line in second])
