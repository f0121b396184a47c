"""From a home that real Hermes wrote to what the `sintesis` command shows, sends and stores."""

from pathlib import Path

import pytest

from sintesis import limits
from sintesis.records import DAY
from support.home import Home, monday, new, ref_in, snapshot
from support.model_server import MODEL, Completion, ModelServer, in_turn, refusal
from support.real_hermes import VERSIONS, RealHermes

NOW = monday().timestamp() - 2 * DAY
FACT = "I moved to Porto last spring."
KEY = "plain-words-as-a-key"


def chat(name, *messages, source="cli", at=NOW, **details):
    return {"id": name, "source": source, "messages": [(at + n, text) for n, text in enumerate(messages)], **details}


def written(folder, *chats, version=VERSIONS[0]):
    RealHermes(folder / "hermes", version).write_sessions(chats)
    return Home(folder)


def shown(home, week=0):
    return [message["text"] for message in home.digest(week=week)["messages"]]


def proposing(request):
    evidence = [{"message": ref_in(request.messages[0]["content"], "m", FACT), "quote": FACT}]
    candidate = {"category": "A", "target": "user", "text": "Lives in Porto.", "evidence": evidence}
    return request.answer([candidate])


def use(home, server):
    home.configure(f'lane = "api"\n[api]\nbase_url = "{server.base_url}"\nmodel = "{MODEL}"\n')


def run(home, expect=0, key=KEY):
    return home.cli("run", "--as-of", monday().isoformat(), "--json", expect=expect, env={"SINTESIS_API_KEY": key})


@pytest.mark.parametrize("version", VERSIONS)
def test_the_digest_holds_only_what_the_user_typed_this_week(tmp_path, version):
    home = written(
        tmp_path / "a folder #1?",
        chat("old", "I used to live in Oslo.", at=NOW - 30 * DAY),
        chat("copy", "I used to live in Oslo.", f'[Replying to: "Where?"]\n\n{FACT}', parent_session_id="old"),
        chat("job", "I check the news every day.", source="cron"),
        chat("phone", "/new", "[TODO] buy milk", "[System: go on]", source="telegram", user_id="7", at=NOW + 60),
        chat("recall", "Thanks!\n<memory-context>I am vegan.</memory-context>", at=NOW + 120),
        version=version,
    )
    assert shown(home) == [FACT, "[TODO] buy milk", "Thanks!"]


def test_what_is_left_out_is_said_and_the_owner_setting_brings_hers_back(tmp_path):
    thread = chat("thread", f"[Sari] {FACT}", "[Bob] I love steak.", source="discord")
    home = written(tmp_path, thread, chat("big", "x" * (limits.MESSAGE_BYTES + 1)))
    result = home.cli("digest", "--as-of", monday().isoformat())
    assert "Porto" not in result.out
    assert all(word in result.out + result.err for word in ("owner", "Bob on discord", "1,000,000"))
    home.configure('[digest]\nowner = "Sari"\n')
    assert shown(home) == [FACT]


def test_our_own_report_prompt_and_summary_pasted_back_add_nothing(tmp_path):
    home = written(tmp_path, chat("s", FACT))
    report = Path(home.report(new("Lives in Porto.", FACT))["report"]).read_text(encoding="utf-8")
    prompt = Path(home.run("--lane", "manual", "--again", expect=42)["prompts"][0]).read_text(encoding="utf-8")
    home.cli("cancel")
    assert "Porto" in report and "Porto" in prompt
    for text in (f"Is this right?\n\n{report}", f"{prompt}\nWhat is this?", "Sintesis Mingguan: Lives in Porto."):
        home.say(text, week=1)
    assert shown(home, week=1) == ["Is this right?", "What is this?"]


def test_the_api_lane_reports_at_once_and_no_secret_is_sent_or_stored(tmp_path):
    home = written(tmp_path, chat("s", FACT, "The wifi password is hunter2hunter2, by the way."))
    home.remember("memory", "The NAS is at smb://ana:swordfish99@nas.")
    with ModelServer(proposing, key=KEY) as server:
        use(home, server)
        result = run(home)
    assert [(c["id"], c["text"]) for c in result.json["candidates"]] == [("A1", "Lives in Porto.")]
    (sent,) = server.chats
    assert sent.prompt.count("[REDACTED]") >= 2
    files = snapshot(home.ours) | {"sent": sent.prompt.encode(), "printed": (result.out + result.err).encode()}
    assert [name for name, data in files.items() if KEY.encode() in data or b"hunter2" in data] == []
    # Undo needs memory word for word, so the history and its records alone hold a secret that was in memory.
    holders = {Path(name).parts[0] for name, data in files.items() if b"swordfish99" in data}
    assert holders <= {"history", "sintesis.db"}


def test_a_bad_key_stops_the_run_before_any_prompt_is_sent(tmp_path):
    home = written(tmp_path, chat("s", FACT))
    with ModelServer(proposing, key=KEY) as server:
        use(home, server)
        result = run(home, expect=1, key="wrong-words-as-a-key")
    assert "SINTESIS_API_KEY" in result.out + result.err
    assert "words-as-a-key" not in result.out + result.err
    assert server.chats == []


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(refusal(400, "maximum context length is 2048"), "too small"), (Completion('{"token": "', "length"), "cut off")],
)
def test_a_failed_call_exits_1_and_leaves_the_week_for_the_next_run(tmp_path, fault, cause):
    home = written(tmp_path, chat("s", FACT))
    with ModelServer(in_turn(fault)) as server:
        use(home, server)
        failed = run(home, expect=1)
        server.script = proposing
        assert len(run(home).json["candidates"]) == 1
    assert cause in failed.out + failed.err


def test_a_rate_limit_is_waited_out_and_prose_is_repaired_within_one_run(tmp_path):
    home = written(tmp_path, chat("s", FACT))
    before = [refusal(429, "slow down", Retry_After=1), "The user lives in Porto."]
    with ModelServer(lambda request: before.pop(0) if before else proposing(request)) as server:
        use(home, server)
        assert len(run(home).json["candidates"]) == 1
    limited, prose, _ = server.chats
    assert prose.time - limited.time >= 1
