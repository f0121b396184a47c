"""`probe`: whether the agent's answers went back when its memory did."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sintesis.agents.stores import Stores
from sintesis.errors import SintesisError
from sintesis.probe import drift
from sintesis.records import ERASED, FACTS, fingerprint
from sintesis.secrets.redact import redact
from sintesis.settings.schema import ProbeSettings
from sintesis.state.samples import BASELINE, CHANGED, RESTORED, Sample, Samples
from sintesis.text.words import one_line, printable
from sintesis.writing.writer import Writer

Status = Literal["no_baseline", "too_few_samples", "awaiting_changed", "within_noise", "awaiting_restored", "measured"]
Stages = dict[str, list[Sample]]


@dataclass(frozen=True)
class Finding:
    status: Status
    noise: float | None = None
    changed: drift.Shift | None = None
    restored: drift.Shift | None = None
    remaining: float | None = None  # the share of the drift that the restore left


@dataclass(frozen=True)
class Comparison:
    series: int  # 0 before the first sample
    stages: Stages
    finding: Finding
    questions: list[tuple[str, Finding]]  # the finding for each question alone
    warnings: list[str]


def take(
    store: Samples,
    writer: Writer,
    ask: Callable[[str], str],
    settings: ProbeSettings,
    folder: Path | None,
    stage: str,
    named: Sequence[str],
) -> int:
    """Ask every question, and store all the answers or none. Returns the series that they joined."""
    series = 0 if stage == BASELINE else store.newest_series()
    questions = _questions_to_ask(_tidy(named), _tidy(settings.questions), _questions(store.stages(series)))
    samples = []
    for question in questions * settings.samples:
        memory = _memory(writer.planner.stores, folder)
        try:
            samples.append(Sample(question, ask(question), time.time(), memory))
        except SintesisError as error:
            stopped = f"Nothing of the {stage} stage was stored; it stopped at “{one_line(question, 80)}”."
            raise SintesisError(error.problem, f"{stopped} {error.remedy}") from error
    with writer.changing():
        series = series or store.newest_series() + 1
        store.save(series, stage, samples)
    return series


def compare(store: Samples, series: int | None) -> Comparison:
    newest = store.newest_series()
    if series and series > newest:
        remedy = f"The newest is {newest}." if newest else "Start one with `sintesis probe baseline`."
        raise SintesisError(f"There is no series {series}.", remedy)
    stages = store.stages(series or newest)
    questions = _questions(stages)
    each = [(question, _find(stages, [question])) for question in questions]
    return Comparison(series or newest, stages, _find(stages, questions), each, _warnings(stages))


def _tidy(questions: Sequence[str]) -> list[str]:
    """Redacted before they are asked: later stages have only the stored text, and must ask the very same."""
    return list(dict.fromkeys(filter(None, (redact(printable(question).strip()) for question in questions))))


def _questions(stages: Stages) -> list[str]:
    """The questions that were asked, but for any whose text or answers a purge has cut into."""
    samples = [sample for taken in stages.values() for sample in taken]
    purged = {sample.question for sample in samples if ERASED in sample.question or ERASED in sample.answer}
    return list(dict.fromkeys(sample.question for sample in samples if sample.question not in purged))


def _questions_to_ask(named: list[str], configured: list[str], fixed: list[str]) -> list[str]:
    if fixed and named and set(named) != set(fixed):
        raise SintesisError(
            "Those are not the questions that this series began with.",
            "Leave out --question, or start a new series with `sintesis probe baseline`.",
        )
    if not (fixed or named or configured):
        raise SintesisError(
            "There is no question to ask.",
            "Start with `sintesis probe baseline --question TEXT`, or list `questions` under [probe] in config.toml.",
        )
    return fixed or named or configured


def _memory(stores: Stores, folder: Path | None) -> str:
    """Only Hermes is asked, so a change to another agent's memory explains no change in an answer."""
    notes = [note.content for note in stores.folder(folder).notes()] if folder else []
    held = (sorted(store.texts()) if store.id == FACTS else store.texts() for store in stores.of_agents)
    return fingerprint(repr((*held, notes)))


def _find(stages: Stages, questions: list[str]) -> Finding:
    answers = {
        stage: [[sample.answer for sample in taken if sample.question == question] for question in questions]
        for stage, taken in stages.items()
    }
    answers = {stage: each for stage, each in answers.items() if each and all(each)}
    if BASELINE not in answers:
        return Finding("no_baseline")
    if min(map(len, answers[BASELINE])) < 2:
        return Finding("too_few_samples")
    if CHANGED not in answers:
        return Finding("awaiting_changed", drift.noise(answers[BASELINE]))
    changed = drift.shift(answers[BASELINE], answers[CHANGED])
    if not changed.is_beyond_noise:
        return Finding("within_noise", changed.noise)
    if RESTORED not in answers:
        return Finding("awaiting_restored", changed.noise, changed)
    restored = drift.shift(answers[BASELINE], answers[RESTORED])
    return Finding("measured", changed.noise, changed, restored, drift.remaining(changed, restored))


def _warnings(stages: Stages) -> list[str]:
    memory = {stage: {sample.memory for sample in taken} for stage, taken in stages.items()}
    warnings = [f"Memory changed while the {stage} stage was asked." for stage in memory if len(memory[stage]) > 1]
    if BASELINE in memory and memory.get(RESTORED, memory[BASELINE]) != memory[BASELINE]:
        warnings.append("Memory at the restored stage was not as at the baseline, which may explain drift that stayed.")
    return warnings
