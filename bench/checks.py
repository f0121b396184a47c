"""How many unsupported claims get a Check line, and how many right ones: `python -m bench.checks`."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from sintesis.models.entailment import MODEL, Entailment
from sintesis.records.notices import Notice
from sintesis.tasks.doubts import Cited, Claim, Judge, doubts
from sintesis.text.quoting import setting_of

CLAIMS = Path(__file__).with_name("claims")


@dataclass(frozen=True)
class Case:
    is_right: bool
    kind: str
    day: date
    message: str
    quote: str
    text: str
    old: str = ""


def load(path: Path) -> list[Case]:
    cases, day, label, kind = [], date.today(), "", ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("@"):
            day = date.fromisoformat(line[1:].strip())
        elif line.startswith("="):
            label, kind = line[1:].split()
        elif line and not line.startswith("#"):
            marked, text, *old = line.replace("\\n", "\n").split(" || ")
            before, quote, after = re.split("[⟦⟧]", marked)
            cases.append(Case(label == "right", kind, day, before + quote + after, quote, text.strip("-"), *old))
    return cases


def check_lines(cases: Sequence[Case], model: Judge | None) -> list[list[Notice]]:
    claims = [Claim(c.text, [Cited(setting_of(c.quote, c.message), c.message, c.day)], c.old) for c in cases]
    return doubts(claims, model)


def share(cases: Sequence[Case], lines: Sequence[list[Notice]], is_right: bool, kind: str | None = None) -> str:
    marks = [
        bool(own) for c, own in zip(cases, lines, strict=True) if c.is_right == is_right and kind in (None, c.kind)
    ]
    return f"{sum(marks)} of {len(marks)} ({sum(marks) / max(len(marks), 1):.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.checks", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[CLAIMS / "dev.txt", CLAIMS / "test.txt"])
    parser.add_argument("--kinds", action="store_true", help="also give the figures of each kind of claim")
    arguments = parser.parse_args()
    models = {"without the model": None, "with the model": Entailment(MODEL.fetch())}
    for path in arguments.files:
        cases = load(path)
        for name, model in models.items():
            lines = check_lines(cases, model)
            print(f"{path.stem}, {name}: unsupported {share(cases, lines, False)}, right {share(cases, lines, True)}")
            for is_right, kind in dict.fromkeys((case.is_right, case.kind) for case in cases if arguments.kinds):
                print(f"  {'right' if is_right else 'unsupported'}, {kind}: {share(cases, lines, is_right, kind)}")


if __name__ == "__main__":
    main()
