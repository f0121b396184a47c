"""Print the figures of docs/measurements.md."""

import argparse
import tempfile
from collections.abc import Iterable
from pathlib import Path

from bench import cost, quality
from bench.homes import WEEKS, load_weeks

_PARTS = ("digest", "lane", "cost")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("memora", nargs="?", type=Path, help="a folder of Memora's weeks, to measure the digest on")
    parser.add_argument("--only", choices=_PARTS, action="append", help="one part; may be repeated")
    arguments = parser.parse_args()
    parts = arguments.only or _PARTS
    sets = {name: load_weeks(WEEKS / name) for name in ("dev", "hard", "held-out")}
    memora = {"Memora": load_weeks(arguments.memora)} if arguments.memora else {}
    if not all(memora.values()):
        parser.error(f"{arguments.memora} holds no .json weeks")
    if "digest" in parts:
        _print(quality.digest_rows(sets | memora))
    if "lane" in parts:
        _print(quality.lane_rows(sets))
    if "cost" in parts:
        with tempfile.TemporaryDirectory() as folder:
            _print(cost.rows(Path(folder)))


def _print(rows: Iterable[list[object]]) -> None:
    table = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    print(flush=True)


if __name__ == "__main__":
    main()
