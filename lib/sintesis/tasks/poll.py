"""Carrying on with whatever is queued: fetching or taking its answer, waiting for it, or dropping it."""

from collections.abc import Callable

from sintesis.errors import SintesisError
from sintesis.locks import LockHeld
from sintesis.services import Workspace
from sintesis.state.runs import Run, RunKind
from sintesis.tasks import queue
from sintesis.tasks.compact import task as compact
from sintesis.tasks.forget import task as forget
from sintesis.tasks.task import Outcome
from sintesis.tasks.weekly import conclude as weekly_report

_CONCLUDE: dict[RunKind, Callable[[Workspace, Run], Outcome]] = {
    "weekly": weekly_report.conclude,
    "forget": forget.conclude,
    "compact": compact.conclude,
}


def poll(workspace: Workspace, pasted: str | None = None) -> Outcome:
    try:
        with queue.run_lock(workspace):
            if pasted is not None:
                return resume(workspace, queue.take_pasted(workspace, pasted))
            if outcome := resume_queued(workspace):
                return outcome
    except LockHeld:
        if pasted is not None or not (run := workspace.runs.latest(None, "queued")):
            raise
        return queue.queued(workspace, run, "Another process is working on it.")
    last = workspace.runs.latest()
    if last and last.status == "failed" and last.failure:
        raise SintesisError(
            f"Nothing is queued, since the last run failed: {last.failure.problem}", last.failure.remedy
        )
    return Outcome("idle", notes=["Nothing is queued."])


def resume(workspace: Workspace, run: Run) -> Outcome:
    return queue.proceed(workspace, run, _CONCLUDE[run.kind])


def resume_queued(workspace: Workspace) -> Outcome | None:
    """The first queued run that finishes, else the newest one that doesn't. Call it under the run lock."""
    outcome = None
    for run in reversed(workspace.runs.find(None, "queued")):
        if (outcome := resume(workspace, run)).status != "queued":
            break
    return outcome


def wait(workspace: Workspace, outcome: Outcome) -> Outcome:
    """Each lane has a deadline of its own, so this ends. Only a person can answer the manual lane."""
    from tenacity import Retrying, retry_if_result, wait_exponential

    def is_pending(found: Outcome) -> bool:
        return found.status == "queued" and bool(found.run and found.run.lane != "manual")

    if not is_pending(outcome) or not outcome.run:
        return outcome
    polled = Retrying(retry=retry_if_result(is_pending), wait=wait_exponential(0.25, max=3))(poll, workspace)
    if polled.status == "idle" and (filed := workspace.runs.report_marked(outcome.run.marker)):
        return Outcome("reported", outcome.run, filed)  # another process fetched it meanwhile
    return polled


def cancel(workspace: Workspace) -> list[Run]:
    with queue.run_lock(workspace):
        runs = workspace.runs.find(None, "queued", "failed")
        for run in runs:
            queue.cancel(workspace, run)
    return runs
