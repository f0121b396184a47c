"""Time and memory. Every figure is of a whole process, start-up included, with the files in the page cache."""

import os
import random
import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bench.homes import ADD_MESSAGE, ADD_SESSION, SINTESIS, WEEKS, Home, Json, build_home, end_of, load_weeks
from bench.train import examples
from sintesis.records import DAY

_ROUNDS = 7
_HEAVY_SESSIONS, _HEAVY_SESSION_MESSAGES = 150, 8
_OLD_SESSION_ROWS = 50
_OLD_ROWS = [("user", "an old question " * 8), ("assistant", "an old answer " * 80), ("tool", "old output " * 180)]
_PLAIN_QUERY = """
import sqlite3, sys
sqlite3.connect(sys.argv[1]).execute(
    "SELECT m.id, m.content FROM messages m JOIN sessions s ON s.id = m.session_id"
    " WHERE m.role = 'user' AND m.timestamp > ? ORDER BY m.timestamp", [float(sys.argv[2])]
).fetchall()
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.megabytes:.0f} MB"


def rows(folder: Path) -> Iterator[list[object]]:
    yield ["Cost", "measured", "against", "ratio", "target"]
    normal = load_weeks(WEEKS / "dev")[0]
    for name, week in (("normal", normal), ("heavy", _heavy_week(normal, 1))):
        small, large = (_with_history(week, folder / f"{name}-{size}", size) for size in (100_000, 1_000_000))
        state = large.folder / "state.db"
        query = [sys.executable, "-c", _PLAIN_QUERY, str(state), str(end_of(week).timestamp() - 7 * DAY)]
        short, long, plain = _measure(_digest(small), _digest(large), (large, query))
        size = f"{state.stat().st_size / 1e9:.1f} GB"
        yield _row(f"digest, {name} week: 1,000,000 messages ({size}) against 100,000", long, short, "1.3, 200 MB")
        yield _row("  the same against one plain SQL query", long, plain, "3")
        state.unlink()
    heavy, tenfold = (build_home(_heavy_week(normal, times), folder / f"heavy-times-{times}") for times in (1, 10))
    long, short = _measure(_digest(tenfold), _digest(heavy))
    yield _row("digest: ten times a heavy week against one", long, short, "12")
    idle = build_home(normal, folder / "idle")
    idle.ask("run", "--lane", "local", *idle.as_of)
    for name, home in (("normal", idle), ("heavy", heavy)):
        again = ["--again"] if home is idle else []
        [cost] = _measure((home, [*SINTESIS, "run", "--lane", "local", *again, *home.as_of]), rounds=1)
        yield [f"run on the local lane, {name} week", cost, "", "", ""]
    tick = (idle, [*SINTESIS, "tick"])
    _run(*tick)  # the first tick may find a run due
    bare = (idle, [sys.executable, "-c", "import sqlite3, json"])
    long, short = _measure(tick, bare, rounds=21)
    yield _row("idle tick against Python importing sqlite3 and json", long, short, "3")


def _row(name: str, measured: Cost, against: Cost, target: str) -> list[object]:
    return [name, measured, against, f"{measured.seconds / against.seconds:.2f}", target]


def _digest(home: Home) -> tuple[Home, list[str]]:
    return home, [*SINTESIS, "digest", *home.as_of, "--json"]


def _heavy_week(base: Json, times: int) -> Json:
    """About twice the digest's cap. No two messages are the same, since repeats cost less."""
    chance = random.Random(0)
    texts = [example.text for example in examples.messages()]
    sessions = [
        {
            "source": "tui",
            "days_ago": 1 + number % 7,
            "messages": [{"text": f"{chance.choice(texts)} #{number}-{n}"} for n in range(_HEAVY_SESSION_MESSAGES)],
        }
        for number in range(_HEAVY_SESSIONS * times)
    ]
    return base | {"sessions": sessions}


def _with_history(week: Json, folder: Path, size: int) -> Home:
    home = build_home(week, folder)
    newest = end_of(week).timestamp() - 8 * DAY
    with closing(sqlite3.connect(folder / "state.db")) as state, state:
        state.execute("PRAGMA synchronous = off")
        for number in reversed(range(size // _OLD_SESSION_ROWS)):
            name, start = f"old{number}", newest - number * 3600
            state.execute(ADD_SESSION, (name, "tui", start))
            turns = ((name, *_OLD_ROWS[turn % len(_OLD_ROWS)], start + turn) for turn in range(_OLD_SESSION_ROWS))
            state.executemany(ADD_MESSAGE, turns)
    return home


def _measure(*commands: tuple[Home, list[str]], rounds: int = _ROUNDS) -> list[Cost]:
    """The median time and the peak memory. Commands take turns, so that a busy moment weighs on all alike."""
    runs = [[_run(*command) for command in commands] for _ in range(rounds)]
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*runs, strict=True)
    ]


def _run(home: Home, command: list[str]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, env=home.environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
