"""Real Hermes releases, as installed by .ci/install-hermes, working on a scratch home."""

import json
import os
import subprocess
import textwrap
from pathlib import Path

PARTS = Path(os.environ.get("PARTS") or Path(__file__).parents[2] / ".parts")
VERSIONS = ("0.19.0", "0.13.0")
FULL = "full"  # 0.19.0 with its dependencies, for tests marked `real`

_PRELUDE = """\
import json, os, sys
from pathlib import Path
home, given, result = Path(os.environ["HERMES_HOME"]), json.loads(sys.stdin.readline()), None
"""
_WRITE_SESSIONS = """
    from unittest import mock
    from hermes_state import SessionDB

    db, result = SessionDB(home / "state.db"), []
    for session in given:
        messages = session.pop("messages")
        with mock.patch("time.time", return_value=messages[0]["time"]):
            db.create_session(session.pop("id"), **session)
        for message in messages:
            with mock.patch("time.time", return_value=message.pop("time")):
                result.append(db.append_message(**message))
    db.close()
"""


class RealHermes:
    def __init__(self, home, version=VERSIONS[0], numpy=False):
        self.home = Path(home)
        self.bin = PARTS / f"hermes-{version}" / "bin"
        assert (self.bin / "python").exists(), f"Run .ci/install-hermes {'full' if version == FULL else ''}"
        self.home.mkdir(parents=True, exist_ok=True)
        self.env = {
            "PATH": f"{self.bin}{os.pathsep}{os.environ['PATH']}",
            "HOME": os.environ["HOME"],
            "HERMES_HOME": str(self.home),
            "TZ": os.environ.get("TZ", "UTC"),
            "PYTHONUTF8": "1",
            "OMP_NUM_THREADS": "1",
            "PYTHONPATH": str(Path(__file__).with_name("hermes_site")),
            "WITHOUT_NUMPY": "" if numpy else "1",
        }

    def python(self, code, given=None, timeout=120):
        """Run a snippet that sees `home` and `given`, and return what it puts in `result`. Both travel as JSON."""
        process = self.start(code, given)
        try:
            output, errors = process.communicate(timeout=timeout)
        finally:
            process.kill()
        assert process.returncode == 0, errors
        return json.loads(output.splitlines()[-1])

    def start(self, code, given=None):
        """The same, without waiting: a Popen with text pipes, whose last line of output is `result`."""
        program = f"{_PRELUDE}{textwrap.dedent(code)}\nprint('\\n' + json.dumps(result))"
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [self.bin / "python", "-c", program], env=self.env, cwd=self.home, text=True, **pipes
        )
        process.stdin.write(json.dumps(given) + "\n")
        process.stdin.flush()
        return process

    def cli(self, *arguments, env=None, timeout=180):
        """Run the `hermes` command. It needs the FULL version."""
        return subprocess.run(
            [self.bin / "hermes", *map(str, arguments)],
            env=self.env | (env or {}),
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
        )

    def use_model(self, base_url, model="scripted", **sections):
        """Write a config.yaml for a model on loopback, with Hermes's downloads turned off."""
        config = {
            "model": {
                "provider": "custom",
                "default": model,
                "base_url": base_url,
                "api_key": "none",
                "context_length": 128_000,
            },
            "model_catalog": {"enabled": False},
            "security": {"tirith_enabled": False, "allow_lazy_installs": False},
        }
        (self.home / "config.yaml").write_text(json.dumps(config | sections, indent=2))

    def write_session(self, name, messages, source="cli", **details):
        """Store (time, content) pairs as the user's turns, each with an answer. Returns their row ids."""
        return self.write_sessions([{"id": name, "source": source, "messages": messages, **details}])

    def write_sessions(self, sessions):
        """Several at once. Keys other than "messages" go to SessionDB.create_session."""
        given = [session | {"messages": list(_turns(session["id"], session["messages"]))} for session in sessions]
        return self.python(_WRITE_SESSIONS, given)[::2]

    def write_week(self, week, end):
        """Store a labelled week's memory and sessions, counting `days_ago` from the Unix time `end`."""
        self.python(
            """
            from tools.memory_tool import MemoryStore

            store = MemoryStore()
            store.load_from_disk()
            for target, text in given:
                outcome = store.add(target, text)
                assert outcome["success"], outcome
            """,
            [(target, entry["text"]) for target in ("memory", "user") for entry in week[target]],
        )
        sessions = []
        for number, session in enumerate(week["sessions"]):
            start = end - session["days_ago"] * 86_400 + 60 + number * 200
            messages = [(start + 2 * turn, message["text"]) for turn, message in enumerate(session["messages"])]
            sessions.append({"id": f"week-{end:.0f}-{number}", "source": session["source"], "messages": messages})
        return self.write_sessions(sessions)


def _turns(session, messages):
    for time, content in messages:
        yield {"session_id": session, "role": "user", "content": content, "time": time}
        yield {"session_id": session, "role": "assistant", "content": "Done.", "time": time + 0.5}
