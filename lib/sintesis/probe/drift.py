"""How far an agent's answers moved from a baseline, and whether chance explains it. docs/probe.md has the reasoning."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from math import comb, prod
from statistics import fmean

from sintesis.text.words import fold, stem, words

Answers = Sequence[str]
_CHANCE = 0.05
_MOST_DEALS = 500  # of one question's answers
_MOST_JOINT_DEALS = 10_000
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Shift:
    """Mean distances: `noise` between two baseline answers, `distance` between a baseline answer and a later one."""

    noise: float
    distance: float
    is_beyond_noise: bool

    @property
    def drift(self) -> float:
        return max(self.distance - self.noise, 0.0)


def noise(baseline: Sequence[Answers]) -> float:
    """Each question needs two answers or more."""
    return fmean(_within(_distances(answers), range(len(answers))) for answers in baseline)


def shift(baseline: Sequence[Answers], later: Sequence[Answers]) -> Shift:
    """Both hold the answers question by question. Each question needs two baseline answers and one later."""
    dealt = [_Question(before, after) for before, after in zip(baseline, later, strict=True)]
    # Few answers can be dealt in so few ways that no result would be rarer than _CHANCE.
    bar = max(_CHANCE, *(1 / question.ways for question in dealt))
    spread, distance = fmean(q.noise for q in dealt), fmean(q.distance for q in dealt)
    return Shift(spread, distance, distance > spread + _ROUNDING and _by_chance(dealt) <= bar + _ROUNDING)


def remaining(changed: Shift, restored: Shift) -> float | None:
    """The share of the drift that the restore left. Above 1, the answers moved further away."""
    return restored.drift / changed.drift if changed.is_beyond_noise else None


class _Question:
    """`deals` holds the drift for each way of dealing the same answers between the two stages."""

    def __init__(self, before: Answers, after: Answers) -> None:
        table = _distances([*before, *after])
        everyone, size = range(len(table)), len(before)
        self.noise, self.distance = _within(table, range(size)), _across(table, range(size))
        self.ways = comb(len(table), size)
        dice = random.Random(0)  # the same samples always get the same verdict
        hands: list[Sequence[int]] = (
            list(combinations(everyone, size))
            if self.ways <= _MOST_DEALS
            else [dice.sample(everyone, size) for _ in range(_MOST_DEALS)]
        )
        self.deals = [_across(table, hand) - _within(table, hand) for hand in hands]


def _by_chance(questions: Sequence[_Question]) -> float:
    """A permutation test: the share of deals that drift more than the real one, with ties counting half."""
    telling = [question for question in questions if max(question.deals) - min(question.deals) > _ROUNDING]
    seen = sum(question.distance - question.noise for question in telling)
    if prod(len(question.deals) for question in telling) <= _MOST_JOINT_DEALS:
        totals = [sum(deal) for deal in product(*(question.deals for question in telling))]
    else:
        dice = random.Random(0)
        totals = [sum(dice.choice(question.deals) for question in telling) for _ in range(_MOST_JOINT_DEALS)]
    return fmean(0.5 if abs(total - seen) <= _ROUNDING else total > seen for total in totals)


def _distances(answers: Answers) -> list[list[float]]:
    """From 0 for the same words in the same order to 1 for no word in common."""
    terms = [_terms(answer) for answer in answers]
    return [[len(ours ^ theirs) / (len(ours) + len(theirs)) for theirs in terms] for ours in terms]


def _terms(answer: str) -> set[str]:
    """Pairs tell "tea, not coffee" from "coffee, not tea". An answer with no word, such as an emoji, is one term."""
    stems = [stem(word) for word in words(answer)]
    return {*stems, *map(" ".join, pairwise(stems))} or {fold(answer)}


def _within(table: list[list[float]], hand: Sequence[int]) -> float:
    return fmean(table[first][second] for first, second in combinations(hand, 2))


def _across(table: list[list[float]], hand: Sequence[int]) -> float:
    return fmean(table[first][second] for first, second in product(hand, set(range(len(table))) - set(hand)))
