"""A weekly run on an invented OpenClaw database, against one a tenth as large with the same week.

python -m bench.openclaw [--megabytes 200] [--rounds 5]
"""

import argparse
import base64
import json
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from bench.cost import Cost
from bench.homes import SINTESIS
from bench.train import examples
from sintesis.agents.openclaw.compressed import zstd
from sintesis.records import DAY

_SCHEMA = """
PRAGMA user_version = 23;
PRAGMA synchronous = off;
CREATE TABLE session_windows (session_id TEXT PRIMARY KEY, session_key, updated_at, chat_type, channel, spawned_by);
CREATE INDEX idx_agent_session_windows_updated_at ON session_windows (updated_at DESC, session_id);
CREATE TABLE transcript_events (session_id TEXT, seq INTEGER, event_json, created_at, event_zstd, navigation_json,
    PRIMARY KEY (session_id, seq));
"""
_TURN_BYTES = 18_000
_WEEK_TURNS, _SESSION_TURNS = 500, 10


def build(folder: Path, megabytes: int, end: float) -> Path:
    """Half of the history is in the main session, which goes on into the week, and half in short sessions."""
    path = folder / ".openclaw/agents/main/agent/openclaw-agent.sqlite"
    path.parent.mkdir(parents=True)
    texts, step = [example.text for example in examples.messages()], 7 * DAY / _WEEK_TURNS
    seqs: dict[str, int] = {}
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(_SCHEMA)
        for back in range(megabytes * 1_000_000 // _TURN_BYTES, 0, -1):
            name, at = "main" if back % 2 else f"s{back // 2 // _SESSION_TURNS}", end - back * step
            for row in _turn(random.Random(back), texts, at):
                seqs[name] = seqs.get(name, -1) + 1
                database.execute("INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?, ?)", [name, seqs[name], *row])
            query = "INSERT OR REPLACE INTO session_windows VALUES (?, ?, ?, NULL, NULL, NULL)"
            database.execute(query, [name, f"agent:main:{name}", at * 1000])
        database.commit()
        database.execute("PRAGMA journal_mode = wal")
    (folder / ".openclaw/workspace").mkdir()
    facts = "".join(f"- {text.splitlines()[0]}\n" for text in texts[:100])
    (folder / ".openclaw/workspace/MEMORY.md").write_text(facts, encoding="utf-8")
    return path


def _turn(chance: random.Random, texts: list[str], at: float) -> Iterator[list[object]]:
    """A message, the output of four tools, and an answer."""
    outputs = [("toolResult", base64.b64encode(chance.randbytes(3_500)).decode()) for _ in range(4)]
    for role, text in [("user", chance.choice(texts)), *outputs, ("assistant", "That is done. " * 20 + "What next?")]:
        event = {"type": "message", "id": f"{chance.getrandbits(32):08x}", "timestamp": _stamp(at)}
        whole = json.dumps(event | {"message": {"role": role, "content": text, "timestamp": round(at * 1000)}})
        outline = json.dumps({"navigation": event | {"message": {"role": role}}})
        is_long = len(whole) >= 1024
        yield [None, at * 1000, zstd.compress(whole.encode()), outline] if is_long else [whole, at * 1000, None, None]


def _stamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat()


def _run(folder: Path, end: float) -> Cost:
    """The whole process of a first run, from the doctor's checks to the prompt."""
    shutil.rmtree(ours := folder / "ours", ignore_errors=True)
    ours.mkdir()
    (ours / "config.toml").write_text('lane = "manual"\n[agents.openclaw]\n')
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "SINTESIS_HOME": str(ours),
        "SINTESIS_CHECKS_MODEL": "false",
    }
    began = time.perf_counter()
    process = subprocess.Popen([*SINTESIS, "run", "--as-of", _stamp(end)], env=env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 42:
        sys.exit(f"The run queued no prompt: exit status {process.returncode}")
    return Cost(time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.openclaw", description=__doc__)
    parser.add_argument("--megabytes", type=int, default=200, help="of the smaller database")
    parser.add_argument("--rounds", type=int, default=5)
    arguments, end = parser.parse_args(), float(int(time.time()))
    with tempfile.TemporaryDirectory() as scratch:
        homes = {times: Path(scratch, f"x{times:02}") for times in (1, 10)}
        sizes = [build(home, arguments.megabytes * times, end).stat().st_size / 1e6 for times, home in homes.items()]
        runs = [[_run(home, end) for home in homes.values()] for _ in range(arguments.rounds)]
    small, large = (
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*runs, strict=True)
    )
    print(
        f"{_WEEK_TURNS} turns in the week. {sizes[1]:,.0f} MB: {large}. {sizes[0]:,.0f} MB: {small}. "
        f"Ratio {large.seconds / small.seconds:.2f} (target 1.3, 200 MB)"
    )


if __name__ == "__main__":
    main()
