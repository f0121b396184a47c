"""The hermes lane through the whole Hermes command, beside a second provider that has a key and must get nothing."""

import json
import sqlite3
import threading
import time
from contextlib import closing

import pytest

from support.home import Home, empty_answer
from support.model_server import Completion, ModelServer, in_turn, refusal
from support.program import until
from support.real_hermes import FULL, RealHermes

pytestmark = pytest.mark.real
KEY = "main-Zq81mK20xLp7"


class Rig:
    def __init__(self, folder, main, other):
        self.main, self.other = main, other
        self.hermes = RealHermes(folder / "hermes", FULL, numpy=True)
        self.hermes.write_session("bees", [(time.time() - 3600, "I keep bees in Porto. 我养蜜蜂。")])
        self.home = Home(folder)
        self.home.remember("user", "Plays the oboe.")
        self.set_up(f"provider: custom\n  base_url: {main.base_url}\n  api_key: {KEY}")

    def set_up(self, provider):
        (self.hermes.home / "config.yaml").write_text(
            f"# Mine.\nmodel:\n  default: scripted  # the big one\n  context_length: 128000\n  {provider}\n"
            "model_catalog: {enabled: false}\nsecurity: {tirith_enabled: false, allow_lazy_installs: false}\n"
            "fallback_providers: [{provider: deepseek, model: other}]\n"
        )
        (self.hermes.home / ".env").write_text(
            f"DEEPSEEK_API_KEY=other-0123456789\nDEEPSEEK_BASE_URL={self.other.base_url}\n"
            + (f"OPENROUTER_BASE_URL={self.main.base_url}\n" if provider.endswith("openrouter") else "")
        )
        self.cli("init", "--lane", "hermes")

    def cli(self, *arguments, expect=0, **settings):
        variables = {f"SINTESIS_HERMES_{name.upper()}": str(value) for name, value in settings.items()}
        env = self.hermes.env | {"SINTESIS_HERMES_WAIT_SECONDS": "150"} | variables
        return self.home.cli(*arguments, env=env, expect=expect)

    def schedule(self):
        self.cli("init", "--schedule", "hermes")

    def run_job(self, **env):
        self.hermes.cli("cron", "run", "sintesis", env={"SINTESIS_HERMES_WAIT_SECONDS": "150"} | env)
        (job,) = json.loads((self.hermes.home / "cron" / "jobs.json").read_text())["jobs"]
        return job

    @property
    def reports(self):
        return list(self.home.ours.glob("reports/*.md"))


@pytest.fixture
def rig(tmp_path):
    with ModelServer(empty_answer) as main, ModelServer(empty_answer) as other:
        yield Rig(tmp_path, main, other)
        assert other.chats == []


def test_a_cron_job_asks_once_with_no_tools_memory_or_session_and_the_answer_outlives_its_time_limit(rig):
    released = threading.Event()
    rig.main.script = lambda request: released.wait(170) and empty_answer(request)
    assert f"scripted from the provider custom at 127.0.0.1:{rig.main.port}" in rig.cli("doctor").out
    rig.schedule()
    rig.schedule()  # `run_job` would see a second job
    assert "timed out" in rig.run_job(HERMES_CRON_SCRIPT_TIMEOUT="20")["last_error"]
    until(lambda: rig.main.chats)
    released.set()
    until(lambda: rig.run_job()["last_status"] == "ok" and rig.reports)
    (chat,), (prompt,) = rig.main.chats, rig.home.ours.glob("jobs/*/prompt.txt")
    assert chat.messages == [{"role": "user", "content": prompt.read_text()}] and "我养蜜蜂" in chat.prompt
    assert (chat.body["model"], chat.headers["authorization"]) == ("scripted", f"Bearer {KEY}")
    assert not chat.body.get("tools")
    with closing(sqlite3.connect(rig.hermes.home / "state.db")) as db:
        assert db.execute("SELECT DISTINCT session_id FROM messages").fetchall() == [("bees",)]
    assert "# the big one" in (rig.hermes.home / "config.yaml").read_text()


@pytest.mark.parametrize("status", [401, 402, 429])
def test_a_refused_prompt_goes_to_no_other_provider_and_is_sent_again_once_that_is_mended(rig, status):
    rig.main.script = in_turn(refusal(status, f"Not for {KEY}"))
    rig.schedule()
    assert "refused the prompt" in rig.run_job()["last_error"] and len(rig.main.chats) == 1
    assert not any(KEY.encode() in path.read_bytes() for path in rig.home.ours.rglob("*") if path.is_file())
    rig.main.script = empty_answer
    assert "Report:" in rig.cli("tick").out


def test_a_prompt_with_no_answer_in_time_is_sent_once_and_to_no_other_provider(rig):
    released = threading.Event()
    rig.main.script = lambda request: released.wait(170) and "Too late."
    rig.schedule()
    assert "within 40 seconds" in rig.run_job(SINTESIS_HERMES_TIMEOUT_SECONDS="40")["last_error"]
    rig.cli("tick")
    released.set()
    assert len(rig.main.chats) == 1


@pytest.mark.parametrize(
    ("reply", "told"),
    [(refusal(500, "It broke"), "It broke"), (Completion('{"token": "a", "candidates": [{"ca', "length"), "cut off")],
    ids=["a server's fault", "a cut answer"],
)
def test_a_prompt_that_may_have_arrived_is_not_sent_again(rig, reply, told):
    rig.main.script = in_turn(reply)
    assert told in rig.cli("tick", expect=1).err
    rig.cli("tick")
    assert len(rig.main.chats) == 1 and not rig.reports


@pytest.mark.parametrize("provider", ["openrouter", "custom"])
def test_a_provider_with_no_key_is_not_replaced_by_one_that_has_a_key(rig, provider):
    rig.set_up(f"provider: {provider}")
    assert "nothing was sent" in rig.cli("run", expect=1).err


def test_it_reaches_a_provider_that_hermes_knows_by_name_and_one_that_the_user_has_named(rig):
    rig.set_up("provider: zai")
    with (rig.hermes.home / ".env").open("a") as env:
        env.write(f"GLM_API_KEY={KEY}\nGLM_BASE_URL={rig.main.base_url}\n")
    rig.cli("run")
    rig.set_up(
        f"provider: custom:mine\ncustom_providers: [{{name: mine, base_url: '{rig.main.base_url}', api_key: {KEY}}}]"
    )
    rig.cli("run", "--again")
    assert [chat.headers["authorization"] for chat in rig.main.chats] == [f"Bearer {KEY}"] * 2


def test_it_asks_the_model_of_its_own_home_when_another_profile_is_active(rig):
    (work := rig.hermes.home / "profiles" / "work").mkdir(parents=True)
    RealHermes(work, FULL).use_model(rig.other.base_url)
    (rig.hermes.home / "active_profile").write_text("work")
    rig.cli("run")
    assert len(rig.main.chats) == 1


def test_with_no_pin_hermes_does_pass_a_failed_prompt_on(tmp_path):
    """So the other tests' second provider is one that Hermes can reach, and would use."""
    with ModelServer(in_turn(refusal(429, "Slow down"))) as main, ModelServer(empty_answer) as other:
        rig = Rig(tmp_path, main, other)
        plugin = rig.hermes.home / "plugins" / "sintesis" / "ask.py"
        plugin.write_text(plugin.read_text().replace("provider=provider, model=model, ", ""))
        rig.cli("run")
        assert "I keep bees" in other.chats[0].prompt
