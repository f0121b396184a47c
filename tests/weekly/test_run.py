"""The Monday run: its queue, its cursor, and how a quiet week, a queued job and a failure differ."""

import stat
import subprocess
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from support.home import SINTESIS, empty_answer, monday, new, passed_over, snapshot
from support.model_server import ModelServer, refusal


def texts(digest):
    return [message["text"] for message in digest["messages"]]


def prompt_of(queued, part=0):
    return Path(queued["prompts"][part]).read_text(encoding="utf-8")


def test_a_queued_run_is_reported_by_a_later_process_and_memory_is_untouched(home):
    row = home.say("Find a lunch place. I am allergic to walnuts.")
    home.remember("user", "Lives in Leeds.")
    before = snapshot(home.hermes / "memories")
    queued = home.run("--lane", "manual", expect=42)
    assert home.cli("poll", "--json", expect=42).json["token"] == queued["token"]
    evidence = [{"message": "m1", "quote": "allergic to walnuts"}]
    done = home.answer(
        queued["token"], [{"category": "A", "target": "user", "text": "Allergic to walnuts.", "evidence": evidence}]
    )
    (candidate,) = done["candidates"]
    assert (candidate["id"], candidate["action"], candidate["evidence"][0]["message_id"]) == ("A1", "add", row)
    assert done["report"] == str(home.ours / "reports" / "2026-W45.md")
    assert snapshot(home.hermes / "memories") == before
    assert stat.S_IMODE(home.ours.stat().st_mode) == 0o700


def test_a_second_run_submits_nothing_while_one_is_queued(home):
    home.say("I keep bees.")
    first = home.run("--lane", "manual", expect=42)
    assert home.run("--lane", "local", expect=42)["token"] == first["token"]
    assert len(list((home.ours / "jobs").iterdir())) == 1


def test_overlapping_runs_ask_the_model_once(home):
    home.say("I keep bees.")
    with ModelServer(lambda request: time.sleep(2) or empty_answer(request)) as server:
        home.use_model(server)
        command = [SINTESIS, "run", "--as-of", monday().isoformat()]
        processes = [subprocess.Popen(command, env=home.env, stdout=subprocess.DEVNULL) for _ in range(4)]
        assert {process.wait() for process in processes} <= {0, 42}
        assert len(server.chats) == 1
    assert len(list((home.ours / "reports").iterdir())) == 1


def test_a_first_run_reads_seven_days_and_never_backfills(home):
    home.say("eight days ago", days_ago=8)
    home.say("six days ago", days_ago=6)
    home.say("after the window", days_ago=-1)
    assert texts(home.digest()) == ["six days ago"]


def test_digest_changes_nothing_and_gives_the_refs_of_the_prompt(home):
    home.say("I keep bees.")
    home.remember("memory", "The hive is by the shed.")
    digest = home.digest()
    assert not home.ours.exists()
    prompt = prompt_of(home.run("--lane", "manual", expect=42))
    for item in (*digest["messages"], *digest["entries"]):
        assert any(line.startswith(f"[{item['ref']}]") and line.endswith(item["text"]) for line in prompt.split("\n"))


def test_a_missed_monday_loses_nothing(home):
    home.say("week zero")
    home.report()
    home.say("the missed week", week=1)
    home.say("week two", week=2)
    assert texts(home.digest(week=2)) == ["the missed week", "week two"]


def test_days_beyond_four_weeks_are_skipped_and_named(home):
    home.say("week zero")
    home.report()
    home.say("too long ago", week=1)
    home.say("recent enough", week=5)
    assert texts(home.digest(week=6)) == ["recent enough"]
    assert "2026-11-02 to 2026-11-16 were skipped" in Path(home.report(week=6)["report"]).read_text()


def test_a_cancelled_first_run_consumes_nothing(home):
    home.say("said before the cancelled run")
    home.run("--lane", "manual", expect=42)
    assert home.cli("cancel", "--json").json == {"status": "cancelled"}
    assert home.cli("poll", "--json").json == {"status": "idle"}
    assert texts(home.digest(week=1)) == ["said before the cancelled run"]


def test_again_rereads_the_last_window_into_a_new_report(home):
    home.say("I keep bees.")
    first = home.report()
    kept = Path(first["report"]).read_bytes()
    assert home.run() == {"status": "quiet"}
    queued = home.cli("run", "--again", "--lane", "manual", "--json", expect=42).json
    assert "I keep bees." in prompt_of(queued)
    assert Path(home.answer(queued["token"], [])["report"]).name == "2026-W45-2.md"
    assert Path(first["report"]).read_bytes() == kept


def test_again_replaces_a_queued_run(home):
    home.say("I keep bees.")
    first = home.run("--lane", "manual", expect=42)
    second = home.run("--lane", "manual", "--again", expect=42)
    home.answer(first["token"], [], expect=1)
    assert home.answer(second["token"], [])["status"] == "reported"


def test_the_cursor_never_moves_back(home):
    home.say("week zero")
    home.say("week one", week=1)
    home.report(week=1)
    home.report(args=["--again"])
    assert texts(home.digest(week=2)) == []


def test_the_cursor_never_passes_the_real_clock(home):
    ahead = (datetime.now(UTC) + timedelta(days=3)).isoformat()
    assert home.cli("run", "--as-of", ahead, "--json").json == {"status": "quiet"}
    home.say("typed just after that run", at=time.time())
    assert texts(home.cli("digest", "--json").json) == ["typed just after that run"]


def test_a_quiet_week_calls_no_model_but_reports_an_entry_past_its_date(home):
    with ModelServer(empty_answer) as server:
        home.use_model(server)
        assert home.run() == {"status": "quiet"}
        home.remember("memory", "Code freeze until 2026-11-05.", "Founded on 2019-03-04.")
        (candidate,) = home.run(week=1)["candidates"]
        assert (candidate["id"], candidate["old_text"]) == ("B1", "Code freeze until 2026-11-05.")
        assert server.requests == []


@pytest.mark.parametrize("content", [None, b"not a database" * 500])
def test_a_missing_or_damaged_database_fails_unlike_a_quiet_week(home, content):
    database = home.hermes / "state.db"
    database.unlink() if content is None else database.write_bytes(content)
    failed = home.run("--lane", "manual", expect=1)
    assert str(database) in failed["error"] and failed["remedy"]
    assert not (home.ours / "jobs").exists()
    assert "FAIL database" in home.cli("doctor", expect=1).out


@pytest.mark.parametrize("command", ["run", "tick", "poll", "status", "undo"])
def test_a_mistyped_hermes_home_is_an_error_and_is_not_created(home, command):
    assert "typo" in home.cli(command, "--hermes-home", home.folder / "typo", expect=1, env={"SINTESIS_HOME": ""}).err
    assert not (home.folder / "typo").exists()


def test_nothing_is_sent_after_the_doctor_fails(home):
    home.say("I keep bees.")
    home.file("user").write_bytes("Olá".encode("latin-1"))
    with ModelServer(empty_answer) as server:
        home.use_model(server)
        assert "USER.md" in home.run(expect=1)["error"]
        assert server.requests == []


def test_doctor_says_how_full_memory_is_and_warns_without_failing(home):
    home.remember("user", "x" * 1300)
    out = home.cli("doctor", "--lane", "manual").out
    assert "warn USER.md: 1,300 of 1,375 characters (95% full)" in out and "sintesis compact" in out


def test_a_reports_folder_that_cannot_be_written_fails_before_sending(home):
    home.say("I keep bees.")
    (home.folder / "file").touch()
    assert (
        "--reports-dir" in home.run("--lane", "manual", "--reports-dir", home.folder / "file" / "x", expect=1)["remedy"]
    )


def test_the_printed_command_names_a_home_that_is_not_the_default(home):
    home.remember("memory", "Code freeze until 2026-10-05.")
    elsewhere = {"HERMES_HOME": "", "SINTESIS_HOME": ""}
    out = home.cli("run", "--hermes-home", home.hermes, env=elsewhere).out
    out = home.cli(*out.partition("then: sintesis ")[2].splitlines()[0].split(), "B1", env=elsewhere).out
    assert home.entries("memory") == []
    home.cli(*out.partition("take it back: sintesis ")[2].splitlines()[0].split(), env=elsewhere)
    assert len(home.entries("memory")) == 1


def test_no_two_reports_share_a_name_even_in_different_folders(home):
    home.say("I keep bees.")
    home.report(args=["--reports-dir", home.folder / "out"])
    assert Path(home.report(args=["--again"])["report"]).name == "2026-W45-2.md"


def test_a_window_wholly_in_the_future_consumes_nothing(home):
    home.say("two days ago", at=time.time() - 2 * 86_400)
    home.cli("run", "--as-of", (datetime.now(UTC) + timedelta(days=10)).isoformat())
    assert texts(home.cli("digest", "--json").json) == ["two days ago"]


def test_a_secret_that_is_recognised_once_is_hidden_everywhere(home):
    home.remember("memory", "Home wifi password is Tulip-Rain-8841.")
    home.say("guests keep mistyping Tulip-Rain-8841, is it too hard?")
    assert texts(home.digest()) == ["guests keep mistyping [REDACTED], is it too hard?"]


def test_a_secret_in_a_folder_is_hidden_though_its_label_is_in_another_entry(home):
    (home.folder / "notes").mkdir()
    (home.folder / "notes" / "house.md").write_text("Wifi password:\n- Tr0ub4dor&3x\n\nBins go out on Monday.\n")
    shown = [entry["text"] for entry in home.digest("--memory-dir", home.folder / "notes")["entries"]]
    assert shown == ["Wifi password:", "- [REDACTED]", "Bins go out on Monday."]


def test_poll_writes_to_the_folder_that_run_was_given(home):
    home.say("I keep bees.")
    assert Path(home.report(args=["--reports-dir", home.folder / "out"])["report"]).parent == home.folder / "out"


def test_a_failed_run_keeps_its_prompt_and_can_be_finished_by_hand(home):
    home.say("I keep bees.")
    with ModelServer(lambda request: refusal(400, "maximum context length is 4096 tokens")) as server:
        home.use_model(server)
        assert "prompt.txt" in home.run(expect=1)["remedy"]
        assert "last run failed" in home.cli("poll", expect=1).err
        assert texts(home.digest()) == ["I keep bees."]
        assert home.answer(server.chats[0].token, [])["status"] == "reported"
        assert len(server.chats) == 1


def test_another_lane_takes_over_only_if_configured(home):
    home.say("I keep bees.")
    with ModelServer(lambda request: refusal(401, "bad key")) as server:
        home.use_model(server, 'fallback_lane = "manual"')
        queued = home.run(expect=42)
    assert queued["lane"] == "manual"
    assert "the manual lane took over" in home.answer(queued["token"], [])["warnings"][0]


def test_a_stated_usage_limit_is_waited_out(home):
    home.say("I keep bees.")
    with ModelServer(lambda request: refusal(429, "slow down", Retry_After=7200)) as server:
        home.use_model(server)
        home.run(expect=1)
        assert "usage limit lasts until" in home.run(expect=1)["error"]
        assert len(server.chats) == 1
    home.run("--lane", "manual", expect=42)


def test_full_splits_a_heavy_week_and_stays_queued_until_every_part_is_answered(home):
    home.configure("[digest]\ntotal_chars = 300")
    home.say("I keep bees. " + "The weather is mild. " * 12)
    home.say("I play the oboe. " + "The train is late again. " * 10)
    queued = home.run("--lane", "manual", "--full", expect=42)
    first, second = queued["tokens"]
    assert prompt_of(queued, 1).endswith(f"token: {second}\n")
    oboe = {"category": "A", "text": "Plays the oboe.", "evidence": [{"message": "m2", "quote": "play the oboe"}]}
    bees = {"category": "A", "text": "Keeps bees.", "evidence": [{"message": "m1", "quote": "keep bees"}]}
    assert home.answer(second, [oboe], expect=42)["tokens"] == [first]
    assert [c["text"] for c in home.answer(first, [bees])["candidates"]] == ["Keeps bees.", "Plays the oboe."]


def test_the_report_names_full_when_the_caps_cut_promising_text(home):
    home.configure("[digest]\nsession_messages = 1")
    home.say("My sister Ada lives in Wellington.")
    home.say("I am allergic to walnuts, so never suggest them.")
    assert "--full" in Path(home.report()["report"]).read_text()


def test_secrets_reach_neither_prompt_nor_report_nor_state(home):
    secret = "sk-proj-" + "Zq81xT" * 8
    home.say(f"Only for today, my key is {secret} so use that one.")
    home.say("I keep bees.")
    home.remember("memory", "The database is postgres://app:tr0ub4dor-x9@db.test/app.")
    done = home.report(new(f"Keeps bees, key {secret}", "keep bees"), passed_over("Only for today"))
    assert "redaction mark" in " ".join(done["candidates"][0]["warnings"])
    stored = snapshot(home.ours)
    assert not [name for name, data in stored.items() if secret.encode() in data]
    assert not [name for name, data in stored.items() if name.startswith(("jobs", "reports")) and b"tr0ub4dor" in data]
