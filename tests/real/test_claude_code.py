"""The command lane's recipe for `claude -p`, with the real Claude Code and a model on loopback."""

import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest

from sintesis.lanes.program.recipes import CLAUDE_CODE
from support.home import SINTESIS
from support.model_server import check_word
from support.real_claude import CLAUDE, MessagesServer

pytestmark = pytest.mark.real
IN_THE_FILE, IN_ITS_MEMORY = "The heron stands on one leg.", "Always mention marmalade."


def no_candidates(request):
    token = re.findall(r"^token: (\w+)", request.prompt, re.MULTILINE)[-1]
    return json.dumps({"check": check_word(request.prompt), "token": token, "candidates": []})


@pytest.fixture
def server(home):
    assert CLAUDE.exists(), "Run .ci/install-claude-code"
    (private := home.folder / "private.txt").write_text(IN_THE_FILE)
    (Path.home() / ".claude").mkdir()
    (Path.home() / ".claude" / "CLAUDE.md").write_text(IN_ITS_MEMORY)
    home.say(f"I keep bees in Porto. My notes are in @{private} these days.", at=time.time() - 3600)
    with MessagesServer(no_candidates, key="right-key") as server:
        yield server


def tick(home, server, recipe, key="right-key"):
    argv = json.dumps([str(CLAUDE), *recipe[1:]])
    home.configure(f'lane = "command"\n[command]\nwait_seconds = 150\nargv = {argv}')
    env = {name: home.env[name] for name in ("HOME", "HERMES_HOME", "SINTESIS_HOME", "SINTESIS_CHECKS_MODEL")} | {
        "PATH": os.defpath,
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.port}",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        **({"ANTHROPIC_API_KEY": key} if key else {}),
    }
    return subprocess.run([SINTESIS, "tick"], env=env, capture_output=True, text=True, timeout=180)


def seen(server):
    """Whether the model was offered tools, the file and Claude's memory, and whether a copy of the prompt was kept."""
    sent = json.dumps([chat.body for chat in server.chats])
    kept = any(b"I keep bees" in path.read_bytes() for path in Path.home().rglob("*") if path.is_file())
    return any(chat.body.get("tools") for chat in server.chats), IN_THE_FILE in sent, IN_ITS_MEMORY in sent, kept


def test_the_recipe_sends_one_prompt_with_no_tools_attachment_or_memory_and_saves_no_session(home, server):
    done = tick(home, server, CLAUDE_CODE)
    assert "Report:" in done.stdout, done.stderr
    assert seen(server) == (False, False, False, False)
    assert len(server.chats) == 1 and re.search(r"@/\S+/private\.txt", server.chats[0].prompt)


def test_without_the_recipe_all_four_would_happen(home, server):
    tick(home, server, ["claude", "-p"])
    assert seen(server) == (True, True, True, True)


@pytest.mark.parametrize("key", ["", "wrong-key"], ids=["not signed in", "a bad key"])
def test_a_refusal_is_tried_again_once_it_is_mended(home, server, key):
    refused = tick(home, server, CLAUDE_CODE, key)
    assert refused.returncode == 1 and "tries again" in refused.stderr, refused.stderr
    assert "Report:" in tick(home, server, CLAUDE_CODE).stdout
