"""An audit on its way through a lane: limits, kills, progress, and the weekly run beside it."""

import errno
import subprocess
import threading
import time
from collections import Counter

import pytest

from sintesis.lanes.lane import LaneError
from sintesis.lanes.program.lane import ProgramLane
from support.audits import SMALL_PROMPTS, answer_round, answer_to, audit, audited, chatter, finding
from support.home import SINTESIS, empty_answer, monday, snapshot
from support.model_server import ModelServer, refusal

AS_OF = ("--as-of", monday().isoformat())


@pytest.fixture
def life(home):
    """Three prompts' worth."""
    home.remember("user", "Drinks green tea.")
    chatter(home, 30, 100)
    return home


@pytest.fixture
def set_clock(monkeypatch):
    return lambda week, hours=1: monkeypatch.setattr(time, "time", lambda: monday(week).timestamp() + hours * 3600)


def third_request(then):
    """A script that answers all but the third request."""
    seen = []

    def script(request):
        seen.append(request)
        return then(request) if len(seen) == 3 else empty_answer(request)

    return script


def sends(server):
    return list(Counter(request.token for request in server.chats).values())


def is_audit(request):
    return "You are auditing" in request.prompt


def test_it_says_what_it_will_take_and_how_far_it_is(life):
    with ModelServer(empty_answer) as server:
        life.use_model(server, SMALL_PROMPTS)
        done = life.cli("audit", *AS_OF, "--json")
    assert done.err.index("It takes 3 prompts") < done.err.index("Prompt 1 of 3") < done.err.index("Prompt 3 of 3")
    assert done.json["status"] == "reported"


@pytest.mark.parametrize("command", ["audit", "poll", "tick"])
def test_after_a_usage_limit_it_goes_on_where_it_stopped(life, set_clock, command):
    set_clock(0)
    with ModelServer(third_request(lambda _: refusal(429, "Slow down.", retry_after=7200))) as server:
        life.use_model(server, SMALL_PROMPTS)
        life.cli("tick")
        assert "keeps its 2 answers" in audit(life, expect=1)["remedy"]
        life.cli(command, expect=0 if command == "tick" else 1)
        assert sends(server) == [1, 1, 1]
        set_clock(0, hours=4)
        assert life.cli(command, "--json").json["status"] == "reported"
    assert sends(server) == [1, 1, 2]


def test_a_slow_audit_holds_up_no_weekly_run_and_a_kill_loses_no_answer(life):
    life.say("What is the time in Lima?")
    life.remember("memory", "Uses Debian.")
    reached, release = threading.Event(), threading.Event()

    def hang(request):
        reached.set()
        release.wait(120)
        return empty_answer(request)

    with ModelServer(third_request(hang)) as server:
        life.use_model(server, "lock_seconds = 1\n" + SMALL_PROMPTS)
        with subprocess.Popen([SINTESIS, "audit", *AS_OF], env=life.env, stderr=subprocess.DEVNULL) as process:
            try:
                assert reached.wait(120)
                assert life.run()["status"] == "reported"
                assert "Another process" in life.cli("audit", expect=42).out
            finally:
                process.kill()
                release.set()
        assert life.cli("audit", "--json").json["status"] == "reported"
    first_two = [request.token for request in server.chats[:2]]
    assert not any(request.token in first_two for request in server.chats[2:])


def test_a_waiting_audit_and_a_weekly_run_each_take_their_own_answers(life, set_clock):
    set_clock(0)
    life.configure('lane = "manual"\n' + SMALL_PROMPTS)
    queued = audit(life, expect=42)
    life.say("What is the time in Lima?")
    weekly = life.cli("tick", "--json").json
    assert weekly["token"] not in queued["tokens"]
    assert "1 of the audit's 3 prompts are answered." in life.answer(queued["tokens"][1], [], expect=42)["notes"]
    assert "1 of 3 prompts are answered" in life.cli("status").out
    assert "entries" not in life.answer(weekly["token"], [])
    assert "entries" in answer_round(life, audit(life, expect=42))


def test_tick_reminds_of_a_forgotten_audit_only_after_days_and_the_week_still_runs(life, set_clock):
    set_clock(0)
    life.configure('lane = "manual"\n' + SMALL_PROMPTS)
    life.cli("tick")
    audit(life, expect=42)
    set_clock(0, hours=24)
    life.cli("tick")
    set_clock(0, hours=100)
    assert "waiting for your answers" in life.cli("tick", expect=1).err
    set_clock(1)
    life.say("What is the time in Lima?", week=1)
    assert len(life.cli("tick", "--json").json["tokens"]) == 1


def test_an_audit_that_keeps_failing_does_not_stop_the_weekly_run(life, set_clock):
    set_clock(0)
    with ModelServer(
        lambda request: "No." if is_audit(request) or len(request.messages) > 1 else empty_answer(request)
    ) as server:
        life.use_model(server, SMALL_PROMPTS)
        audit(life, expect=1)
        life.say("What is the time in Lima?")
        assert life.cli("tick", "--json").json["status"] == "reported"
        sent = len(server.chats)
        assert "The audit has stopped" in life.cli("tick", expect=1).err
    assert len(server.chats) == sent


def test_tick_repeats_the_audit_every_so_many_weeks_after_the_weekly_run(life, set_clock):
    audits = []
    with ModelServer(empty_answer) as server:
        life.use_model(server, "[audit]\nevery_weeks = 2")
        for week in range(5):
            set_clock(week)
            life.say("What is the time in Lima?", week=week)
            first, second, third = (life.cli("tick", "--json").json for _ in range(3))
            assert (first["status"], "entries" in first, third["status"]) == ("reported", False, "idle")
            audits.append("entries" in second)
    assert audits == [True, False, True, False, True]


def test_an_audit_that_failed_at_once_is_made_anew_with_the_mended_settings(life):
    with ModelServer(
        lambda request: refusal(400, "Too long.") if request.prompt.count("\n[m") > 20 else empty_answer(request)
    ) as server:
        life.use_model(server)
        audit(life, expect=1)
        life.use_model(server, SMALL_PROMPTS)
        assert life.cli("audit", "--json").json["status"] == "reported"


def test_again_starts_anew_and_cancel_drops_it(life):
    life.configure('lane = "manual"\n' + SMALL_PROMPTS)
    tokens = audit(life, expect=42)["tokens"]
    assert audit(life, expect=42)["tokens"] == tokens
    assert not set(audit(life, "--again", expect=42)["tokens"]) & set(tokens)
    assert "Cancelled the audit run." in life.cli("cancel").out
    assert life.cli("poll", "--json").json["status"] == "idle"


def test_init_points_to_the_audit_and_can_schedule_it(home):
    assert "sintesis audit" in home.cli("init", "--audit-every", "8").out
    assert "\nevery_weeks = 8\n" in (home.ours / "config.toml").read_text()


def test_a_purge_reaches_what_an_audit_stored(home):
    home.remember("user", "Drinks green tea.")
    home.say("Green tea it is, as Ossiander taught me.", days_ago=40)
    audited(home, finding("confirmed", "green tea", "Green tea it is"))
    audit(home, "--lane", "manual", expect=42)
    assert home.cli("forget", "--purge", "Ossiander", "--yes", "--json").json["status"] == "purged"
    assert not any(b"Ossiander" in data for data in snapshot(home.ours).values())


@pytest.mark.parametrize(("task", "left"), [(["weekly"], ["audit"]), (["audit"], ["weekly"]), ([], [])])
def test_cancel_drops_only_the_task_that_is_named(home, task, left):
    home.remember("user", "Lives in Leeds.")
    home.say("We moved to York.")
    home.configure('lane = "manual"')
    home.run(expect=42)
    home.cli("audit", "--as-of", "2026-11-02", expect=42)
    assert home.cli("cancel", "forget", "--json").json["status"] == "idle"
    assert home.cli("cancel", *task, "--json").json["status"] == "cancelled"
    told = home.cli("cancel").out
    assert [kind for kind in ("weekly", "audit") if f"Cancelled the {kind}" in told] == left


def test_run_again_after_a_crash_it_goes_on_at_once(life, monkeypatch):
    """The process dies while a program is at work, and so does the worker that waits for that program."""
    sent = []

    def poll(self, job, ticket):
        if len(sent) == 1:
            raise LaneError("The process that waited for the answer ended before it came.", "")
        return answer_to((job.folder / "prompt.txt").read_text(), [])

    life.configure(f'lane = "command"\n[command]\nargv = ["cat"]\n{SMALL_PROMPTS}')
    monkeypatch.setattr(ProgramLane, "submit", lambda self, job: sent.append(job.token) or "ticket")
    monkeypatch.setattr(ProgramLane, "poll", lambda *_: None)
    audit(life, expect=42)
    monkeypatch.setattr(ProgramLane, "poll", poll)
    assert audit(life, "--wait")["status"] == "reported"
    assert list(Counter(sent).values()) == [2, 1, 1]


def test_a_failure_names_one_prompt_of_several(life):
    with ModelServer(lambda _: refusal(401, "No.")) as server:
        life.use_model(server, SMALL_PROMPTS)
        remedy = audit(life, expect=1)["remedy"]
    assert remedy.count("prompt.txt") == 1 and "of 3 prompts" in remedy


def test_an_error_of_the_system_that_names_no_file_blames_none(life, monkeypatch):
    def fail(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("sintesis.tasks.queue.Queue.wait", fail)
    told = life.cli("audit", "--lane", "manual", "--wait", expect=1).err
    assert "Invalid argument" in told and "file" not in told and "disk" not in told
