"""A weekly run on 5 GB of invented Claude Code transcripts, against one on 500 MB with the same week.

python -m bench.transcripts [--megabytes 500] [--rounds 5]
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

from bench.cost import Cost
from bench.homes import SINTESIS, Json
from bench.train import examples
from sintesis.agents.claude_code.projects import slug
from sintesis.records import DAY

_MB = 1_000_000
_PROJECTS, _SESSIONS_PER_PROJECT = 10, 25
_WEEK_SHARE, _LONG_SHARE = 0.1, 0.08  # of the smaller home; of a home's older transcripts
_OUTPUT = "    def invented(self, line: int) -> str:  # output of a tool\n"


class Home:
    """Sessions are of 1 MB, and all that isn't this week's lies in the 23 days before, as Claude Code keeps them."""

    def __init__(self, folder: Path, week_bytes: float, all_bytes: float, end: float) -> None:
        self.folder, self.end = folder, end
        self._texts = [example.text for example in examples.messages()]
        self._chance, start = random.Random(1), end - 7 * DAY
        old = all_bytes - week_bytes
        for number in range(sessions := int(old * (1 - _LONG_SHARE) / _MB)):
            began, project = start - DAY * (0.1 + 22.9 * number / sessions), number // _SESSIONS_PER_PROJECT
            self._write(project, f"old-{number}", _MB, began, began + 3600)
        self._write(
            0, "long", old * _LONG_SHARE, start - 23 * DAY, start - 60, images=int(old * _LONG_SHARE / 30 / _MB)
        )
        for project in range(_PROJECTS):
            (memory := self._project(project)[1] / "memory").mkdir(exist_ok=True)
            facts = {f"topic-{n}": self._texts[project * 20 + n].partition("\n")[0] for n in range(20)}
            for name, fact in facts.items():
                (memory / f"{name}.md").write_text(f"---\nname: {name}\n---\n\n{fact}\n", encoding="utf-8")
            index = "".join(f"- [{name}]({name}.md) — {fact}\n" for name, fact in facts.items())
            (memory / "MEMORY.md").write_text(index, encoding="utf-8")
        self._keep("first")
        token = self.ask("run", "--as-of", _stamp(start))["token"]
        self.ask("poll", "--answer", "-", answer=json.dumps({"token": token, "candidates": []}))
        self._keep("later")
        self._chance = random.Random(2)
        self._write(0, "long", week_bytes / 2, start + 60, end - 60, images=1)
        for number in range(sessions := max(int(week_bytes / 2 / _MB), 1)):
            began = start + DAY * (0.1 + 6.5 * number / sessions)
            self._write(number % _PROJECTS, f"new-{number}", _MB, began, began + 3600)

    @property
    def files(self) -> list[Path]:
        return list(self.folder.glob(".claude/projects/*/*.jsonl"))

    def ask(self, *arguments: str, answer: str = "") -> Json:
        done = subprocess.run(
            [*SINTESIS, *arguments, "--json"], env=self._env, input=answer.encode(), stdout=subprocess.PIPE
        )
        return dict(json.loads(done.stdout))

    def run(self, state: str) -> Cost:
        """The whole process, from the doctor's checks to the prompt."""
        shutil.rmtree(self.folder / "ours")
        shutil.copytree(self.folder / state, self.folder / "ours")
        began = time.perf_counter()
        process = subprocess.Popen(
            [*SINTESIS, "run", "--as-of", _stamp(self.end)], env=self._env, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 42:
            sys.exit(f"The run queued no prompt: exit status {process.returncode}")
        return Cost(time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))

    @property
    def _env(self) -> dict[str, str]:
        own = {"HOME": str(self.folder), "SINTESIS_HOME": str(self.folder / "ours"), "SINTESIS_CHECKS_MODEL": "false"}
        return {"PATH": os.environ["PATH"], "TZ": "UTC", **own}

    def _keep(self, state: str) -> None:
        (self.folder / "ours").mkdir(exist_ok=True)
        (self.folder / "ours" / "config.toml").write_text('lane = "manual"\n[agents.claude-code]\n')
        shutil.copytree(self.folder / "ours", self.folder / state)

    def _project(self, number: int) -> tuple[Path, Path]:
        cwd = self.folder / "code" / f"project-{number}"
        (cwd / ".git").mkdir(parents=True, exist_ok=True)
        (folder := self.folder / ".claude" / "projects" / slug(cwd)).mkdir(parents=True, exist_ok=True)
        return cwd, folder

    def _write(self, project: int, name: str, size: float, start: float, end: float, images: int = 0) -> None:
        """Turns of a prompt, eight tool calls and an answer. An image is a line of 8 MB."""
        (cwd, folder), chance, written, parent = self._project(project), self._chance, 0, None
        with (path := folder / f"{name}.jsonl").open("a", encoding="utf-8") as file:
            while written < size:
                turn = [("user", chance.choice(self._texts), {"origin": {"kind": "human"}})]
                for _ in range(8):
                    output = _OUTPUT * chance.choice((2, 5, 20, 60, 200))
                    if images and written > size * (1 - images / (images + 1)):
                        output, images = "A" * 8 * _MB, images - 1
                    call = {"type": "tool_use", "id": "toolu_1", "name": "Bash", "input": {"command": "make test"}}
                    result = {"type": "tool_result", "tool_use_id": "toolu_1", "content": output}
                    turn += [
                        ("assistant", [call], {}),
                        ("user", [result], {"toolUseResult": {"stdout": output[:20_000]}}),
                    ]
                turn.append(("assistant", [{"type": "text", "text": "That is done. " * 40 + "What next?"}], {}))
                for kind, content, more in turn:
                    own, at = (
                        str(uuid.UUID(int=chance.getrandbits(128))),
                        start + (end - start) * min(written / size, 1),
                    )
                    record = {"parentUuid": parent, "type": kind, "message": {"role": kind, "content": content}}
                    record |= {"uuid": own, "timestamp": _stamp(at), **more, "cwd": str(cwd), "version": "2.1.358"}
                    written, parent = written + file.write(json.dumps(record, separators=(",", ":")) + "\n"), own
        os.utime(path, (end, end))


def _stamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _compare(name: str, state: str, homes: list[Home], rounds: int) -> None:
    """The two homes take turns, so that a busy moment weighs on both alike."""
    runs = [[home.run(state) for home in homes] for _ in range(rounds)]
    small, large = (
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*runs, strict=True)
    )
    print(
        f"{name}: {large} against {small}, ratio {large.seconds / small.seconds:.2f} (target 1.3, 200 MB)", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.transcripts", description=__doc__)
    parser.add_argument(
        "--megabytes", type=int, default=500, help="of the smaller home; the other has ten times as many"
    )
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    size, end = arguments.megabytes * _MB, float(int(time.time()))
    with tempfile.TemporaryDirectory() as folder:
        homes = [
            Home(Path(folder, f"x{times:02}").resolve(), size * _WEEK_SHARE, size * times, end) for times in (1, 10)
        ]
        weeks = []
        for home in homes:
            sizes, digest = [path.stat().st_size for path in home.files], home.ask("digest", "--as-of", _stamp(end))
            weeks.append([message["text"] for message in digest["messages"]])
            print(f"{sum(sizes) / _MB:,.0f} MB in {len(sizes):,} files, the largest {max(sizes) / _MB:.0f} MB.")
            print(f"  {digest['notes'][0]}")
        if not weeks[0] or weeks[0] != weeks[1]:
            sys.exit("The two homes don't have the same week.")
        _compare("first run", "first", homes, arguments.rounds)
        _compare("a week after the last", "later", homes, arguments.rounds)
        for path in (path for home in homes for path in home.files):
            path.touch()
        _compare("the same, after a restore that made every file's time new", "later", homes, arguments.rounds)


if __name__ == "__main__":
    main()
