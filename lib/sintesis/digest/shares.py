"""Sharing something scarce, so that no busy agent crowds out the rest."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


def in_turns(items: Iterable[T], whose: Callable[[T], Hashable], size: Callable[[T], int] = lambda _: 1) -> list[T]:
    """Each owner's items keep their order, and the owner that has had least comes next."""
    had: dict[Hashable, int] = defaultdict(int)
    placed = []
    for item in items:
        placed.append((had[whose(item)], item))
        had[whose(item)] += size(item)
    return [item for _, item in sorted(placed, key=lambda each: each[0])]


def shares(needs: Mapping[K, int], room: int) -> dict[K, int]:
    """Equal shares of the room. What one doesn't need goes to the others."""
    found = {}
    for position, name in enumerate(sorted(needs, key=needs.__getitem__)):
        found[name] = min(needs[name], room // (len(needs) - position))
        room -= found[name]
    return found
