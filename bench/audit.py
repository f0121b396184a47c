"""Measuring the audit on labelled lives. --pad buries each life in the chatter of other lives, such as Memora's.

python -m bench.audit shown LIFE... [--pad LIFE...] [--prompts N]   the evidence that its first round shows
python -m bench.audit local LIFE...                                 what the local lane finds
python -m bench.audit cold LIFE... --folder DIR [--pad LIFE...]     what any model finds
python -m bench.audit cost                                          preparing it on a long history

`cold` names the prompts that wait. Paste each into a new chat, save the reply as reply.txt beside it, and run it again.
"""

import argparse
import json
import os
import random
import subprocess
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.homes import SINTESIS, Home, Json, load_weeks
from bench.life_homes import LIVES, build_life, padded
from bench.scoring import Share
from bench.train import examples
from sintesis.text.words import fold

_SESSION_MESSAGES = 10


def shown(home: Home, prompts: str) -> Counter[str]:
    """An entry counts if the last message that overturns it is there, and for a reply the agent's turn as well."""
    paths = home.ask("audit", "--lane", "manual", *home.as_of, SINTESIS_AUDIT_PROMPTS=prompts)["prompts"]
    text = fold(" ".join(Path(path).read_text(encoding="utf-8") for path in paths))
    last = {message["about"]: message for message in home.messages.values() if message["label"] == "update"}
    counts = Counter(prompts=len(paths))
    for entry in _stale(home.week):
        message = last[entry["id"]]
        wanted = [fold(message["evidence"]), *([fold(message["agent"])[-40:]] if entry["how"] == "reply" else [])]
        counts.update(stale=1, found=all(each in text for each in wanted))
    return counts


def scored(life: Json, report: Json) -> Counter[str]:
    """A candidate is right if its entry is stale, and whole if its text keeps a word of each of the other facts."""
    texts = {candidate["old_text"]: candidate["text"].lower() for candidate in report.get("candidates", [])}
    counts = Counter(proposed=len(report.get("candidates", [])))
    for entry in _stale(life):
        counts.update(stale=1, found=entry["text"] in texts)
        if entry["text"] in texts and entry.get("hold"):
            counts.update(packed=1, whole=all(word.lower() in texts[entry["text"]] for word in entry["hold"]))
    return counts


def cold(life: Json, folder: Path) -> Counter[str]:
    home, latest = Home(life, folder, {}) if folder.exists() else build_life(life, folder), folder / "latest.json"
    if not latest.exists():
        latest.write_text(json.dumps(home.ask("audit", "--lane", "manual", *home.as_of)))
    for reply in sorted(folder.rglob("reply.txt")):
        latest.write_text(json.dumps(home.ask("poll", "--answer", str(reply))))
        reply.rename(reply.with_name("reply-taken.txt"))
    if (outcome := json.loads(latest.read_text()))["status"] == "queued":
        print(*outcome["prompts"], sep="\n")
        return Counter()
    return scored(life, outcome)


def print_cost(folder: Path) -> None:
    for size in (10_000, 100_000):
        with ProcessPoolExecutor(1) as elsewhere:  # a child process would inherit this one's peak of memory
            home = elsewhere.submit(_long_life, size, folder / str(size)).result()
        command = [*SINTESIS, "audit", "--lane", "manual", *home.as_of, "--json"]
        with (folder / "outcome.json").open("wb") as output:
            process = subprocess.Popen(command, env=home.environment, stdout=output)
            _, process.returncode, usage = os.wait4(process.pid, 0)
        prompts = json.loads((folder / "outcome.json").read_bytes())["prompts"]
        seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3
        print(f"{size:,} messages: {seconds:.0f} s of processor time, {megabytes:.0f} MB, {len(prompts)} prompts")


def _long_life(size: int, folder: Path) -> Home:
    life = load_weeks(LIVES / "dev")[0]
    build_life(padded(life, [_chatter(size)]), folder)
    return Home(life, folder, {})


def _chatter(size: int) -> Json:
    """No two messages are the same. One in twenty is a long paste, and each follows a long turn of the agent's."""
    chance, texts = random.Random(0), [example.text for example in examples.messages()]
    turns = [" ".join(chance.choices(texts, k=12)) for _ in range(500)]
    messages = [
        {
            "label": "noise",
            "text": f"{' '.join(chance.choices(texts, k=1 if number % 20 else 25))} #{number}",
            "agent": f"{chance.choice(turns)}{f' Shall I go on with step {number}?' if number % 3 == 0 else ''}",
        }
        for number in range(size)
    ]
    starts = range(0, size, _SESSION_MESSAGES)
    return {"sessions": [{"source": "tui", "messages": messages[at : at + _SESSION_MESSAGES]} for at in starts]}


def _stale(life: Json) -> list[Json]:
    return [entry for entry in life["memory"] + life["user"] if entry["label"] != "keep"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=("shown", "local", "cold", "cost"))
    parser.add_argument("lives", nargs="*", type=Path, default=sorted((LIVES / "dev").glob("*.json")))
    parser.add_argument("--pad", nargs="+", type=Path, default=[])
    parser.add_argument("--prompts", default="12", help="the budget")
    parser.add_argument("--folder", type=Path)
    given = parser.parse_args()
    if given.measure == "cold" and not given.folder:
        parser.error("cold needs --folder")
    others, total, most = [json.loads(path.read_bytes()) for path in given.pad], Counter[str](), 0
    with TemporaryDirectory() as scratch:
        if given.measure == "cost":
            return print_cost(Path(scratch))
        for life in (padded(json.loads(path.read_bytes()), others) for path in given.lives):
            if given.measure == "cold":
                total += cold(life, given.folder.absolute() / life["id"])
                continue
            home = build_life(life, Path(scratch, life["id"]))
            if given.measure == "local":
                total += scored(life, home.ask("audit", "--lane", "local", *home.as_of))
            else:
                total += (counts := shown(home, given.prompts))
                most = max(most, counts["prompts"])
    recall = Share(total["found"], total["stale"])
    if given.measure == "shown":
        return print(f"evidence shown {recall}, in at most {most} prompts")
    precision, kept = Share(total["found"], total["proposed"]), Share(total["whole"], total["packed"])
    return print(f"recall {recall}, precision {precision}, other facts kept {kept}")


if __name__ == "__main__":
    main()
