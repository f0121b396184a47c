"""An error or a full disk at each write step, and a kill at each step of `poll`."""

import itertools
import json
import shutil

import pytest

from ratify.faults import FORKING, UNHARMED, Killer, Saboteur, killed, sabotaged

RATIFY = ("ratify", "A1", "A3", "B1", "B2", "--reject", "A2")
pytestmark = FORKING


def everything(home):
    """Both files, the fact store, the decisions and the history's last word, once the next command has run."""
    record = home.cli("status", "--json").json["weeks"]
    return home.memory()[0], sorted(home.facts()), record, home.git("show", "HEAD:USER.md")


@pytest.mark.parametrize("fault", ["error", "full disk"])
@pytest.mark.slow
def test_a_fault_at_any_write_step_leaves_everything_old_or_everything_new(fact_week, tmp_path_factory, fault):
    old, rows = everything(fact_week), fact_week.fact_rows()
    finished = fact_week.copy_to(tmp_path_factory.mktemp("finished"))
    finished.cli(*RATIFY)
    new, outcomes = everything(finished), []
    for step in itertools.count(1):
        home = fact_week.copy_to(tmp_path_factory.mktemp("fault"))
        if (code := sabotaged(home, Saboteur(fault, step), *RATIFY)) == UNHARMED:
            break
        if fault == "error" and code:
            assert home.memory() == fact_week.memory(), f"step {step} was not rolled back at once"
        now = everything(home)
        assert now == {0: new, 1: old}[code], f"step {step}"
        assert now == new or home.fact_rows() == rows
        outcomes.append(now == new)
        shutil.rmtree(home.folder)
    assert outcomes.count(False) >= 12 and outcomes.count(True) >= 2


def answered(home):
    """The arguments of a `poll` that writes the week's report."""
    home.say("I keep bees.")
    token = home.run("--lane", "manual", expect=42)["token"]
    (answer := home.folder / "answer.txt").write_text(json.dumps({"token": token, "candidates": []}))
    return "poll", "--answer", answer


def test_a_poll_killed_at_any_step_ends_in_one_whole_report(home, tmp_path_factory):
    poll = answered(home)
    for step in itertools.count(1):
        copy = home.copy_to(tmp_path_factory.mktemp("fault"))
        if not killed(copy, Killer(step), *poll):
            break
        assert all(path.stat().st_size for path in copy.ours.glob("reports/*.md")), f"step {step}"
        if copy.cli("poll", expect=None).code == 42:
            copy.cli(*poll)
        assert list((copy.ours / "reports").iterdir()) == [copy.first["report"]], f"step {step}"
        assert copy.first["report"].stat().st_size and not list(copy.ours.rglob(".sintesis-*")), f"step {step}"
    assert step > 6


@pytest.mark.parametrize(("found", "name"), [("", "2026-W45.md"), ("My own notes.", "2026-W45-2.md")])
def test_a_report_takes_the_place_of_an_empty_file_and_of_no_other(home, found, name):
    poll = answered(home)
    home.first["report"].parent.mkdir(exist_ok=True)
    home.first["report"].write_text(found)
    assert home.cli(*poll, "--json").json["report"].endswith(name)
    assert found in home.first["report"].read_text()
