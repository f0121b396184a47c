"""The NumPy encoder gives what transformers and PyTorch give. fixtures/make_encoder_reference.py stored theirs."""

from pathlib import Path

import numpy as np
import pytest

from sintesis.lanes.local import hub
from sintesis.lanes.local.encoder import END, START, Encoder

with np.load(Path(__file__).parent / "fixtures" / "encoder_reference.npz") as stored:
    REFERENCE = dict(stored)
TEXTS = REFERENCE["texts"].tolist()
IDS = [REFERENCE[f"ids{number}"].tolist() for number in range(len(TEXTS))]


@pytest.fixture(scope="module")
def encoder():
    folder = hub.fetch()
    assert folder.name == REFERENCE["revision"], "The model has changed: make the reference again."
    return Encoder(folder)


def test_text_becomes_the_same_tokens(encoder):
    assert [[START, *encoder.tokens(text), END] for text in TEXTS] == IDS


def test_each_token_gets_the_same_vector_whatever_shares_its_batch(encoder):
    """Ours differ a little, since its GELU is the tanh form."""
    for number, states in enumerate(encoder.states(IDS, encoder.weights)):
        np.testing.assert_allclose(states[:, ::16], REFERENCE[f"states{number}"], rtol=0, atol=0.005)


def test_each_sentence_gets_the_same_unit_vector(encoder):
    np.testing.assert_allclose(encoder.embed(TEXTS), REFERENCE["vectors"], rtol=0, atol=0.0005)
