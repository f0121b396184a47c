"""What the lane asks of a model, so that a weaker one can stand in for the pretrained one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from sintesis.text.spans import Span

# The order is that of the trained heads' rows.
KINDS = (
    *("fact", "update", "noise", "task", "transient", "hypothetical"),
    *("roleplay", "pasted", "sarcasm", "third", "retraction"),
)
_DURABLE = ("fact", "update")
RELATIONS = ("overturns", "detail", "restates", "mentions", "other")


@dataclass(frozen=True)
class Reading:
    """The chance that a text is of each kind, and that each stretch of it is part of a durable statement."""

    kinds: Mapping[str, float]
    stretches: Sequence[tuple[Span, float]]

    @property
    def durable(self) -> float:
        return sum(self.kinds[kind] for kind in _DURABLE)

    def with_durable(self, durable: float) -> "Reading":
        """The kinds scaled, each side in proportion, so that the durable ones add up to this chance."""
        others = sum(chance for kind, chance in self.kinds.items() if kind not in _DURABLE)
        up, down = durable / self.durable, (1 - durable) / others
        return Reading(
            {k: chance * (up if k in _DURABLE else down) for k, chance in self.kinds.items()}, self.stretches
        )


@dataclass(frozen=True)
class Bars:
    """A judge's thresholds, chosen on the development weeks. The last three are on its scale of closeness."""

    durable: float
    overturns: float
    related: float
    same_topic: float
    same_fact: float


class Judge(Protocol):
    bars: Bars

    def read(self, texts: Sequence[str]) -> list[Reading]: ...

    def closeness(self, texts: Sequence[str], others: Sequence[str]) -> list[list[float]]:
        """A row for each text: how near it is to each of the others, up to 1."""

    def relate(self, pairs: Sequence[tuple[str, str]]) -> list[dict[str, float]]:
        """For each entry and message, the chance of each relation."""
