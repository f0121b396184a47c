"""Training the linear models: the digest's, and those that the local lane falls back on."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from bench.train import examples
from bench.train.examples import Example
from sintesis.digest import durability
from sintesis.lanes.local import lexical, own_words
from sintesis.lanes.local.judge import KINDS
from sintesis.text.cues import SCALE, damping, features
from sintesis.text.spans import segments

STRENGTH, FEWEST_USES, SMALLEST_WEIGHT = 3.0, 3, 0.1


def train() -> None:
    every = examples.messages() + examples.pairs()
    _write(durability.WEIGHTS, fit(telling_rows(every)))
    known = [(lexical.typed_text(example.text), example.kind) for example in every if example.kind]
    _write(lexical.WEIGHTS, {kind: fit((text, label == kind) for text, label in known) for kind in KINDS})
    _write(own_words.WEIGHTS, fit(personal_rows(every), strength=10, balanced=True))


def _write(path: Path, weights: object) -> None:
    path.write_text(json.dumps(weights, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")


def fit(rows: Iterable[tuple[str, bool]], strength: float = STRENGTH, balanced: bool = False) -> dict[str, int]:
    texts, labels = zip(*rows, strict=True)
    counted = [Counter(features(text)) for text in texts]
    uses = Counter(feature for counts in counted for feature in counts)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {feature: count * scale for feature, count in counts.items() if uses[feature] >= FEWEST_USES}
        for counts, scale in zip(counted, map(damping, texts), strict=True)
    )
    model = LogisticRegression(C=strength, max_iter=1000, class_weight="balanced" if balanced else None).fit(
        matrix, labels
    )
    weights = zip(vectorizer.feature_names_, model.coef_[0], strict=True)
    kept = {feature: round(weight * SCALE) for feature, weight in weights if abs(weight) >= SMALLEST_WEIGHT}
    return {"": round(model.intercept_[0] * SCALE)} | kept


def telling_rows(group: Iterable[Example]) -> Iterable[tuple[str, bool]]:
    """Each clause and each sentence, and whether it is durable. Unmarked durable messages can't say where."""
    for example in group:
        if example.entry and not example.marks and example.label != "mentions":
            if example.kind:
                yield example.text, True
            continue
        for sentence in segments(example.text):
            if sentence.kind == "prose":
                for span in dict.fromkeys([sentence, *durability.divide(example.text, sentence)]):
                    yield span.of(example.text), example.is_marked(span)


def personal_rows(group: Iterable[Example]) -> Iterable[tuple[str, bool]]:
    """Lasting statements, against the talk of work and the prose of documents that look like them."""
    yield from ((mark.of(example.text), True) for example in group for mark in example.marks)
    yield from ((line, True) for line in examples.lines("plain-facts.txt"))
    yield from ((line, False) for line in examples.lines("work-talk.txt"))
