"""The agent's answers to `probe`. A series begins with a baseline, and a take is one stage asked once."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlite_utils import Database

STAGES = ("baseline", "changed", "restored")
BASELINE, CHANGED, RESTORED = STAGES


@dataclass(frozen=True)
class Sample:
    """`memory` is a fingerprint of all memory as the question was put."""

    question: str
    answer: str
    at: float
    memory: str


class Samples:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._table = db.table("samples")

    def newest_series(self) -> int:
        """They count from 1, so 0 means none."""
        return self._highest("series")

    def save(self, series: int, stage: str, samples: Sequence[Sample]) -> None:
        with self._db.atomic():
            take = {"series": series, "take": self._highest("take") + 1, "stage": stage}
            for sample in samples:
                self._table.insert(take | asdict(sample))

    def stages(self, series: int) -> dict[str, list[Sample]]:
        """Each stage's newest take. A restore says nothing about a change that came after it, and is left out."""
        stages: dict[str, list[Sample]] = {}
        take = None
        for row in self._table.rows_where("series = ?", [series], order_by="id"):
            if row["take"] != take:
                take = row["take"]
                stages = {name: stages[name] for name in STAGES[: STAGES.index(row["stage"])] if name in stages}
            stages.setdefault(row["stage"], []).append(Sample(row["question"], row["answer"], row["at"], row["memory"]))
        return stages

    def _highest(self, column: str) -> int:
        return int(self._db.execute(f"SELECT coalesce(max({column}), 0) FROM samples").fetchone()[0])
