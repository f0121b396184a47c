"""The real entailment model. fixtures/make_entailment_reference.py stored what transformers and PyTorch give."""

import json
from pathlib import Path

import pytest

from sintesis.models.entailment import MODEL, Entailment
from sintesis.models.hub import Unavailable

LINES = (Path(__file__).parents[1] / "fixtures" / "entailment_reference.jsonl").read_text("utf-8").splitlines()
REFERENCE = [json.loads(line) for line in LINES]


def test_it_reads_and_judges_as_pytorch_does():
    """One test, since each worker would otherwise load the model again."""
    model = Entailment(MODEL.fetch())
    pairs = [tuple(row["pair"]) for row in REFERENCE]
    for row, chances in zip(REFERENCE, model.judge(pairs), strict=True):
        assert row["revision"] == MODEL.revision, "The model has changed: make the reference again."
        assert model.tokens(*row["pair"]) == row["ids"]
        assert chances == pytest.approx(row["chances"], abs=0.01)  # our GELU is the tanh form
    assert model.judge([]) == []
    assert model.tokens("a [SEP] b \ud800", "c").count(model.tokens("", "")[-1]) == 2
    assert len(model.tokens("word " * 2000, "word " * 2000)) <= 512


def test_damaged_files_are_named_with_their_remedy(tmp_path):
    for file in MODEL.files:
        (tmp_path / file).write_bytes(b"damaged")
    with pytest.raises(Unavailable, match="hf cache rm"):
        Entailment(tmp_path)
