"""Trying the shipped prompt on any model, through the manual lane.

python -m bench.cold prepare DIR WEEKS...   write DIR/NAME.prompt.txt for each week in those folders
python -m bench.cold score DIR WEEKS...     feed each DIR/NAME.answer.txt through `poll --answer`, and score it

Between the two, paste each prompt into a new chat and save the reply beside it.
"""

import json
import shutil
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.homes import Json, build_home, load_weeks
from bench.scoring import count_report, report_shares


def prepare(folder: Path, week: Json) -> None:
    home = build_home(week, folder / "homes" / week["id"])
    queued = home.ask("run", "--lane", "manual", *home.as_of)
    shutil.copy(queued["prompts"][0], folder / f"{week['id']}.prompt.txt")


def score(folder: Path, week: Json) -> Counter[str]:
    """On a copy of the queued run, so that scoring can be repeated."""
    with TemporaryDirectory() as scratch:
        home = build_home(week, Path(scratch))
        shutil.copytree(folder / "homes" / week["id"] / "sintesis", home.folder / "sintesis")
        report = home.ask("poll", "--answer", str(folder / f"{week['id']}.answer.txt"))
    (folder / f"{week['id']}.report.json").write_text(json.dumps(report, indent=1, ensure_ascii=False), "utf-8")
    flagged = sum(bool(candidate["warnings"]) for candidate in report["candidates"])
    return count_report(home, report["candidates"]) + Counter(discarded=len(report["discarded"]), flagged=flagged)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["prepare", place, *sets] if sets:
            for each in (week for name in sets for week in load_weeks(Path(name))):
                prepare(Path(place), each)
        case ["score", place, *sets] if sets:
            for name in sets:
                total = sum((score(Path(place), week) for week in load_weeks(Path(name))), Counter[str]())
                shares = ", ".join(f"{measure} {share}" for measure, share in report_shares(total).items())
                print(f"{name}: {shares}; {total['discarded']} discarded, {total['flagged']} flagged")
        case _:
            sys.exit(__doc__)
