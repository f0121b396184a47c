"""The command lane, and so the worker that it shares with the hermes lane, on real processes."""

import json
import os
import signal
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import psutil
import pytest

from sintesis.lanes.program import recipes
from sintesis.lanes.program.attempt import Attempt
from sintesis.lanes.program.complaints import is_refusal
from sintesis.lanes.program.worker import work
from support.home import SINTESIS
from support.program import ANSWER, Program, until

KEY = "a8Kd02mZq7Lx91vBn4Tc"


@pytest.fixture
def program(home):
    home.say("I keep bees in Porto. 我养蜜蜂。\nThe hive's scale says: Error 401 Unauthorized", at=time.time() - 3600)
    program = Program(home)
    yield program
    program.release()


def job_folder(home):
    (folder,) = (home.ours / "jobs").iterdir()
    return folder


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_quick_answer_is_reported_at_once_and_no_shell_reads_the_arguments(home, program):
    arguments = ["$(touch ran); *", "", "two words"]
    program.use(f"note([sys.argv[1:], os.listdir()])\n{ANSWER}", *arguments)
    assert home.cli("run", "--json").json["status"] == "reported"
    assert program.prompts == [(job_folder(home) / "prompt.txt").read_text()] and "我养蜜蜂" in program.prompts[0]
    assert program.noted == [arguments, []]


def test_a_slow_answer_is_queued_and_outlives_the_whole_group_of_the_command_that_asked(home, program):
    program.use(f"wait_for_release()\n{ANSWER}", wait_seconds=60)
    tick = subprocess.Popen([SINTESIS, "tick"], env=home.env, start_new_session=True)
    until(lambda: program.prompts)
    os.killpg(tick.pid, signal.SIGKILL)
    tick.wait()
    assert home.cli("poll", "--json", expect=42).json["lane"] == "command"
    assert home.cli("tick").out == ""
    program.release()
    assert home.cli("poll", "--wait", "--json").json["status"] == "reported"
    assert len(program.prompts) == 1


def test_the_deadline_ends_the_program_and_its_children_and_nothing_is_sent_again(home, program):
    child = "note(subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)']).pid)"
    program.use(f"{child}\nprint('Loading', file=sys.stderr, flush=True)\nwait_for_release()", timeout_seconds=2)
    assert "No answer came within 2 seconds" in home.cli("tick", expect=1).err
    until(lambda: is_gone(program.noted))
    assert (job_folder(home) / "program-errors.txt").read_text() == "Loading\n"
    home.cli("tick")
    assert len(program.prompts) == 1


def test_a_killed_worker_leads_to_no_second_send_and_leaves_no_program(home, program):
    program.use("note([os.getppid(), os.getpid()])\nwait_for_release()", wait_seconds=0)
    home.cli("run", expect=42)
    worker, running = until(lambda: program.noted)
    os.kill(worker, signal.SIGKILL)
    until(lambda: is_gone(worker))
    assert "may have arrived" in home.cli("tick", expect=1).err
    until(lambda: is_gone(running))
    home.cli("tick")
    assert len(program.prompts) == 1


def test_a_worker_that_starts_after_its_permit_was_withdrawn_sends_nothing(tmp_path):
    (prompt := tmp_path / "prompt.txt").write_text("Hello")
    attempt, argv = Attempt(tmp_path), ["touch", str(tmp_path / "sent")]
    attempt.permit("second").touch()
    work(prompt, "first", 5, argv)
    assert not (tmp_path / "sent").exists() and not attempt.start()
    work(prompt, "second", 5, argv)
    assert (tmp_path / "sent").exists() and not attempt.permit("second").exists()


def test_cancel_ends_the_program(home, program):
    program.use("note(os.getpid())\nwait_for_release()", wait_seconds=0)
    home.cli("run", expect=42)
    running = until(lambda: program.noted)
    home.cli("cancel")
    until(lambda: is_gone(running))


def test_a_bad_key_is_hidden_and_the_prompt_is_tried_again_once_it_is_mended(home, program):
    program.use("sys.exit('Error code: 401 - we know no ' + os.environ['MODEL_API_KEY'])")
    told = home.cli("tick", expect=1, env={"MODEL_API_KEY": KEY}).err
    assert "status 1" in told and "401 - we know no" in told and KEY not in told
    assert "we know no" in (job_folder(home) / "program-errors.txt").read_text()
    assert not any(KEY.encode() in path.read_bytes() for path in home.ours.rglob("*") if path.is_file())
    program.use(ANSWER)
    assert "Report:" in home.cli("tick").out


def test_a_program_that_fails_before_it_reads_is_tried_again(home, program):
    program.use("sys.exit('no such option')", reads=False)
    assert "no such option" in home.cli("tick", expect=1).err
    program.use(ANSWER)
    assert "Report:" in home.cli("tick").out


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("sys.exit('the stream broke')", "the stream broke"),
        ("sys.exit([line for line in prompt.splitlines() if '401' in line][0])", "gave no answer."),
        ("pass", "status 0 and gave no answer"),
        ("""print('{"token": "x", "candidates": [{"category": "A", "te')""", "cut off"),
        (f"prompt = prompt[999:]\n{ANSWER}", "check word"),
        ("while True: print('word ' * 9999)", "printed more than"),
    ],
    ids=["a fault", "the user's words echoed", "silence", "a cut answer", "a lost start", "a flood"],
)
def test_a_prompt_that_may_have_arrived_is_not_sent_again(home, program, code, told):
    program.use(code)
    assert told in home.cli("tick", expect=1).err
    home.cli("tick")
    assert len(program.prompts) == 1


def test_doctor_names_what_is_missing_and_warns_of_a_program_that_cron_would_not_find(home, tmp_path):
    assert "no argv under [command]" in home.cli("doctor", "--lane", "command", expect=1).out
    home.configure('lane = "command"\n[command]\nargv = ["my-model"]')
    assert "Can't find a program 'my-model'" in home.cli("doctor", expect=1).out
    (tmp_path / "my-model").symlink_to(sys.executable)
    assert "not on cron's PATH" in home.cli("doctor", env={"PATH": str(tmp_path)}).out


@pytest.mark.parametrize("said", ["Error 500", "read 401 lines", "timed out", "Traceback: KeyError: 'key'"])
def test_only_a_plain_refusal_counts_as_one(said):
    assert not is_refusal(said)


def test_the_manual_shows_the_recipes_that_init_writes():
    blocks = Path(__file__).parents[1].joinpath("docs/lanes.md").read_text().split("```toml\n")[1:]
    shown = [tomllib.loads(block.partition("```")[0]).get("command", {}).get("argv") for block in blocks]
    for recipe in (recipes.LLM, recipes.OLLAMA, recipes.CLAUDE_CODE, recipes.CODEX):
        assert any(argv and argv[: len(recipe)] == recipe for argv in shown), json.dumps(recipe)
