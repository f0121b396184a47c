"""How likely each piece of a message is to say something that lasts."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from sintesis.text.cues import Cues
from sintesis.text.spans import Span, clauses, runs, segments

WEIGHTS = Path(__file__).with_name("durability.json")
LONGEST_PIECE = 110


class Piece(NamedTuple):
    """A clause, or a run of pasted lines. `sentence` numbers the sentence that holds it."""

    span: Span
    sentence: int
    chance: float


@cache
def shipped_cues() -> Cues:
    return Cues.load(WEIGHTS)


def divide(text: str, sentence: Span, longest: int = LONGEST_PIECE) -> list[Span]:
    return [run for clause in clauses(text, sentence) for run in runs(text, clause, longest)]


def pieces(text: str, cues: Cues, longest: int = LONGEST_PIECE) -> list[Piece]:
    """The text's clauses, each with its chance of being durable, judged alone and with its neighbours."""
    found = []
    for number, sentence in enumerate(segments(text)):
        if sentence.kind != "prose":
            found.append(Piece(sentence, number, 0.0))
            continue
        spans = divide(text, sentence, longest)
        for index, span in enumerate(spans):
            chance = cues.chance(span.of(text))
            if len(spans) > 1:
                around = text[spans[max(index - 1, 0)].start : spans[min(index + 1, len(spans) - 1)].end]
                chance = (chance + cues.chance(around)) / 2
            found.append(Piece(span, number, chance))
    return found
