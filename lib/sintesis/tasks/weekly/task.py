"""The Monday run: from Hermes's database to a lane."""

import time
from dataclasses import replace

from sintesis.errors import SintesisError
from sintesis.locks import LockHeld
from sintesis.records.candidates import Status
from sintesis.services import Workspace
from sintesis.state.runs import Material, Run
from sintesis.tasks import queue
from sintesis.tasks.doctor import check_setup, insist
from sintesis.tasks.task import Outcome
from sintesis.tasks.weekly import diary
from sintesis.tasks.weekly.conclude import conclude
from sintesis.tasks.weekly.window import Week, gather, next_period
from sintesis.writing.memory import forgotten

_REJECTIONS_TOLD = 20
_ALREADY_QUEUED = "It was queued before, so nothing was sent again."


def run(workspace: Workspace, as_of: float | None = None, again: bool = False) -> Outcome:
    """Start the week's run, unless one is queued."""

    def waiting() -> Run | None:
        return None if again else workspace.runs.latest("weekly", "queued")

    # Asked before the lock too, since the process that queued it may hold that for minutes.
    if not (earlier := waiting()):
        try:
            with queue.run_lock(workspace):
                if not (earlier := waiting()):
                    return start(workspace, as_of, again)
        except LockHeld:
            if not (earlier := waiting()):
                raise
    return queue.queued(workspace, earlier, _ALREADY_QUEUED)


def start(workspace: Workspace, as_of: float | None = None, again: bool = False) -> Outcome:
    """Call it under the run lock."""
    insist(check_setup(workspace))
    if not again:
        _respect_limit(workspace)
    period = next_period(workspace, as_of, again)
    workspace.observe()
    return queue.proceed(workspace, _enqueue(workspace, gather(workspace, period)), conclude)


def _respect_limit(workspace: Workspace) -> None:
    last = workspace.runs.latest("weekly", "failed")
    failure = last.failure if last and last.lane == workspace.settings.lane else None
    if failure and failure.is_limit and failure.retry_at and time.time() < failure.retry_at:
        until = workspace.moment(failure.retry_at)
        raise SintesisError(
            f"The {workspace.settings.lane} lane's usage limit lasts until {until:%Y-%m-%d %H:%M}. Nothing was sent.",
            "Run it again then, or use another lane. If the limit has been lifted: sintesis run --again",
        )


def _enqueue(workspace: Workspace, week: Week) -> Run:
    lane = workspace.settings.lane if week.digests else ""
    run = replace(
        queue.new_run(workspace, "weekly", lane, week.period.as_of),
        window=week.period.window,
        heard=week.heard,
        last_times=week.last_times,
        warnings=week.warnings,
        notes=week.notes,
    )
    paragraphs = sorted(week.memory.diary, key=lambda entry: entry.text) if workspace.settings.diary.enabled else []
    older = diary.to_merge(paragraphs, workspace.settings.diary.chars)
    rejected = [candidate for candidate in workspace.candidates.having(Status.REJECTED) if candidate.category in "AB"]
    return queue.enqueue(
        workspace,
        run,
        Material(week.digests, older),
        space=week.memory.space,
        left_out=len(week.shown.entries) < len(week.memory.entries),
        facts_active=bool(workspace.hermes.fact_store and workspace.hermes.fact_store_active),
        rejected=rejected[-_REJECTIONS_TOLD:],
        forgotten=[forgetting.topic for forgetting in forgotten(workspace) if not forgetting.purge],
        wants_diary=workspace.settings.diary.enabled,
        diary=paragraphs,
        diary_to_merge=older,
        merge_chars=workspace.settings.diary.chars // 4,
    )
