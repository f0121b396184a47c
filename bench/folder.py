"""How long each command takes on a large memory folder, and on one ten times as large: `python -m bench.folder`.

The folder is generated. Each figure is the CPU time of a whole process, git and start-up included.
"""

import json
import random
import resource
import tempfile
from collections.abc import Iterator
from itertools import accumulate, product
from pathlib import Path

from bench.homes import WEEKS, Home, Json, build_home, load_weeks

FILES, WORDS = 150, 130_000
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


if __name__ == "__main__":
    main()
