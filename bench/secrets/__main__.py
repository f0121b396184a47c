"""Score the redactor: `python -m bench.secrets [--show] [--lines FILE...]`."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

from bench.secrets.samples import Sample, read
from sintesis.secrets.redact import MARK, redact


def is_missed(sample: Sample) -> bool:
    """Whether four characters in a row of any of its secrets can still be read."""
    rest, shown = sample.text, redact(sample.text).replace(MARK, "\0")
    for secret in sample.secrets:
        rest = rest.replace(secret, "\0")
    pieces = {secret[start : start + 4] for secret in sample.secrets for start in range(max(len(secret) - 3, 1))}
    return any(shown.count(piece) > rest.count(piece) for piece in pieces)


def report(name: str, what: str, faulty: Sequence[str], total: int, show: bool) -> None:
    print(f"{name}: {len(faulty):,} {what} of {total:,}")
    for text in faulty if show else ():
        print(f"    {text[:200]!r}\n      {redact(text)[:200]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="*", default=["dev", "held-out"], choices=["dev", "held-out"])
    parser.add_argument("--lines", nargs="+", default=[], type=Path, help="files of your own, a text to a line")
    parser.add_argument("--show", action="store_true", help="print each fault")
    options = parser.parse_args()
    for name in options.sets:
        secrets, ordinary = read(f"{name}-secrets"), [sample.text for sample in read(f"{name}-ordinary")]
        report(name, "misses", [sample.text for sample in secrets if is_missed(sample)], len(secrets), options.show)
        report(name, "false alarms", [text for text in ordinary if redact(text) != text], len(ordinary), options.show)
    for path in options.lines:
        lines, start = path.read_text("utf-8").splitlines(), time.process_time()
        changed = [line for line in lines if redact(line) != line]
        speed = sum(map(len, lines)) / 1e6 / (time.process_time() - start)
        report(f"{path.name} ({speed:.1f} million characters a second)", "changed", changed, len(lines), options.show)


if __name__ == "__main__":
    main()
