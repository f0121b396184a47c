"""`tick`. The tests that need another clock replace `time.time`."""

import json
import os
import random
import re
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from sintesis.state.state import State
from support.command import in_this_process
from support.home import empty_answer, new, with_refs
from support.model_server import ModelServer, refusal

ROOT = Path(__file__).parents[2]
ZONE = ZoneInfo("America/New_York")
HOUR, DAY = 3600, 86_400


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZONE).timestamp()


@pytest.fixture
def server(home):
    with ModelServer(empty_answer) as server:
        (home.hermes / "config.yaml").write_text("timezone: America/New_York\n")
        home.use_model(server)
        yield server


@pytest.fixture
def tick_at(monkeypatch):
    """Returns the exit status, and all that was printed."""

    def tick(now, command="tick"):
        monkeypatch.setattr(time, "time", lambda: now)
        monkeypatch.setattr(time, "sleep", lambda seconds: None)
        done = in_this_process([command], dict(os.environ))
        return done.code, done.out + done.err

    return tick


def test_it_runs_at_once_the_first_time_then_on_monday_at_seven_in_hermess_zone(home, server, tick_at):
    home.say("first week", at=at("2026-03-03T12:00"))
    assert "2026-W10" in tick_at(at("2026-03-04T15:00"))[1]
    home.say("second week", at=at("2026-03-06T12:00"))
    for idle in ("2026-03-04T15:10", "2026-03-08T23:00", "2026-03-09T06:50"):  # the clocks go forward on the 8th
        assert tick_at(at(idle)) == (0, "")
    assert "2026-W11" in tick_at(at("2026-03-09T07:00"))[1]
    assert tick_at(at("2026-03-09T07:10")) == (0, "")
    assert len(server.chats) == 2


def test_it_catches_up_after_the_machine_was_off(home, server, tick_at):
    assert tick_at(at("2026-03-02T08:00")) == (0, "")
    home.say("said before the outage", at=at("2026-03-03T12:00"))
    tick_at(at("2026-03-19T22:00"))
    assert "said before the outage" in server.chats[0].prompt


def test_a_changed_schedule_is_noticed_by_an_idle_tick(home, server, tick_at):
    for minute in ("00", "10", "20"):
        tick_at(at(f"2026-03-02T08:{minute}"))
    home.say("on tuesday", at=at("2026-03-03T12:00"))
    home.configure((home.ours / "config.toml").read_text() + '\n[schedule]\nday = "Wednesday"\nat = "18:30"')
    assert tick_at(at("2026-03-04T18:20")) == (0, "")
    assert "Report:" in tick_at(at("2026-03-04T18:30"))[1]


@pytest.mark.parametrize("broken", ["hermes/state.db", "sintesis/config.toml"])
def test_a_lasting_failure_is_told_once_a_day(home, server, tick_at, broken):
    (home.folder / broken).write_text("broken " * 200)
    start = at("2026-03-02T08:00")
    told = [(hour, *result) for hour in range(0, 60, 4) if (result := tick_at(start + hour * HOUR)) != (0, "")]
    assert [(hour, status) for hour, status, _ in told] == [(0, 1), (24, 1), (48, 1)]
    assert Path(broken).name in told[0][2]


def test_a_different_failure_is_told_at_once(home, server, tick_at):
    start, config = at("2026-03-02T08:00"), (home.ours / "config.toml").read_text()
    home.configure("lnae = 1")
    assert "lnae" in tick_at(start)[1]
    home.configure(config)
    (home.hermes / "state.db").unlink()
    assert "state.db" in tick_at(start + 600)[1]


def test_it_exits_0_while_queued_tells_of_a_stuck_job_daily_and_respects_cancel(home, tick_at):
    home.configure('lane = "manual"')
    start = at("2026-03-02T08:00")
    home.say("hello there", at=start - DAY)
    results = {hour: tick_at(start + hour * HOUR) for hour in range(0, 40, 4)}
    assert [hour for hour, result in results.items() if result != (0, "")] == [0, 8, 32]
    assert results[0][0] == 0 and "Paste this prompt" in results[0][1]
    assert "poll --answer" in results[8][1]
    tick_at(start + 2 * DAY, "cancel")
    assert tick_at(start + 3 * DAY) == (0, "")
    assert len(list((home.ours / "jobs").iterdir())) == 1


def test_a_stated_limit_is_waited_out_and_then_the_same_prompt_goes(home, server, tick_at):
    start = at("2026-03-02T08:00")
    home.say("hello there", at=start - DAY)
    server.script = lambda request: refusal(429, "slow down", Retry_After=5 * HOUR)
    assert tick_at(start)[0] == 1
    server.script = empty_answer
    assert tick_at(start + 4 * HOUR) == (0, "") and len(server.chats) == 1
    assert "Report:" in tick_at(start + 5 * HOUR + 600)[1]
    assert server.chats[0].prompt == server.chats[1].prompt


def test_a_prompt_that_arrived_is_not_sent_again_until_the_next_week(home, server, tick_at):
    start = at("2026-03-02T08:00")
    home.say("hello there", at=start - DAY)
    server.script = lambda request: '{"token": "wrong", "candidates": []}'
    assert [tick_at(start + day * DAY)[0] for day in range(3)] == [1, 1, 1]
    assert len(server.chats) == 1
    server.script = empty_answer
    assert "Report:" in tick_at(start + 7 * DAY)[1] and "hello there" in server.chats[1].prompt


def test_a_clock_that_was_a_year_ahead_does_not_stop_the_schedule(home, server, tick_at):
    start = at("2026-03-02T08:00")
    tick_at(start)
    tick_at(start + 365 * DAY)
    home.say("said meanwhile", at=start + DAY)
    assert "Report:" in tick_at(start + 7 * DAY)[1] and "said meanwhile" in server.chats[0].prompt


def test_a_row_that_is_stored_after_the_run_but_dated_before_it_is_read_once(home, server, tick_at):
    start = at("2026-03-02T07:00")
    home.say("stored in time", at=start - 120)
    tick_at(start)
    home.say("stored when its turn ended", at=start - 60)
    for week in (1, 2):
        tick_at(start + week * 7 * DAY)
    assert [re.findall("stored .*", chat.prompt) for chat in server.chats] == [
        ["stored in time"],
        ["stored when its turn ended"],
    ]


class Killed(BaseException):
    pass


@pytest.mark.slow
def test_a_year_of_ticks_with_downtime_clock_changes_and_faults_covers_every_message_once(
    home, server, tick_at, monkeypatch
):
    from sintesis.lanes.api import ApiLane
    from sintesis.tasks import publish

    chance, faults = random.Random(2026), Counter()
    calm = True

    def strikes(name, odds):
        faults[name] += (hit := not calm and chance.random() < odds)
        return hit

    def model(request):
        if strikes("refusal", 0.15):
            return refusal(chance.choice([400, 401]), "no")
        if strikes("limit", 0.1):
            return refusal(429, "slow down", Retry_After=9 * HOUR)
        return '{"token": "other", "candidates": []}' if strikes("wrong token", 0.08) else empty_answer(request)

    def mortal(owner, name):
        real = getattr(owner, name)

        def call(*args, **options):
            result = real(*args, **options)
            if strikes(f"kill after {name}", 0.25):
                raise Killed
            return result

        monkeypatch.setattr(owner, name, call)

    server.script = model
    mortal(ApiLane, "submit")
    mortal(publish, "write_atomically")
    now = start = at("2026-01-05T09:00")
    said, database = [], home.hermes / "state.db"
    while now < start + 380 * DAY:
        calm = not start < now < start + 365 * DAY
        if not calm and chance.random() < 0.1:
            said.append(f"note{len(said)}x")
            home.say(f"please file {said[-1]}", session=said[-1], at=now + 1)
        now += chance.choice([600, 2 * HOUR, 5 * HOUR]) + strikes("downtime", 0.003) * chance.uniform(1, 9) * DAY
        now -= strikes("clock set back", 0.01) * 3 * HOUR
        away = database.rename(database.with_suffix(".away")) if strikes("no database", 0.1) else None
        try:
            assert tick_at(now)[0] in (0, 1)
        except Killed:
            faults["killed"] += 1
        if away:
            away.rename(database)

    state = State(home.ours / "sintesis.db", home.ours, 1)
    with closing(state.db):
        reported = state.runs.find("weekly", "reported")
    prompts = [(home.ours / "jobs" / part.token / "prompt.txt").read_text() for run in reported for part in run.parts]
    assert Counter(re.findall(r"note\d+x", "".join(prompts))) == Counter(said)
    assert len(said) > 200 and min(faults.values()) > 0
    weeks = {datetime.fromtimestamp(run.as_of, ZONE).isocalendar()[:2] for run in reported}
    assert len(weeks) == len(reported) == len(list((home.ours / "reports").iterdir()))


def cron_commands():
    lines = (ROOT / "crontab.example").read_text().splitlines()
    return [found[1] for line in lines if (found := re.match(r"(?:# )?(?:[\d*/]+ +){5}(.*)", line))]


def in_cron(home, command):
    """cron's bare environment. APP holds the entry script, beside the environment that it looks for."""
    app = home.folder / "app"
    if not app.exists():
        app.mkdir()
        (app / "sintesis_mingguan.py").write_bytes((ROOT / "sintesis_mingguan.py").read_bytes())
        (app / ".venv").symlink_to(sys.prefix)
        (app / "bin").mkdir()
        (app / "bin" / "python3").symlink_to(Path(sys.executable).resolve())
        (home.folder / ".hermes").symlink_to(home.hermes)
    env = {"HOME": str(home.folder), "PATH": f"{app}/bin:/usr/bin:/bin", "APP": str(app)}
    return subprocess.run(["/bin/sh", "-c", command], env=env, capture_output=True, text=True, cwd="/")


@pytest.mark.slow
def test_both_forms_of_the_example_crontab_work_in_a_bare_environment(home):
    """The browser lane has tests of its own; the manual lane queues in the same way."""
    run, poll, tick = cron_commands()
    home.say("I keep bees.", at=time.time() - DAY)
    queued = in_cron(home, run.replace("--lane browser", "--lane manual"))
    assert queued.returncode == in_cron(home, poll).returncode == 42
    assert (in_cron(home, tick).returncode, in_cron(home, tick).stdout) == (0, "")
    prompt = Path(queued.stdout.splitlines()[1].strip()).read_text()
    answer = {"token": prompt.split()[-1], "candidates": [with_refs(new("Keeps bees.", "keep bees"), prompt)]}
    (home.folder / "answer").write_text(json.dumps(answer))
    assert "1 new" in in_cron(home, f"{poll} --answer ~/answer").stdout
    assert len(list((home.folder / "app" / "reports").iterdir())) == 1
