"""A session's records as the tree that they form: each names its parent, and a rewind starts a branch."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sintesis.agents.claude_code.events import Event, Kind, event_of
from sintesis.agents.transcripts.lines import Line

_MOST_STEPS = 2_000
_MOST_EARLIER_LINES = 2_000
_ENOUGH_CHARS = 4_000


class _Node(NamedTuple):
    parent: str
    event: Event


class Thread:
    """`earlier` gives the lines before those that are added, last first. They are read only as far as needed."""

    def __init__(self, earlier: Iterator[Line]) -> None:
        self._nodes: dict[str, _Node] = {}
        self._earlier = islice(earlier, _MOST_EARLIER_LINES)

    def add(self, line: Line, event: Event) -> None:
        if line.record and isinstance(name := line.record.get("uuid"), str):
            # Compaction cuts the chain, and notes where it led.
            parent = line.record.get("parentUuid") or line.record.get("logicalParentUuid") or ""
            self._nodes.setdefault(name, _Node(str(parent), event))

    def turn_before(self, name: str) -> str:
        """The end of what the agent last said, unless the person spoke in between. Each block is a record."""
        said = ""
        for event in self._above(name):
            if event.kind is Kind.AGENT and event.text:
                said = f"{event.text}\n\n{said}"
            elif said or event.kind in (Kind.PROMPT, Kind.MID_TURN, Kind.OVERSIZED, Kind.ANSWERS):
                break
            if len(said) > _ENOUGH_CHARS:
                break
        return said.strip()[-_ENOUGH_CHARS:]

    def was_asked(self, name: str, call: str) -> bool:
        """Any tool's result could have the form of answers."""
        return any(event.kind is Kind.AGENT and call in event.calls for event in islice(self._above(name), 50))

    def withdrawn(self) -> set[str]:
        """Prompts that were cancelled before any answer, and in whose place another was sent."""
        followed: set[str] = set()
        for node in self._nodes.values():
            name = node.parent if node.event.kind in (Kind.AGENT, Kind.PROMPT, Kind.MID_TURN) else ""
            while name in self._nodes and name not in followed:
                followed.add(name)
                name = self._nodes[name].parent
        found: set[str] = set()
        waiting: dict[str, list[str]] = {}
        for name, node in self._nodes.items():
            if node.event.kind is Kind.PROMPT and name in followed:
                found.update(waiting.pop(node.parent, ()))
            elif node.event.kind is Kind.PROMPT and node.parent:  # having none shows no branch
                waiting.setdefault(node.parent, []).append(name)
        return found

    def _above(self, name: str) -> Iterator[Event]:
        node = self._nodes.get(name)
        for _ in range(_MOST_STEPS):
            if not node or not node.parent:
                return
            while node.parent not in self._nodes and (line := next(self._earlier, None)):
                self.add(line, event_of(line))
            if node := self._nodes.get(node.parent):
                yield node.event
