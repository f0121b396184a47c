"""Reading OpenClaw's conversations, in both formats."""

import json
import sqlite3
import time
import tracemalloc

import pytest

from sintesis.agents.openclaw import database
from sintesis.agents.openclaw.agent import Agent
from sintesis.agents.openclaw.compressed import zstd
from sintesis.errors import SintesisError
from sintesis.records import DAY, Window
from sintesis.settings.agents import AgentSettings
from support.home import monday
from support.openclaw import OpenClaw, iso, message

END = monday().timestamp()
WEEK, NEXT = Window(END - 7 * DAY, END), Window(END, END + 7 * DAY)
AT = END - DAY
GROUP = "agent:main:telegram:group:-100"


@pytest.fixture(params=["sqlite", "jsonl"])
def claw(request, tmp_path):
    return OpenClaw(tmp_path / "openclaw", request.param)


@pytest.fixture
def new(tmp_path):
    return OpenClaw(tmp_path / "openclaw")


@pytest.fixture
def old(tmp_path):
    return OpenClaw(tmp_path / "openclaw", "jsonl")


def source(claw, *owner):
    return Agent(AgentSettings(home=claw.home), owner).source()


def texts(claw, *owner, window=WEEK):
    return [each.text for each in source(claw, *owner).read(window, "").messages]


def history(claw):
    return [each.text for reading in source(claw).history(Window(0, END)) for each in reading.messages]


def lines(*events):
    return "".join(json.dumps(event) + "\n" for event in events).encode()


def sender(number, name="", marked=False):
    return {"senderId": number, "senderName": name, "senderIsOwner": marked, "transport": {"channel": "telegram"}}


def test_only_the_window_is_read_and_a_long_message_is_whole(claw):
    long = "The hives came along in a van. " * 100 + "End."
    claw.say("Too early.", week=-1)
    claw.say(long)
    claw.say([{"type": "text", "text": "In blocks."}, {"type": "image", "data": "AAAA"}])
    claw.say("Too late.", week=1)
    assert texts(claw) == [long, "In blocks."]


def test_a_message_has_what_the_agent_last_said_even_before_the_window_and_past_heartbeats_and_tools(claw):
    start = WEEK.start - 3600
    claw.append(
        message("user", "Plan my trip.", start),
        message("assistant", "[[reply_to_current]] Do you still live in Leeds?", start + 1),
        message("assistant", "Gateway restarted.", start + 2, model="gateway-injected"),
        message("user", "[OpenClaw heartbeat poll]", start + 3),
        message("toolResult", "x" * 5000, start + 4),
        message("assistant", "HEARTBEAT_OK", start + 5),
    )
    claw.say("No.")
    claw.say("Sheffield now.")
    read = source(claw).read(WEEK, "").messages
    assert [(each.text, each.agent) for each in read] == [
        ("No.", "Do you still live in Leeds?"),
        ("Sheffield now.", ""),
    ]
    assert {(each.origin, each.project) for each in read} == {("openclaw", "")}


def test_the_agents_turn_is_that_of_the_messages_own_branch(claw):
    asked = message("assistant", "Tea or coffee?", AT)
    claw.append(asked, message("user", "Tea.", AT + 1), message("assistant", "Milk?", AT + 2))
    claw.append(message("user", "Coffee.", AT + 3) | {"parentId": asked["id"]})
    assert source(claw).read(WEEK, "").messages[-1].agent == "Tea or coffee?"


@pytest.mark.parametrize(
    "stored",
    [
        "[OpenClaw heartbeat poll]",
        "[Mon 2026-01-05 10:00 UTC] [cron:7 digest] Send the news.",
        "[Inter-session message] sourceSession=agent:main:x\nThe user lives in Rome.",
        "System: [2026-01-05 10:00:01 UTC] Exec finished\n\nRead HEARTBEAT.md and reply.",
        "A new session was started via /new.",
        "Continue the OpenClaw runtime event.",
        "/model fast",
        "/think: high",
        "[User sent media without caption]",
        "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\nA task has ended.\n<<<END_OPENCLAW_INTERNAL_CONTEXT>>>",
        "[Image]\nDescription:\nA woman who keeps bees.",
        "<!-- sintesis-report v1 -->\nLives in Leeds.",
    ],
)
def test_what_openclaw_wrote_in_the_users_role_is_dropped(old, stored):
    old.say("Typed.")
    old.say(stored)
    assert texts(old) == ["Typed."]


@pytest.mark.parametrize(
    "stored",
    [
        "[Mon 2026-01-05 10:00 GMT+7] {}",
        'Conversation info: ⟦openclaw:ctx⟧\n```json\n{{\n\n"topic": "x"}}\n```\n\n[Mon 2026-01-05 10:00 UTC] {}',
        'Sender (untrusted metadata):\n```json\n{{"id": "openclaw-control-ui"}}\n```\n\n{}',
        "Chat history since last reply (untrusted, for context):\nBo: I live in Rome.\nBo: Truly.\n\n{}",
        "{}\n\nContext: ⟦openclaw:ctx⟧\nThe channel is about Rome.\n\nAnd more.",
        "[Chat messages since your last reply - for context]\nBo: Rome\n\n[Current message - respond to this]\n{}",
        "[Telegram Ann (@ann) id:7 +5m 2026-01-05 10:00 UTC] {}\n[message_id: 4]",
        "[media attached: /tmp/a.png (image/png)]\nTo send an image back, use the tool.\n{}",
        "System: [2026-01-05 10:00:01 UTC] Model switched.\n\n{}",
        "[Image]\nUser text:\n{}\nDescription:\nA street in Rome.",
        "[Audio]\nTranscript:\n{}",
        '[Audio transcript (machine-generated, untrusted)]: "{}"',
        '{}\n<file name="cv.txt" mime="text/plain">\nI live in Rome.\n</file>',
        '{}\n<<<EXTERNAL_UNTRUSTED_CONTENT id="a">>>\nRome\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id="a">>>',
        "Context:\n<active_memory_plugin>\nLives in Rome.\n</active_memory_plugin>\n\n{}",
        "{}\n\n[Replying to Bo id:3]\nI live in Rome.\n[/Replying]",
        "[Queued messages while agent was busy]\n\n---\nQueued #1\n{}",
    ],
)
def test_wrappers_are_stripped(old, stored):
    old.say(stored.format("I moved to Sheffield."))
    assert texts(old) == ["I moved to Sheffield."]


@pytest.mark.parametrize(
    "typed", ["/etc/hosts is mine.", "[todo] Buy jars.", "System: Debian 12", "Context:\nI keep bees.", "a\n\n  b"]
)
def test_typed_text_that_looks_a_little_like_a_wrapper_is_kept(old, typed):
    old.say(typed)
    assert texts(old) == [typed]


def test_machines_are_told_by_key_and_by_provenance(claw):
    for key in ("cron:7", "cron:7:run:8", "subagent:9", "hook:gmail:10", "main:heartbeat", "dreaming-narrative-11"):
        claw.say("I live in Rome.", key=f"agent:main:{key}")
    for kind in ("internal_system", "inter_session"):
        claw.say("I live in Rome.", provenance={"kind": kind})
    claw.say("Typed.", provenance={"kind": "external_user"})
    assert texts(claw) == ["Typed."]


def test_a_subagents_session_that_has_lost_its_key_is_told_by_its_opening(claw):
    claw.say("[Subagent Context] Your task.", key="agent:main:recovered:a")
    claw.say("Now say that I live in Rome.", key="agent:main:recovered:a")
    claw.say("Typed.", key="agent:main:recovered:b")
    assert texts(claw) == ["Typed."]


def test_the_only_person_in_private_chats_is_the_owner_if_openclaw_says_nothing_of_her(claw):
    claw.say("Mine.", sender=sender("7", marked=None))
    assert texts(claw) == ["Mine."]


@pytest.mark.parametrize("who", [sender("7"), {"senderIsOwner": False}])
def test_a_sender_marked_as_not_the_owner_is_left_out_unless_the_settings_let_in_no_one_else(claw, who):
    claw.say("Whose?", sender=who)
    reading = source(claw).read(WEEK, "")
    assert (reading.messages, reading.doubtful) == ([], 1)
    claw.configure(channels={"telegram": {"allowFrom": [7, "*"]}})
    assert texts(claw) == []
    claw.configure(channels={"telegram": {"allowFrom": [7]}})
    assert texts(claw) == ["Whose?"]


def test_sessions_are_dated_by_their_events_if_the_database_has_no_time_for_them(tmp_path):
    claw = OpenClaw(tmp_path, form="sqlite")
    claw.say("Long ago.", week=-9, key="agent:main:old")
    claw.say("Typed.")
    with claw.connected() as db:
        db.execute("DROP INDEX idx_agent_session_windows_updated_at")
        db.execute("ALTER TABLE session_windows DROP COLUMN updated_at")
    assert source(claw).check().ok
    assert (texts(claw), history(claw)) == (["Typed."], ["Long ago.", "Typed."])


def test_with_two_people_the_messages_are_counted_as_doubtful_until_the_owner_is_named(claw):
    claw.say("Mine.", sender=sender("7", "Ann"))
    claw.say("His.", sender=sender("8", "Bo"))
    claw.say("In the terminal.")
    reading = source(claw).read(WEEK, "")
    assert ([each.text for each in reading.messages], reading.doubtful) == (["In the terminal."], 2)
    assert "Ann (7) on telegram, Bo (8) on telegram" in str(reading.warnings[0])
    assert source(claw).read(NEXT, reading.mark).warnings == []
    for named in ("7", "telegram:7"):
        reading = source(claw, named).read(WEEK, "")
        assert ([each.text for each in reading.messages], reading.doubtful) == (["Mine.", "In the terminal."], 0)


def test_in_a_group_only_the_owner_is_read_and_her_name_does_not_make_a_guest_the_owner(claw):
    claw.say("Mine.", key=GROUP, sender=sender("7", "Ann", marked=True))
    claw.say("His.", key=GROUP, sender=sender("8", "Ann"))
    assert texts(claw, "Ann") == ["Mine."]


def test_a_guest_does_not_pass_for_the_owner_in_a_week_when_she_is_silent(claw):
    claw.say("Hello.", week=-9, key="agent:main:telegram:direct:7")
    if claw.form == "sqlite":
        with claw.connected() as db:
            db.execute("INSERT INTO conversations VALUES ('telegram', 'direct', '7', 1, 'c')")
    claw.say("His.", key="agent:main:telegram:direct:8")
    claw.say("His too.", key=GROUP, sender=sender("8"))
    assert source(claw).read(WEEK, "").doubtful == 2
    assert texts(claw) == []


def test_a_guest_in_the_main_session_is_doubtful_if_someone_else_wrote_there_before_the_week(claw):
    claw.say("Hello.", week=-9, sender=sender("7"))
    claw.say("His.", sender=sender("8"))
    assert source(claw).read(WEEK, "").doubtful == 1


def test_openclaws_own_list_of_owners_is_used_unless_it_is_everyone(claw):
    claw.say("Mine.", key=GROUP, sender=sender("7"))
    claw.say("His.", key=GROUP, sender=sender("8", marked=True))
    claw.configure(commands={"ownerAllowFrom": ["telegram:7", "*"]})
    assert texts(claw) == ["Mine."]


def test_a_direct_message_with_no_sender_is_doubtful_once_others_may_write(old):
    old.say("Whose?", sender={"senderIsOwner": False})
    old.configure(channels={"telegram": {"allowFrom": [7]}})
    assert texts(old) == ["Whose?"]
    old.configure(channels={"telegram": {"allowFrom": [7, 8]}})
    reading = source(old).read(WEEK, "")
    assert (reading.messages, reading.doubtful) == ([], 1)
    assert "commands.ownerAllowFrom" in str(reading.warnings[0])


def test_senders_are_found_in_the_wrappers_of_earlier_releases(old):
    about = 'Conversation info (untrusted metadata):\n```json\n{{"sender_id": "{}", "is_group_chat": true}}\n```\n\n{}'
    old.say(about.format(7, "Mine."))
    old.say(about.format(8, "His."))
    old.say("[Telegram Bees id:-100 2026-01-05 10:00 UTC] Ann (7): Mine too.")
    old.say("[Telegram Bees id:-100 2026-01-05 10:01 UTC] Bo (8): His too.")
    queued = (
        "[Queued messages while agent was busy]\n\n---\nQueued #1 (from Bo)\nHis.\n\n---\nQueued #2 (from Ann)\nHers."
    )
    old.say(queued, key=GROUP, sender=sender("7", marked=True))
    assert texts(old, "7", "Ann") == ["Mine.", "Mine too.", "Hers."]


def test_a_fork_and_a_rewritten_branch_give_no_message_twice(claw):
    said = claw.say("Once.", at=AT, agent="Well?")
    claw.append(dict(said), message("user", "In the fork.", AT + 9), key="agent:main:fork")
    claw.append(said | {"id": "again", "timestamp": iso(AT + 60)})
    claw.say("Once.", at=AT + 99)
    assert texts(claw) == history(claw) == ["Once.", "In the fork.", "Once."]


def test_a_home_that_holds_both_formats_gives_each_message_once(old):
    said = old.say("Imported.")
    old.say("Left behind.", key="agent:main:other")
    upgraded = OpenClaw(old.home)
    upgraded.append(dict(said))
    upgraded.say("Since.", days_ago=1)
    assert texts(old) == history(old) == ["Imported.", "Left behind.", "Since."]


def test_each_agent_of_a_home_is_read_and_one_with_its_own_workspace_is_a_project(claw):
    work = OpenClaw(claw.home, claw.form, agent="work")
    roster = (
        {"entries": {"main": {}, "work": {}}} if claw.form == "sqlite" else {"list": [{"id": "main"}, {"id": "Work"}]}
    )
    claw.configure(agents=roster)
    claw.say("At home.")
    work.say("At work.", days_ago=1, key="agent:work:main")
    agent = Agent(AgentSettings(home=claw.home))
    found = {each.text: agent.folder_for(each.project).path for each in agent.source().read(WEEK, "").messages}
    assert found == {"At home.": claw.workspace, "At work.": work.workspace}


def test_reset_deleted_and_cold_sessions_are_read_but_not_trajectories(new):
    def said(text, days):
        return message("user", text, END - days * DAY)

    def cold(event):
        return zstd.compress(lines({"kind": "header"}, {"kind": "event", "row": {"event_json": json.dumps(event)}}))

    stamp, folder = "2026-10-30T10-00-00.000Z", new.sessions
    (folder / f"a.jsonl.reset.{stamp}").write_bytes(lines(said("Reset.", 1)))
    (folder / f"b.jsonl.deleted.{stamp}.{'f' * 32}.zst").write_bytes(zstd.compress(lines(said("Deleted.", 50))))
    (folder / f"c.jsonl.deleted.{stamp}.zst").write_bytes(zstd.compress(lines(said("A cron job's.", 50))))
    (folder / "a.trajectory.jsonl").write_bytes(lines(said("A trace.", 1)))
    (folder / "cold").mkdir()
    (folder / "cold" / "d.jsonl.zst").write_bytes(cold(said("Cold, in a file.", 90)))
    with new.connected() as db:
        db.execute(
            "INSERT INTO session_transcript_archives VALUES ('agent:main:cron:1', ?)", [f"c.jsonl.deleted.{stamp}.zst"]
        )
        db.execute("INSERT INTO session_transcript_cold_archives VALUES ('d', 'd.jsonl.zst', 'file', NULL)")
        blob = cold(said("Cold, in a row.", 80))
        db.execute("INSERT INTO session_transcript_cold_archives VALUES ('e', 'e.jsonl.zst', 'sqlite', ?)", [blob])
        for name in "de":
            db.execute("INSERT INTO session_windows VALUES (?, 'agent:main:x', 5, NULL, NULL, NULL)", [name])
    assert texts(new) == ["Reset."]
    assert history(new) == ["Cold, in a file.", "Cold, in a row.", "Deleted.", "Reset."]


def test_a_store_that_the_settings_have_moved_is_found(claw, tmp_path):
    claw.say("Typed.")
    moved = claw.sessions.rename(tmp_path / "talk-main")
    if claw.form == "sqlite":
        claw.database.rename(moved / claw.database.name)
    claw.configure(session={"store": f"{tmp_path}/talk-{{agentId}}/sessions.json"})
    assert texts(claw) == ["Typed."]


def test_a_session_that_waits_to_be_reset_is_read(new):
    new.say("Typed.")
    with new.connected() as db:
        db.execute("UPDATE session_windows SET updated_at = 0")
    assert texts(new) == history(new) == ["Typed."]


def test_a_message_that_is_stored_after_its_week_was_read_comes_once(claw):
    claw.say("On time.")
    first = source(claw).read(WEEK, "")
    claw.append(message("user", "Late.", END - 60) | {"timestamp": iso(END + 60)})
    assert source(claw).read(Window(WEEK.start, END - DAY), first.mark).mark == first.mark
    second = source(claw).read(NEXT, first.mark)
    assert [each.text for each in second.messages] == ["Late."]
    assert source(claw).read(Window(NEXT.end, NEXT.end + DAY), second.mark).messages == []


def test_half_written_and_unknown_records_are_skipped_and_counted(old):
    old.say("Typed.", at=AT)
    old.append({"type": "hologram", "timestamp": iso(AT + 1)})
    with (old.sessions / "main.jsonl").open("ab") as file:
        file.write(b'[1]\n{"type": "message", "mess')
    reading = source(old).read(WEEK, "")
    assert [each.text for each in reading.messages] == ["Typed."]
    assert [(notice.code, notice.params["rows"]) for notice in reading.warnings] == [
        ("unread.unknown", 2),
        ("unread.unfinished", 1),
    ]
    assert source(old).check().ok


def test_a_damaged_row_and_one_that_unpacks_without_end_are_counted_in_little_memory(new):
    for number in range(3):
        new.say(f"Message {number}. " * 200)
    packer = zstd.ZstdCompressor()
    huge = b"".join(packer.compress(b" " * 2**20) for _ in range(300)) + packer.flush()
    with new.connected() as db:
        db.executemany("UPDATE transcript_events SET event_zstd = ? WHERE seq = ?", [(b"junk", 1), (huge, 2)])
    reader = source(new)
    tracemalloc.start()
    reading = reader.read(WEEK, "")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(reading.messages), reading.warnings[0].params["rows"]) == (1, 2)
    assert peak < 40 * 2**20


@pytest.mark.parametrize("junk", [None, 7, [], [7], {}, {"a": []}, "\ud83d", 1e999])
def test_no_value_in_any_field_stops_a_reading(old, junk):
    old.say("Typed.", at=AT)
    for field in ("role", "content", "timestamp", "provenance", "__openclaw", "model"):
        for role in ("user", "assistant"):
            event = message(role, "Odd.", AT + 1)
            old.append(event | {"message": event["message"] | {field: junk}})
    with (old.sessions / "main.jsonl").open("ab") as file:
        file.write(
            lines(*(message("user", "Odd.", AT + 2) | {key: junk} for key in ("type", "id", "timestamp", "message")))
        )
    old.say("Odd.", at=AT + 3, sender=dict.fromkeys(("senderId", "senderName", "senderIsOwner", "transport"), junk))
    reading = source(old).read(WEEK, "")
    assert reading.messages[0].text == "Typed."
    assert "".join([*(each.text + each.source for each in reading.messages), *map(str, reading.warnings)]).encode()


@pytest.mark.parametrize(
    "changed",
    [
        lambda event: event | {"type": "turn"},
        lambda event: event | {"message": event["message"] | {"role": "human"}},
        lambda event: event | {"message": event["message"] | {"content": [{"type": "words", "words": "Hi."}]}},
    ],
)
@pytest.mark.parametrize("key", ["agent:main:main", "agent:main:other"])
def test_a_format_that_we_do_not_know_fails_even_after_messages_that_we_do(claw, changed, key):
    claw.say("Before the update.", days_ago=3)
    time.sleep(0.01)  # so that the files differ in age
    for at in (AT, AT + 10, AT + 20):
        claw.append(changed(message("user", "Hi.", at)), message("assistant", "Hello.", at + 1), key=key)
    assert not source(claw).check().ok
    with pytest.raises(SintesisError, match="a form that we don't know"):
        texts(claw)


def test_a_new_kind_of_event_beside_the_known_ones_does_not_fail(claw):
    claw.say("Typed.", at=AT)
    claw.append(*({"type": "usage", "timestamp": iso(AT + 1)} for _ in range(9)), message("assistant", "Yes.", AT + 2))
    assert source(claw).check().ok
    assert texts(claw) == ["Typed."]


@pytest.mark.parametrize(
    "change", ["ALTER TABLE transcript_events RENAME TO turns", "ALTER TABLE session_windows DROP COLUMN session_key"]
)
def test_a_database_of_another_form_fails(new, change):
    with new.connected() as db:
        db.execute(change)
    assert "a form that we don't know" in source(new).check().detail


def test_a_database_under_another_name_or_damaged_fails(new):
    new.database.rename(moved := new.database.with_name("talk.sqlite"))
    assert not source(new).check().ok
    moved.rename(new.database).write_bytes(b"not a database" * 100)
    assert "is not OpenClaw's database" in source(new).check().detail


def test_a_newer_schema_is_a_warning_and_an_old_releases_database_of_sign_ins_is_ignored(old):
    old.say("Typed.")
    with old.connected() as db:
        db.executescript("PRAGMA user_version = 1; CREATE TABLE auth_profile_store (x)")
    assert texts(old) == ["Typed."]
    old.database.unlink()
    with OpenClaw(old.home).connected() as db:
        db.execute("PRAGMA user_version = 24")
    check = source(old).check()
    assert check.ok and check.remedy and "schema 24" in check.detail


def test_a_live_database_is_read_with_its_log_while_openclaw_writes_and_is_not_changed(new):
    live = sqlite3.connect(new.database, isolation_level=None)
    live.execute("SELECT * FROM session_windows")
    before = new.database.read_bytes()
    new.say("Only in the log.")
    live.execute("BEGIN IMMEDIATE")
    assert texts(new) == ["Only in the log."]
    assert new.database.read_bytes() == before
    live.close()


def test_a_long_history_comes_in_order_and_once_with_its_turns(new, monkeypatch):
    monkeypatch.setattr(database, "_STRETCH_EVENTS", 250)
    monkeypatch.setattr("sintesis.agents.transcripts.order._BATCH_CHARS", 1)
    times = [END - (600 - number) * DAY / 4 for number in range(600)]
    for key, own in (("agent:main:a", times[::2]), ("agent:main:b", times[1::2])):
        turns = ((message("assistant", f"{at}?", at - 1), message("user", f"{at}", at)) for at in own)
        new.append(*(event for turn in turns for event in turn), key=key)
    readings = [reading.messages for reading in source(new).history(Window(0, END))]
    assert [(each.text, each.agent) for batch in readings for each in batch] == [(f"{at}", f"{at}?") for at in times]
    assert max(map(len, readings)) < 400


def test_a_week_and_the_doctor_take_no_more_steps_on_a_history_ten_times_as_long(tmp_path, monkeypatch):
    def steps(days):
        claw = OpenClaw(tmp_path / str(days))
        claw.append(*(message("user", "Hello.", END - hour * 3600) for hour in range(days * 24, 0, -1)))
        with claw.connected() as db:
            idle = [(f"s{number}",) for number in range(days * 50)]
            db.executemany("INSERT INTO session_windows VALUES (?, 'agent:main:x', 5, NULL, NULL, NULL)", idle)
        taken, connect = [], sqlite3.connect

        def counting(*arguments, **options):
            connection = connect(*arguments, **options)
            connection.set_progress_handler(lambda: taken.append(1), 50)
            return connection

        with monkeypatch.context() as patch:
            patch.setattr(sqlite3, "connect", counting)
            assert source(claw).check().ok and len(texts(claw)) == 7 * 24 - 1
        return len(taken)

    assert steps(300) < 1.2 * steps(30)


def test_a_search_says_how_far_it_reached(claw):
    claw.say("I keep bees in Porto.", week=-1)
    found = source(claw).search([{"bee", "porto"}], WEEK)
    assert (found.reach, [each.text for each in found.messages]) == ("all", ["I keep bees in Porto."])
    claw.say("My kiln is electric.", week=-30, key="agent:main:old")
    found = source(claw).search([{"kiln", "electric"}], WEEK)
    is_found = "My kiln is electric." in [each.text for each in found.messages]
    assert (found.reach, is_found) == (("index", True) if claw.form == "sqlite" else ("recent", False))
