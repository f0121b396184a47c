"""Getting a run's prompts to a lane, exactly once each, and its answers back. Call it under the run lock."""

import secrets
import shutil
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

from sintesis.errors import SintesisError
from sintesis.lanes.answer import UnreadableAnswer, read_answer
from sintesis.lanes.lane import PROMPT_FILE, Job, LaneError
from sintesis.locks import hold
from sintesis.render.prompt import render_prompt
from sintesis.secrets.redact import redact
from sintesis.services import Workspace
from sintesis.state.runs import Failure, Material, Part, Run, RunKind
from sintesis.tasks.doctor import check_lane, insist
from sintesis.tasks.task import Outcome
from sintesis.text.words import one_line
from sintesis.textfile import write_atomically

# Nothing that reads as another character, and no 4: Hermes's cron takes "429" in our output for a provider's error.
_LETTERS, _DIGITS = "abcdefghjkmnpqrstuvwxyz", "2356789"


def run_lock(workspace: Workspace, seconds: float | None = None) -> AbstractContextManager[None]:
    return hold(workspace.places.run_lock, workspace.settings.lock_seconds if seconds is None else seconds)


def new_token() -> str:
    return "".join(secrets.choice(_LETTERS) + secrets.choice(_DIGITS) for _ in range(3))


def new_run(workspace: Workspace, kind: RunKind, lane: str, as_of: float, **details: Any) -> Run:
    folders: dict[str, Any] = {
        "memory_dir": workspace.settings.memory_dir,
        "reports_dir": workspace.settings.reports_dir,
    }
    return Run(kind, secrets.token_hex(6), lane, time.time(), as_of, **folders, **details)


def enqueue(workspace: Workspace, run: Run, material: Material, **context: Any) -> Run:
    """Write the prompts and store the run. It takes the place of any unfinished run of its kind."""
    tokens = [new_token() for _ in material.digests]
    prompts = [
        render_prompt(
            run.kind,
            workspace.places.prompts,
            digest,
            token,
            workspace.hermes.zone,
            part=number,
            parts=len(tokens),
            **context,
        )
        for number, (token, digest) in enumerate(zip(tokens, material.digests, strict=True), 1)
    ]
    for unfinished in workspace.runs.find(run.kind, "queued", "failed"):
        cancel(workspace, unfinished)
    for token, prompt in zip(tokens, prompts, strict=True):
        _prompt_file(workspace, token).parent.mkdir(parents=True, mode=0o700)
        write_atomically(_prompt_file(workspace, token), prompt)
    return workspace.runs.add(replace(run, parts=[Part(token) for token in tokens]), material)


def queued(workspace: Workspace, run: Run, *notes: str) -> Outcome:
    return Outcome(
        "queued", run, prompts=[_prompt_file(workspace, part.token) for part in run.unanswered], notes=[*notes]
    )


def proceed(workspace: Workspace, run: Run, conclude: Callable[[Workspace, Run], Outcome]) -> Outcome:
    """Take the run as far as it can go now."""
    try:
        run = _advance(workspace, run)
    except SintesisError as error:
        run = workspace.runs.get(run.id)
        fallback = workspace.settings.fallback_lane
        if not fallback or fallback == run.lane or (fallback == "local" and run.kind != "weekly"):
            raise _failed(workspace, run, error) from error
        note = f"The {run.lane} lane failed, so the {fallback} lane took over: {one_line(error.problem, 200)}"
        return proceed(workspace, retried(workspace, replace(run, warnings=[*run.warnings, note]), fallback), conclude)
    return queued(workspace, run) if run.unanswered else conclude(workspace, run)


def retried(workspace: Workspace, run: Run, lane: str) -> Run:
    """Queued anew with the same prompts and tokens, so that an answer fetched by hand meanwhile still counts."""
    _stop(workspace, run)
    for part in run.unanswered:
        prompt = _prompt_file(workspace, part.token)
        attempt = prompt.parent / "earlier-attempt"
        shutil.rmtree(attempt, ignore_errors=True)
        for left in [path for path in prompt.parent.glob("*") if path != prompt]:
            attempt.mkdir(exist_ok=True)
            left.rename(attempt / left.name)
        run = run.with_part(Part(part.token))
    return workspace.runs.save(replace(run, status="queued", lane=lane, failure=None, retried=time.time()))


def take_pasted(workspace: Workspace, text: str) -> Run:
    """The answer's token tells which prompt it is for. A bad one changes nothing, so another can follow."""
    runs = sorted(workspace.runs.find(None, "queued", "failed"), key=lambda run: run.status != "queued")
    if not runs:
        raise SintesisError("No run is waiting for an answer.", "Start one with `sintesis run --lane manual`.")
    tokens = {part.token: run for run in runs for part in run.parts}
    kept_in = _prompt_file(workspace, (runs[0].unanswered or runs[0].parts)[0].token).parent
    answer = _checked(text, list(tokens), kept_in)
    run = tokens[answer["token"]]
    part = next(part for part in run.parts if part.token == answer["token"])
    _stop(workspace, run, part)
    run = run.with_part(replace(part, answer=answer))
    if run.status == "failed":  # what is left of a failed run is finished by hand too
        run = replace(run, status="queued", lane="manual", failure=None)
    return workspace.runs.save(run)


def cancel(workspace: Workspace, run: Run) -> None:
    _stop(workspace, run)
    workspace.runs.save(replace(run, status="cancelled"))


def _advance(workspace: Workspace, run: Run) -> Run:
    """One prompt at a time, since a browser has one owner."""
    for part in run.unanswered:
        lane, job = workspace.lane(run.lane), _job(workspace, run, part)
        if not part.submitted:
            insist(check_lane(workspace, run.lane))
            part = replace(part, submitted=True)
            workspace.runs.save(run.with_part(part))
            part = replace(part, ticket=lane.submit(job))
            run = workspace.runs.save(run.with_part(part))
        text = lane.poll(job, part.ticket)
        if text is None:
            break
        run = workspace.runs.save(run.with_part(replace(part, answer=_checked(text, [part.token], job.folder))))
    return run


def _checked(text: str, tokens: list[str], folder: Path) -> dict[str, Any]:
    try:
        answer = read_answer(text)
    except UnreadableAnswer as error:
        problem, remedy = error.problem, error.remedy
    else:
        if answer["token"] in tokens:
            return {key: _redacted(value) for key, value in answer.items()} | {"token": answer["token"]}
        problem = "The answer doesn't carry this run's token: it is for another run, or the prompt was cut off."
        remedy = "Give the model the whole prompt, or lower total_chars. Then run `sintesis poll --answer FILE`."
        if answer["token"] == "...":  # the example in our own prompt
            problem = "That is the prompt, or a copy of its example, and not an answer."
    folder.mkdir(parents=True, exist_ok=True)
    kept = folder / f"refused-answer-{len(list(folder.glob('refused-answer-*'))) + 1}.txt"
    write_atomically(kept, redact(text).encode(errors="replace"))
    raise LaneError(f"{problem} It is kept in {kept}", remedy)


def _redacted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _redacted(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_redacted(item) for item in value]
    return redact(value) if isinstance(value, str) else value


def _failed(workspace: Workspace, run: Run, error: SintesisError) -> SintesisError:
    was_sent = any(part.submitted for part in run.unanswered)
    wait = error.retry_after if isinstance(error, LaneError) else None if was_sent else 0
    prompts = ", ".join(str(_prompt_file(workspace, part.token)) for part in run.unanswered)
    remedy = (
        f"{error.remedy}\nNothing is consumed. To finish by hand, paste {prompts} into a chat and run "
        "`sintesis poll --answer FILE`; or run it again, on any lane."
    )
    retry_at = None if wait is None else time.time() + wait
    failure = Failure(redact(error.problem), redact(remedy), retry_at, is_limit=bool(wait))
    workspace.runs.save(replace(run, status="failed", failure=failure, attempts=run.attempts + 1))
    return SintesisError(failure.problem, failure.remedy)


def _stop(workspace: Workspace, run: Run, only: Part | None = None) -> None:
    for part in [only] if only else run.unanswered:
        if part.submitted and part.answer is None:
            workspace.lane(run.lane).cancel(_job(workspace, run, part))


def _job(workspace: Workspace, run: Run, part: Part) -> Job:
    position = [each.token for each in run.parts].index(part.token)
    return Job(part.token, workspace.places.jobs / part.token, workspace.runs.material(run).digests[position])


def _prompt_file(workspace: Workspace, token: str) -> Path:
    return workspace.places.jobs / token / PROMPT_FILE
