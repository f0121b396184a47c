"""How long each command takes on a large memory folder, and on one ten times as large: `python -m bench.folder`.

Then the same for thirty Claude Code projects of forty notes each. The folders are generated.
Each figure is the CPU time of a whole process, git and start-up included.
"""

import json
import random
import re
import resource
import tempfile
from collections.abc import Iterator
from itertools import accumulate, product
from pathlib import Path

from bench.homes import WEEKS, Home, Json, build_home, load_weeks

FILES, WORDS = 150, 130_000
PROJECTS, NOTES = 30, 40
TOPIC = "beehive sensor"
_ONE_FILE_IN = 25  # is about the topic; as many mention it, are past their review date, or repeat a line


def write_folder(folder: Path, times: int) -> None:
    """Wrapped paragraphs and lists of invented words, as unevenly used as real ones."""
    chance = random.Random(0)
    syllables = [consonant + vowel for consonant in "bdgklmnprst" for vowel in "aeiou"]
    invented = chance.sample(["".join(parts) for parts in product(syllables, repeat=3)], 20_000)
    vocabulary = ["the", "is", "on", "and", "for", "with", "not", "it", "key", "2026-03-14", "8080", *invented]
    weights = list(accumulate(1 / (rank + 3) for rank in range(len(vocabulary))))

    def phrase(length: int) -> str:
        return " ".join(chance.choices(vocabulary, cum_weights=weights, k=length))

    folder.mkdir()
    index = ["# Memory index", ""]
    for number in range(FILES * times):
        role = number % _ONE_FILE_IN
        title = f"{TOPIC} {invented[number]}" if role == 0 else f"{invented[number]} notes"
        head = ["---", f"name: {title}", f"description: {phrase(8)}", "type: project"]
        lines = [*head, *["review-after: 2020-01-01"] * (role == 2), "---", ""]
        while sum(len(line.split()) for line in lines) < WORDS / FILES - 40:
            lines += [f"## {phrase(3)}", "", f"{phrase(13).capitalize()}", f"{phrase(4)}. {phrase(9).capitalize()}"]
            lines += [f"{phrase(12)}.", "", *(f"- {phrase(12)}" for _ in range(3)), ""]
        lines += [f"The {TOPIC} is near. {phrase(9).capitalize()}.", ""] * (role == 1)
        lines += [f"- The spare {invented[number // _ONE_FILE_IN]} lies under the blue box in the shed"] * (
            role in (3, 4)
        )
        lines.append(f"- See [[note_{chance.randrange(FILES * times)}]] for more.")
        (folder / f"note_{number}.md").write_text("\n".join(lines) + "\n", encoding="utf-8")
        index.append(f"- [{title}](note_{number}.md) — {phrase(8)}")
    (folder / "MEMORY.md").write_text("\n".join(index) + "\n", encoding="utf-8")


def measure(scratch: Path, times: int) -> Iterator[tuple[str, float]]:
    home = build_home(load_weeks(WEEKS / "dev")[0], scratch / "hermes")
    write_folder(scratch / "notes", times)
    folder = ["--memory-dir", str(scratch / "notes")]
    yield "digest", _timed(home, "digest", *home.as_of, *folder)[0]
    seconds, queued = _timed(home, "run", "--lane", "manual", *home.as_of, *folder)
    yield "run, to the prompt", seconds
    (scratch / "answer").write_text(json.dumps({"token": queued["token"], "candidates": []}), encoding="utf-8")
    yield "poll, to the report", _timed(home, "poll", "--answer", str(scratch / "answer"))[0]
    yield "compact", _timed(home, "compact", *folder)[0]
    yield "forget, to the prompt", _timed(home, "forget", TOPIC, "--lane", "manual", *folder)[0]
    seconds, report = _timed(home, "forget", TOPIC, *folder)
    yield "forget, no model", seconds
    yield "ratify all of that", _timed(home, "ratify", *(c["id"] for c in report["candidates"]))[0]
    yield "forget --purge", _timed(home, "forget", TOPIC, "--purge", "--yes", *folder)[0]


def write_projects(claude: Path, code: Path) -> None:
    """Short notes, as Claude Code writes them, and a transcript that says which project each folder is."""
    chance = random.Random(0)
    syllables = [consonant + vowel for consonant in "bdgklmnprst" for vowel in "aeiou"]
    vocabulary = ["the", "is", "on", "and", "for", "key", "8080"] * 200 + list(
        map("".join, product(syllables, repeat=2))
    )

    def phrase(length: int) -> str:
        return " ".join(chance.choices(vocabulary, k=length)).capitalize()

    for project in range(PROJECTS):
        (cwd := code / f"project{project}").mkdir(parents=True)
        (memory := claude / "projects" / re.sub(r"[^a-zA-Z0-9]", "-", str(cwd)) / "memory").mkdir(parents=True)
        record = {"type": "user", "uuid": str(project), "cwd": str(cwd), "timestamp": "2020-01-01T00:00:00Z"}
        record |= {"sessionId": str(project), "version": "2.1.358"}
        said = json.dumps({**record, "message": {"role": "user", "content": phrase(9)}})
        (memory.parent / f"{project}.jsonl").write_text(f"{said}\n", encoding="utf-8")
        index = []
        for note in range(NOTES):
            name = "beehive-sensor" if (project, note) == (0, 0) else f"note-{note}"
            head = f"---\nname: {name}\ndescription: {phrase(9)}\nmetadata:\n  type: project\n---\n"
            body = f"{phrase(25)}.\n\n**Why:** {phrase(20)}.\n\n**How to apply:** {phrase(20)}.\n"
            (memory / f"{name}.md").write_text(f"{head}\n{body}", encoding="utf-8")
            index.append(f"- [{name}]({name}.md) — {phrase(9)}\n")
        (memory / "MEMORY.md").write_text("".join(index), encoding="utf-8")


def measure_projects(scratch: Path) -> Iterator[tuple[str, float]]:
    home = build_home(load_weeks(WEEKS / "dev")[0], scratch / "hermes")
    write_projects(scratch / "claude", scratch / "code")
    (ours := home.folder / "sintesis").mkdir(exist_ok=True)
    table = f"[agents.claude-code]\nhome = {json.dumps(str(scratch / 'claude'))}\n"
    (ours / "config.toml").write_text(table, encoding="utf-8")
    seconds, queued = _timed(home, "run", "--lane", "manual", *home.as_of)
    yield "run, to the prompt", seconds
    (scratch / "answer").write_text(json.dumps({"token": queued["token"], "candidates": []}), encoding="utf-8")
    yield "poll, to the report", _timed(home, "poll", "--answer", str(scratch / "answer"))[0]
    yield "status", _timed(home, "status")[0]
    yield "compact", _timed(home, "compact")[0]
    yield "forget, no model", _timed(home, "forget", TOPIC)[0]
    yield "ratify one", _timed(home, "ratify", "F1")[0]
    yield "undo", _timed(home, "undo")[0]


def _timed(home: Home, *arguments: str) -> tuple[float, Json]:
    before = _spent()
    answer = home.ask(*arguments)
    return _spent() - before, answer


def _spent() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    columns = []
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(dict(measure(Path(scratch), times)))
    small, large = columns
    print(f"| CPU seconds | {FILES} files, {WORDS:,} words | Ten times that | Ratio |\n|---|--:|--:|--:|")
    for name, seconds in small.items():
        print(f"| {name} | {seconds:.1f} | {large[name]:.1f} | {large[name] / seconds:.1f} |")
    print(f"\n| CPU seconds | {PROJECTS} projects of {NOTES} notes |\n|---|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, seconds in measure_projects(Path(scratch).resolve()):
            print(f"| {name} | {seconds:.1f} |")


if __name__ == "__main__":
    main()
