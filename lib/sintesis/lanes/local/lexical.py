"""The weaker judge, which needs no download: it knows wording, not meaning."""

import json
from collections.abc import Sequence
from pathlib import Path

from sintesis.digest.durability import pieces, shipped_cues
from sintesis.lanes.local.inputs import typed
from sintesis.lanes.local.judge import RELATIONS, Bars, Reading
from sintesis.lanes.local.key_words import key_words
from sintesis.text.cues import Cues
from sintesis.text.spans import Span

WEIGHTS = Path(__file__).with_name("kinds.json")


def typed_text(text: str) -> str:
    return " ".join(span.of(text) for span in typed(text) if span.kind == "prose")


class LexicalJudge:
    bars = Bars(durable=0.66, overturns=0.3, related=0.15, same_topic=0.3, same_fact=0.6)

    def __init__(self) -> None:
        self._kinds = {kind: Cues(weights) for kind, weights in json.loads(WEIGHTS.read_bytes()).items()}

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return [self._read(text) for text in texts]

    def closeness(self, texts: Sequence[str], others: Sequence[str]) -> list[list[float]]:
        theirs = [key_words(other) for other in others]
        return [
            [len(ours & each) / max(len(ours) * len(each), 1) ** 0.5 for each in theirs]
            for ours in map(key_words, texts)
        ]

    def relate(self, pairs: Sequence[tuple[str, str]]) -> list[dict[str, float]]:
        """Wording can't tell the relations apart, so any announced change to a near entry counts against it."""
        return [dict.fromkeys(RELATIONS, 0.0) | {"overturns": 1.0} for _ in pairs]

    def _read(self, text: str) -> Reading:
        stretches = [
            (Span(sentence.start + piece.span.start, sentence.start + piece.span.end), piece.chance)
            for sentence in typed(text)
            if sentence.kind == "prose"
            for piece in pieces(sentence.of(text), shipped_cues())
        ]
        prose = typed_text(text)
        chances = {kind: cues.chance(prose) for kind, cues in self._kinds.items()}
        reading = Reading({kind: chance / sum(chances.values()) for kind, chance in chances.items()}, stretches)
        # The whole message dilutes an aside, so its best clause has half the say on whether it is durable.
        return reading.with_durable((reading.durable + max((chance for _, chance in stretches), default=0.0)) / 2)
