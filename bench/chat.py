"""How long `/sintesis` takes to answer: `python -m bench.chat [WEEKS]`. It exits 1 if a median is over a second.

The home has three years of invented reports and decisions behind it. Each figure is wall time from the plugin's hook
to its reply: a new process, the owner check, and for a yes the writer and its git commit. Hermes is left out.
"""

import asyncio
import importlib
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from types import ModuleType, SimpleNamespace

from bench.backlog import live
from sintesis import Sintesis

_ROUNDS = 9
_TARGET_SECONDS = 1
_EVENT = SimpleNamespace(source=SimpleNamespace(platform="telegram", user_id="1", chat_id="1", chat_type="dm"))
# Each with words that only the right answer holds. The undo lets the next round accept the same ids.
_COMMANDS = {"": "• A6", "why A4": "New:", "yes A4 A5": "Added to", "undo": "Removed from", "status": "unchecked"}


async def _timed(plugin: ModuleType) -> dict[str, list[float]]:
    times = defaultdict(list)
    for _ in range(1 + _ROUNDS):
        for text, expected in _COMMANDS.items():
            start = time.perf_counter()
            plugin.note_sender(_EVENT)
            reply = await plugin.answer(text)
            times[text].append(time.perf_counter() - start)
            if expected not in reply:
                sys.exit(f"/sintesis {text} answered: {reply}")
    return {text: each[1:] for text, each in times.items()}  # the first round compiles the modules


def main(weeks: int) -> int:
    os.environ["SINTESIS_CHECKS_MODEL"] = "false"  # it only slows the making of the home: no reply loads it
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "hermes")
        live(home, weeks, measured=())
        Sintesis(home, home / "sintesis").init_chat(["telegram:1"])
        sys.path.insert(0, str(home / "plugins" / "sintesis"))
        times = asyncio.run(_timed(importlib.import_module("chat")))
    print(f"| Seconds, after {weeks} weeks | Median | Slowest of {_ROUNDS} |\n|---|--:|--:|")
    for text, each in times.items():
        print(f"| `{f'/sintesis {text}'.strip()}` | {statistics.median(each):.2f} | {max(each):.2f} |")
    return int(max(map(statistics.median, times.values())) > _TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 156))
