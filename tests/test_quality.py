"""Floors on the project's own weeks, through the real command. docs/measurements.md has the figures themselves."""

from pathlib import Path

import pytest

import sintesis
from bench import quality
from bench.homes import WEEKS, Home, build_home, load_weeks, timed_messages
from bench.scoring import count_report, report_shares
from bench.train import examples
from support.command import in_this_process

DEV = load_weeks(WEEKS / "dev")


@pytest.fixture(autouse=True)
def commands_in_this_process(monkeypatch):
    def ask(home, *arguments, **variables):
        done = in_this_process([*arguments, "--json"], home.environment | variables)
        assert done.code == 0, done.err
        return done.json

    monkeypatch.setattr(Home, "ask", ask)


def test_the_digest_keeps_the_evidence_that_truncation_loses():
    assert quality.truncation_kept(DEV).value < 0.8
    assert quality.digest_kept(DEV).value >= 0.93


def test_a_full_digest_keeps_all_evidence():
    assert quality.digest_kept(DEV, "--full").value == 1


@pytest.mark.parametrize(
    ("pretrained", "floors"),
    [
        (True, {"A precision": 0.7, "A recall": 0.5, "B precision": 0.8, "B recall": 0.5}),
        (False, {"A precision": 0.6, "A recall": 0.4, "B precision": 0.7, "B recall": 0.35}),
    ],
)
@pytest.mark.slow
def test_the_local_lane_stays_above_its_floors(pretrained, floors):
    shares = quality.local_lane(DEV, pretrained)
    assert {name: str(shares[name]) for name, floor in floors.items() if shares[name].value < floor} == {}


def test_the_scorer_counts_a_repeat_and_a_true_entry_as_wrong(tmp_path):
    home = build_home(DEV[0], tmp_path)
    row = next(row for row, message in home.messages.items() if message["label"] == "fact")
    entries = {entry["label"]: entry["text"] for entry in DEV[0]["memory"]}
    candidates = [{"category": "A", "evidence": [{"message_id": row}]}] * 2
    candidates += [{"category": "B", "old_text": entries[label]} for label in ("keep", "contradicted")]
    shares = report_shares(count_report(home, candidates))
    assert shares["A precision"] == shares["B precision"] == (1, 2)


def test_no_labelled_message_of_any_week_is_in_the_training_data():
    trained = {example.text.casefold() for example in examples.messages() + examples.pairs()}
    weeks = [week for folder in WEEKS.iterdir() for week in load_weeks(folder)]
    labelled = {m["text"].casefold() for week in weeks for _, _, m in timed_messages(week) if m["label"] != "noise"}
    assert labelled
    assert len(labelled & trained) == 0


def test_our_own_weights_stay_under_five_megabytes():
    package = Path(sintesis.__file__).parent
    weights = [
        path
        for pattern in ("digest/*.json", "lanes/local/*.json", "lanes/local/*.npz")
        for path in package.glob(pattern)
    ]
    assert len(weights) == 4
    assert sum(path.stat().st_size for path in weights) < 5_000_000
