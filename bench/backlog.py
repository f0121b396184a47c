"""Whether `poll` and `status` cost more after three years than after a month: `python -m bench.backlog`.

Each invented week brings ten new facts and a diary paragraph. Two are rejected, one is accepted and the rest stay
undecided. Each figure is the least CPU time of three whole processes, each on a copy of the home.
"""

import json
import os
import random
import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import product
from pathlib import Path

from sintesis import Sintesis

_FIRST_MONDAY = datetime(2023, 1, 2, 7, tzinfo=UTC)
_MEASURED = (4, 156)
_SCHEMA = """
CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT, user_id TEXT, parent_session_id TEXT, started_at REAL);
CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content TEXT, timestamp REAL);
CREATE INDEX idx_messages_session ON messages (session_id, timestamp);
"""


def main() -> None:
    os.environ["SINTESIS_CHECKS_MODEL"] = "false"  # its fixed cost would hide any growth
    with tempfile.TemporaryDirectory() as scratch:
        early, late = live(Path(scratch, "hermes"))
    print(f"| CPU seconds | Week {_MEASURED[0]} | Week {_MEASURED[1]} | Ratio |\n|---|--:|--:|--:|")
    for name, seconds in early.items():
        print(f"| `{name}` | {seconds:.2f} | {late[name]:.2f} | {late[name] / seconds:.2f} |")


def live(home: Path, weeks: int = _MEASURED[-1], measured: tuple[int, ...] = _MEASURED) -> list[dict[str, float]]:
    """Make a home with that many weeks behind it. Gives the costs in the measured ones."""
    (home / "memories").mkdir(parents=True)
    (home / "config.yaml").write_text("timezone: UTC\nmemory:\n  user_char_limit: 50000\n")
    syllables = [consonant + vowel for consonant in "bdgklmnprst" for vowel in "aeiou"]
    words = iter(random.Random(0).sample(["".join(parts) for parts in product(syllables, repeat=3)], 10_000))
    sintesis, costs = Sintesis(home, home / "sintesis", lane="manual"), []
    with closing(sqlite3.connect(home / "state.db", isolation_level=None)) as db:
        db.executescript(_SCHEMA)
        for week in range(1, weeks + 1):
            monday = _FIRST_MONDAY + timedelta(weeks=week)
            facts = [f"my {next(words)} {next(words)} is called {next(words)} {next(words)}" for _ in range(10)]
            start = monday.timestamp() - 86_400
            db.execute("INSERT INTO sessions VALUES (?, 'tui', NULL, NULL, ?)", [week, start])
            rows = [(week, fact, start + turn) for turn, fact in enumerate(facts)]
            db.executemany("INSERT INTO messages VALUES (NULL, ?, 'user', ?, ?)", rows)
            candidates = [
                {"category": "A", "target": "user", "text": fact[3:], "evidence": [{"message": f"m{n}", "quote": fact}]}
                for n, fact in enumerate(facts, 1)
            ]
            token = sintesis.run(as_of=monday).tokens[0]
            answer = json.dumps({"token": token, "candidates": candidates, "diary": "Named some things."})
            if week in measured:
                costs.append(
                    {"poll": _cost(home, answer, "poll", "--answer", "-"), "status": _cost(home, "", "status")}
                )
            sintesis.poll(answer)
            sintesis.ratify(["A1"], ["A2", "A3"])
    return costs


def _cost(home: Path, given: str, *arguments: str) -> float:
    times = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(home, Path(scratch, "hermes"))
            env = os.environ | {"HERMES_HOME": str(copy), "SINTESIS_HOME": str(copy / "sintesis")}
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            command = [sys.executable, "-m", "sintesis", *arguments]
            subprocess.run(command, input=given.encode(), env=env, check=True, stdout=subprocess.DEVNULL)
            times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times)


if __name__ == "__main__":
    main()
