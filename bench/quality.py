"""Quality figures, from the real command on a fresh home for each week."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.homes import Home, Json, build_home
from bench.scoring import Share, count_digest, count_report, count_truncation, kept, report_shares


def over_weeks(weeks: list[Json], count: Callable[[Home], Counter[str]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for week in weeks:
        with tempfile.TemporaryDirectory() as folder:
            total.update(count(build_home(week, Path(folder))))
    return total


def digest_kept(weeks: list[Json], *options: str) -> Share:
    return kept(
        over_weeks(weeks, lambda home: count_digest(home, home.ask("digest", *home.as_of, *options)["messages"]))
    )


def truncation_kept(weeks: list[Json]) -> Share:
    return kept(sum(map(count_truncation, weeks), Counter()))


def local_lane(weeks: list[Json], pretrained: bool) -> dict[str, Share]:
    def count(home: Home) -> Counter[str]:
        report = home.ask("run", "--lane", "local", *home.as_of, SINTESIS_LOCAL_PRETRAINED=str(pretrained))
        return count_report(home, report.get("candidates", []))

    return report_shares(over_weeks(weeks, count))


def digest_rows(sets: dict[str, list[Json]]) -> Iterator[list[object]]:
    yield ["Evidence kept", "plain truncation", "digest", "digest --full"]
    for name, weeks in sets.items():
        yield [name, truncation_kept(weeks), digest_kept(weeks), digest_kept(weeks, "--full")]


def lane_rows(sets: dict[str, list[Json]]) -> Iterator[list[object]]:
    yield ["Local lane", *report_shares(Counter())]
    for name, weeks in sets.items():
        yield [name, *local_lane(weeks, pretrained=True).values()]
        yield [f"{name}, no pretrained model", *local_lane(weeks, pretrained=False).values()]
