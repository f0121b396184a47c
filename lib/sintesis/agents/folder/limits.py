"""How much of a note its agent puts in a prompt, and which part it leaves out."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate
from pathlib import PurePath

from sintesis.agents.folder.notes import Block, Note, split_lines
from sintesis.records import Space, StoreId
from sintesis.text.index import MORE


def size_of(text: str) -> int:
    """Both agents are written in JavaScript, where an emoji is two characters and a Chinese character is one."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


@dataclass(frozen=True)
class Limit:
    """Of a longer note, the share `head` of the characters is taken from its start, and the rest from its end."""

    chars: int
    lines: int = 0  # 0 if any number is read
    head: float = 1.0
    overflow: str = ""  # from the note's folder: the note that takes what has no room. Without one, the archive does.
    notice: int = 0  # the characters that the agent spends on saying that it has cut the note

    def overflow_of(self, store: StoreId) -> StoreId | None:
        return StoreId(PurePath(store).parent / self.overflow) if self.overflow else None

    def space(self, content: str) -> Space:
        text = content.removeprefix("\ufeff").strip()
        return Space(size_of(text), self.chars, len(split_lines(text)) if self.lines else 0, self.lines)

    def unread_lines(self, content: str) -> range:
        """The lines, counted from 0, that are not read whole."""
        if not self.space(content).is_over:
            return range(0)
        lines = split_lines(content.removeprefix("\ufeff").rstrip())
        first = next(number for number, line in enumerate(lines) if line.strip())
        sizes, room = list(map(size_of, lines[first:])), self.chars - self.notice
        kept = bisect_right(list(accumulate(sizes)), room * self.head + 1)  # the last newline is not needed
        at_end = bisect_right(list(accumulate(reversed(sizes))), room * (1 - self.head))
        start = first + min(kept, self.lines or kept, len(sizes) - 1)
        return range(start, max(len(lines) - at_end, start + 1))

    def unread(self, note: Note) -> list[Block]:
        cut = self.unread_lines(note.content)
        return [block for block in note.blocks if block.start < cut.stop and cut.start < block.end] if cut else []


CLAUDE_INDEX = Limit(25_000, lines=200, overflow=MORE)  # checked against Claude Code 2.1.358
# Checked against OpenClaw 2026.9.6, whose memory search covers the folder memory/.
OPENCLAW_MEMORY = Limit(20_000, head=0.75, overflow=f"memory/{MORE}", notice=111)
OPENCLAW_USER = Limit(4_000, head=0.75, notice=104)
