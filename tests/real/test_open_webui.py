"""From a database that real Hermes wrote, through a real browser and real Open WebUI, to the report."""

import json
import threading
from contextlib import nullcontext
from pathlib import Path

import pytest

from browser.camofox_server import CamofoxServer
from browser.chat_site import whole
from browser.rig import Rig
from real.open_webui import open_webui
from support.home import Home, monday, new, passed_over, with_refs
from support.model_server import Completion, ModelServer
from support.real_hermes import RealHermes

pytestmark = pytest.mark.real
FACT = "Keeps two hives, named *Ratu* and __Madu__"
SAID = ["I keep two beehives on the roof now", "Rename `a_b` to <b>c</b> & *stop* there, just for today"]


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def url(model, tmp_path_factory):
    with open_webui(tmp_path_factory.mktemp("open-webui"), model.base_url) as url:
        yield url


@pytest.fixture
def rig(request, tmp_path, url, model):
    model.requests.clear()
    with CamofoxServer() if getattr(request, "param", None) == "camofox" else nullcontext() as camofox:
        rig = Rig(tmp_path, url, camofox)
        rig.use_profile("open-webui")
        rig.browser["step_seconds"] = 120
        yield rig
        left = rig.leftovers()
        rig.clean_up()
        assert left == []


def run_week(rig, model, sessions):
    """Returns the prompt as we wrote it, and as the model got it."""
    start = monday().timestamp() - 86_400
    RealHermes(rig.folder / "hermes").write_sessions(
        [
            {"id": f"s{n}", "source": "cli", "messages": [(start + 100 * n + m, text) for m, text in enumerate(texts)]}
            for n, texts in enumerate([SAID, *sessions])
        ]
    )
    home, finish = Home(rig.folder), threading.Event()
    (home.hermes / ".env").write_text("".join(f"{name}={value}\n" for name, value in rig.hermes_env.items()))
    home.configure(rig.toml + "[digest]\ntotal_chars = 60000\n")

    def answer(request):
        finish.wait(300)
        candidates = [with_refs(c, request.prompt) for c in (new(FACT, "two beehives"), passed_over("just for today"))]
        text = json.dumps({"token": request.token, "candidates": candidates}, indent=1).replace("\n", "\n" * 12)
        return Completion(f"<think>Let me see.</think>\n```json\n{text}\n```", pause=0.2)

    model.script = answer
    queued = home.run("--lane", "browser", expect=42)
    home.cli("poll", expect=42)
    finish.set()
    result = home.cli("poll", "--wait", "--json").json
    assert [(c["id"], c["text"]) for c in result["candidates"] if c["category"] == "A"] == [("A1", FACT)]
    assert FACT in Path(result["report"]).read_text()
    [chat] = model.chats
    return Path(queued["prompts"][0]).read_bytes().decode(), chat.prompt


def test_a_week_goes_through_playwright_to_a_report(rig, model):
    written, received = run_week(rig, model, [])
    assert received == written.strip()


@pytest.mark.parametrize("rig", ["camofox"], indirect=True)
def test_a_long_chinese_week_arrives_exactly_through_camofox(rig, model):
    def message(n):
        return "".join(chr(0x4E00 + (n * 7919 + place * (31 + n)) % 20_000) for place in range(280))

    written, received = run_week(rig, model, [[message(20 * s + m) for m in range(20)] for s in range(10)])
    assert sum("\u4e00" <= mark <= "\u9fff" for mark in written) >= 55_000
    assert received == written.strip()


def test_without_the_api_a_long_code_block_comes_whole_from_the_copy_button(rig, model):
    model.script = lambda request: whole(request.prompt.split()[-1], 300)
    rig.site_keys["api"] = ""
    job = rig.job()
    assert rig.answer(job) == whole(job.token, 300)


def test_an_unreadable_answer_is_repaired_in_the_same_chat(rig, model):
    model.script = lambda request: "I would rather chat." if len(model.chats) == 1 else whole("k7f3q9")
    rig.browser["quiet_seconds"] = 5
    assert rig.answer(rig.job("k7f3q9")) == whole("k7f3q9")
    assert [message["role"] for message in model.chats[1].messages][-3:] == ["user", "assistant", "user"]


def test_the_live_check_passes(rig, model):
    model.script = lambda request: Completion(whole(request.prompt.split()[-1]), pause=0.5)
    home = Home(rig.folder)
    home.configure(rig.toml)
    assert "the site's API" in home.cli("doctor", "--lane", "browser", "--live").out
    assert len(model.chats) == 1
