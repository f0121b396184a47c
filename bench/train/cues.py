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
from sintesis.lanes.local import lexical
from sintesis.lanes.local.judge import KINDS
from sintesis.text.cues import SCALE, damping, features
from sintesis.text.spans import segments

STRENGTH, FEWEST_USES, SMALLEST_WEIGHT = 3.0, 3, 0.1


def train() -> None:
    every = examples.messages() + examples.pairs()
    _write(durability.WEIGHTS, fit(telling_rows(every)))
    known = [(lexical.typed_text(example.text), example.kind) for example in every if example.kind]
    _write(lexical.WEIGHTS, {kind: fit((text, label == kind) for text, label in known) for kind in KINDS})


def _write(path: Path, weights: object) -> None:
    path.write_text(json.dumps(weights, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")


def fit(rows: Iterable[tuple[str, bool]], strength: float = STRENGTH) -> dict[str, int]:
    texts, labels = zip(*rows, strict=True)
    counted = [Counter(features(text)) for text in texts]
    uses = Counter(feature for counts in counted for feature in counts)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {feature: count * scale for feature, count in counts.items() if uses[feature] >= FEWEST_USES}
        for counts, scale in zip(counted, map(damping, texts), strict=True)
    )
    model = LogisticRegression(C=strength, max_iter=1000).fit(matrix, labels)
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
