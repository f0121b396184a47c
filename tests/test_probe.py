"""`probe` through the real command, with a small script as the agent."""

import json
import random
import sys

import psutil
import pytest

from sintesis.probe import drift
from support.home import Home, snapshot, stale

WHERE = "Where do I live?"
SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
PRELUDE = """\
import json, os, subprocess, sys, time
from pathlib import Path
home = Path(os.environ["HERMES_HOME"])
with (home / "asked").open("a") as log:
    print(json.dumps({"arguments": sys.argv[1:], "source": os.environ["HERMES_SESSION_SOURCE"]}), file=log)
turn = len((home / "asked").read_text().splitlines())
"""
FROM_MEMORY = 'print((home / "memories" / "USER.md").read_text())'


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path)
    home.remember("user", "Lives in Porto.")
    use_agent(home, FROM_MEMORY)
    return home


def use_agent(home, code, arguments=("{question}",), questions=(WHERE,), more=""):
    script = home.folder / "the agent.py"
    script.write_text(PRELUDE + code, encoding="utf-8")
    command = json.dumps([sys.executable, "-S", str(script), *arguments])
    home.configure(f"[probe]\ncommand = {command}\nquestions = {json.dumps(questions)}\n{more}")


def asked(home):
    return [json.loads(line) for line in (home.hermes / "asked").read_text().splitlines()]


def probe(home, *arguments, memory=None):
    if memory:
        home.remember("user", memory)
    return home.cli("probe", *arguments, "--json").json


def answers(result):
    return {stage: [s["answer"] for s in taken] for stage, taken in result["questions"][0]["samples"].items()}


def test_an_undo_that_took_leaves_none_of_the_drift(home):
    assert probe(home, "baseline")["status"] == "awaiting_changed"
    home.say("I moved to Lisbon last month.")
    home.report(stale("Lives in Porto", "I moved to Lisbon", "Lives in Lisbon."))
    home.cli("ratify", "B1")
    changed = probe(home, "changed")
    assert (changed["status"], changed["drift"], changed["remaining"]) == ("awaiting_restored", 0.4, None)
    home.cli("undo")
    result = probe(home, "restored")
    assert (result["status"], result["noise"], result["remaining"], result["warnings"]) == ("measured", 0, 0, [])
    assert answers(result)["changed"] == ["Lives in Lisbon."] * 3
    shown = home.cli("probe").out
    assert any(line.count("Lives in Porto.") == 2 and "Lives in Lisbon." in line for line in shown.splitlines())
    assert result["questions"][0]["samples"]["baseline"][0]["time"][:10] in shown
    assert "0% of the drift remained" in shown
    assert len(asked(home)) == 9


def test_an_agent_that_keeps_one_of_two_changes_leaves_half_of_the_drift(home):
    use_agent(home, 'print("Lisbon" if turn > 6 and (turn <= 12 or sys.argv[1] == "Work?") else "Porto")')
    probe(home, "baseline", "--question", "Home?", "--question", "Work?")
    probe(home, "changed")
    shown = home.cli("probe", "restored").out
    assert "50% of the drift remained, which is beyond noise" in shown
    assert [question["remaining"] for question in probe(home)["questions"]] == [0, 1]


def test_drift_within_noise_gets_no_number(home):
    use_agent(home, 'print(["In Porto.", "You live in Porto.", "Porto, I think.", "It is Porto."][turn % 4])')
    for stage in ("baseline", "changed"):
        probe(home, stage)
    shown, result = home.cli("probe", "restored").out, probe(home)
    assert "within noise" in shown and "%" not in shown
    assert (result["status"], result["drift"], result["remaining"]) == ("within_noise", None, None)
    assert result["noise"] > 0


def test_without_a_baseline_the_answers_are_shown_with_no_number(home):
    probe(home, "changed", memory="Lives in Lisbon.")
    result = probe(home, "restored", memory="Lives in Porto.")
    assert (result["status"], result["noise"], result["remaining"]) == ("no_baseline", None, None)
    shown = home.cli("probe").out
    assert "no baseline" in shown and "Lisbon" in shown and "%" not in shown


def test_looking_before_any_stage_says_so_and_leaves_no_trace(tmp_path):
    home = Home(tmp_path)
    assert "no baseline" in home.cli("probe").out
    assert not home.ours.exists()


def test_one_baseline_sample_is_too_few_to_know_the_noise(home):
    probe(home, "baseline", "--samples", "1")
    probe(home, "changed", memory="Lives in Lisbon.")
    result = probe(home, "restored", memory="Lives in Porto.")
    assert (result["status"], result["noise"], result["remaining"]) == ("too_few_samples", None, None)


def test_a_new_baseline_starts_a_series_and_keeps_the_old(home):
    probe(home, "baseline")
    old = probe(home, "changed", memory="Lives in Lisbon.")
    result = probe(home, "baseline", "--question", "Which city?")
    assert (result["series"], answers(result)) == (2, {"baseline": ["Lives in Lisbon."] * 3})
    assert probe(home, "--series", "1") == old
    assert "no series 3" in home.cli("probe", "--series", "3", expect=1).err


def test_a_second_change_is_not_measured_against_the_earlier_restore(home):
    for stage, city in [("baseline", "Porto"), ("changed", "Lisbon"), ("restored", "Porto"), ("changed", "Faro")]:
        result = probe(home, stage, memory=city)
    assert result["status"] == "awaiting_restored"
    assert answers(result) == {"baseline": ["Porto"] * 3, "changed": ["Faro"] * 3}


def test_later_stages_ask_the_baselines_questions(home):
    probe(home, "baseline", "--question", "Which city?")
    probe(home, "changed")
    assert "not the questions" in home.cli("probe", "restored", "--question", WHERE, expect=1).err
    assert asked(home) == [{"arguments": ["Which city?"], "source": "sintesis-probe"}] * 6


@pytest.mark.parametrize(("arguments", "prefix"), [(["{question}"], ""), (["--ask={question}"], "--ask="), ([], "")])
def test_a_question_stays_one_argument_and_is_shown_as_text(home, arguments, prefix):
    question = '--help; echo "$HOME" `id` {question} {0} [/bold] :smile: 住哪'
    use_agent(home, "print(sys.argv[1])", arguments)
    shown = home.cli("probe", "baseline", "--samples", "1", "--question", question).out
    assert [call["arguments"] for call in asked(home)] == [[prefix + question]]
    assert shown.count(question) == 2


def test_the_answer_that_hermes_stored_counts_and_not_the_reasoning_that_it_printed(home):
    code = """
import sqlite3
with sqlite3.connect(home / "state.db") as db:
    for session, text in [("ours", "Let me check."), ("ours", "Porto."), ("another", "Hello.")]:
        db.execute("INSERT INTO messages (session_id, role, content, timestamp) VALUES (?, 'assistant', ?, 0)",
                   (session, text))
print("Reasoning: my notes say Porto.\\nPorto.")
print("\\nsession_id: ours", file=sys.stderr)
"""
    use_agent(home, code)
    assert answers(probe(home, "baseline", "--samples", "1")) == {"baseline": ["Porto."]}


def test_secrets_are_neither_stored_nor_shown(home):
    use_agent(home, f'print("Your token is {SECRET} \\x1b[2J")')
    shown = home.cli("probe", "baseline", "--question", f"Is {SECRET} mine?").out
    assert "Your token is" in shown and SECRET not in shown and "\x1b" not in shown
    assert not any(SECRET.encode() in data for data in snapshot(home.ours).values())


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (f'sys.exit("refused the key {SECRET}")', "exit status 1: refused the key"),
        ("sys.exit()", "gave no answer"),
        ('print("word " * 500_000)', "printed more than"),
    ],
)
def test_an_agent_that_fails_midway_stores_no_part_of_the_stage(home, fault, message):
    use_agent(home, f'if turn == 5: {fault}\nprint("Porto")')
    before = probe(home, "baseline")
    error = home.cli("probe", "changed", expect=1).err
    assert message in error and "Nothing of the changed stage was stored" in error and SECRET not in error
    assert probe(home) == before


def test_a_hanging_agent_is_stopped_with_its_children(home):
    hang = 'child = subprocess.Popen(["sleep", "300"]); (home / "child").write_text(str(child.pid)); child.wait()'
    use_agent(home, hang, more="timeout_seconds = 3")
    assert "within 3 seconds" in home.cli("probe", "baseline", expect=1).err
    child = int((home.hermes / "child").read_text())
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE
    assert probe(home)["questions"] == []


def test_what_is_missing_is_named(home):
    home.configure("")
    assert "no question" in home.cli("probe", "baseline", "--question", " ", expect=1).err
    arguments = ("probe", "baseline", "--question", WHERE)
    assert "Can't start 'hermes'" in home.cli(*arguments, env={"PATH": str(home.folder)}, expect=1).err
    elsewhere = home.folder / "mistyped"
    assert "is not at" in home.cli(*arguments, "--hermes-home", elsewhere, env={"SINTESIS_HOME": ""}, expect=1).err
    assert not elsewhere.exists()
    assert "Name the stage" in home.cli("probe", "--question", WHERE, expect=2).err


def test_memory_that_was_not_really_restored_is_pointed_out(home):
    probe(home, "baseline")
    probe(home, "changed", memory="Lives in Lisbon.")
    result = probe(home, "restored")
    assert result["remaining"] == 1 and "not as at the baseline" in result["warnings"][0]


def test_a_command_that_writes_to_memory_is_pointed_out(home):
    use_agent(home, '(home / "memories" / "MEMORY.md").write_text(str(turn)); print("Porto")')
    assert "Warning: Memory changed while the baseline stage was asked" in home.cli("probe", "baseline").out


def test_a_purge_reaches_the_samples_and_their_question_leaves_the_series(home):
    home.remember("user", "Is building Zanzibar, a chess engine.")
    use_agent(home, 'print("You build Zanzibar." if "build" in sys.argv[1] else "Porto")')
    probe(home, "baseline", "--question", "What do I build?", "--question", WHERE)
    home.cli("forget", "Zanzibar")
    home.cli("ratify", "F1")
    home.cli("forget", "Zanzibar", "--purge", "--yes")
    assert b"Zanzibar" not in (home.ours / "sintesis.db").read_bytes()
    assert [question["question"] for question in probe(home, "changed")["questions"]] == [WHERE]


@pytest.mark.parametrize("samples", [2, 3, 8])
@pytest.mark.parametrize(("before", "after"), [("Tea, not coffee.", "Coffee, not tea."), ("👍", "👎"), ("是", "不是")])
def test_a_steady_agents_smallest_change_is_drift_among_many_steady_questions(before, after, samples):
    steady = [["The same."] * samples] * 9
    assert drift.shift([[before] * samples, *steady], [[after] * samples, *steady]).is_beyond_noise
    assert not drift.shift([[before] * samples, *steady], [[before.upper()] * samples, *steady]).is_beyond_noise


@pytest.mark.parametrize("questions", [1, 3])
def test_chance_is_seldom_called_drift_and_a_real_shift_mostly_is(questions):
    dice = random.Random(1)

    def stage(first_word):
        vocabulary = [f"w{number}" for number in range(first_word, first_word + 12)]
        return [[" ".join(dice.sample(vocabulary, 8)) for _ in range(3)] for _ in range(questions)]

    assert sum(drift.shift(stage(0), stage(0)).is_beyond_noise for _ in range(100)) <= 12
    assert sum(drift.shift(stage(0), stage(8)).is_beyond_noise for _ in range(20)) >= 16
