"""The OpenClaw releases that .ci/install-openclaw installs, run in a scratch home on a loopback model."""

import json
import os
import subprocess
from pathlib import Path

from support.real_hermes import PARTS

RELEASES = {"sqlite": "2026.9.6", "jsonl": "2026.7.35"}
# Each release refuses a key that it doesn't know.
_OFFLINE = {
    "sqlite": {
        "models": {"catalogRefresh": {"enabled": False}},
        "memory": {"search": {"enabled": False}},
        "telemetry": {"enabled": False},
    },
    "jsonl": {
        "models": {"pricing": {"enabled": False}},
        "agents": {"defaults": {"memorySearch": {"enabled": False}}},
    },
}


def package(form):
    folder = PARTS / "openclaw" / RELEASES[form]
    assert (folder / "installed").exists(), "OpenClaw is not installed: run .ci/install-openclaw"
    return folder / "node_modules" / "openclaw"


class RealOpenClaw:
    def __init__(self, user_home, form, server):
        self.user_home, self.form, self.server = Path(user_home), form, server
        self.home = self.user_home / ".openclaw"
        self.workspace = self.home / "workspace"
        self.workspace.mkdir(parents=True, exist_ok=True)
        (self.user_home / "tmp").mkdir(exist_ok=True)
        model, own = server.models[0], _OFFLINE[form]
        provider = {
            "baseUrl": server.base_url,
            "apiKey": "none",
            "api": "openai-completions",
            "models": [{"id": model, "name": model, "contextWindow": 200_000, "maxTokens": 4_000}],
        }
        defaults = {"model": {"primary": f"mock/{model}"}, **own.get("agents", {}).get("defaults", {})}
        config = own | {
            "models": {"providers": {"mock": provider}, **own["models"]},
            "agents": {"defaults": defaults},
            "discovery": {"mdns": {"mode": "off"}},
            "update": {"checkOnStart": False, "auto": {"enabled": False}},
            "diagnostics": {"otel": {"enabled": False}},
            "logging": {"file": str(self.user_home / "tmp" / "openclaw.log")},
        }
        (self.home / "openclaw.json").write_text(json.dumps(config, indent=2))

    def run(self, *arguments):
        node = PARTS / "openclaw" / "node" / "bin"
        env = {
            "HOME": str(self.user_home),
            "TMPDIR": str(self.user_home / "tmp"),
            "PATH": f"{node}{os.pathsep}{os.defpath}",
            "DO_NOT_TRACK": "1",
            "OPENCLAW_OFFLINE": "1",
            "OPENCLAW_NO_AUTO_UPDATE": "1",
            "OPENCLAW_DISABLE_BONJOUR": "1",
        }
        command = [node / "node", package(self.form) / "openclaw.mjs", *arguments]
        done = subprocess.run(
            command, env=env, cwd=self.user_home, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def say(self, text):
        """One turn of the main session. Returns the system prompt that the model got."""
        before = len(self.server.chats)
        self.run("agent", "--local", "--agent", "main", "--message", text)
        turn = next(chat for chat in self.server.chats[before:] if chat.body.get("tools"))
        parts = [message["content"] for message in turn.messages if message["role"] in ("system", "developer")]
        return "\n".join(part if isinstance(part, str) else "".join(each["text"] for each in part) for part in parts)
