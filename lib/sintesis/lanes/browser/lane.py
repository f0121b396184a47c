"""The browser lane as its callers see it. The browser itself belongs to a worker process."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import sintesis
from sintesis.lanes.browser import checks, drivers, signin
from sintesis.lanes.browser.processes import end_marked
from sintesis.lanes.browser.progress import JobFiles, Progress
from sintesis.lanes.browser.setup import Setup, with_camofox_found
from sintesis.lanes.lane import Job, Lane, LaneError
from sintesis.locks import LockHeld, hold
from sintesis.records import Check
from sintesis.settings.browser import BrowserSettings

_REOPENINGS = 3
_START_SECONDS = 180
_ADDRESS_SECONDS = 3
_REOPEN_SECONDS = 20
_CLOSE_SECONDS = 20


class BrowserLane(Lane):
    def doctor(self) -> list[Check]:
        return checks.run(self._setup, self.settings.lock_seconds, live=False)

    def live_check(self) -> list[Check]:
        """The doctor's checks, then one harmless message and its answer."""
        return checks.run(self._setup, self.settings.lock_seconds, live=True)

    def login(self, wait: Callable[[str], None]) -> str:
        """Open the site for the person to sign in. `wait` shows instructions, and blocks until they are done."""
        return signin.login(self._setup(), self.settings.lock_seconds, wait)

    def submit(self, job: Job) -> str:
        files, setup = JobFiles(job.folder), self._setup()
        progress = files.read()
        if progress is None or (progress.failure and progress.failure.retry_after is not None):
            progress = Progress(
                owner=drivers.new_owner(), driver=setup.browser.driver, site=setup.site.name, deadline=0
            )
            self._await_send(files, _start_worker(job, files, progress, setup), setup)
        self._result(job, files)
        return (files.read() or progress).url or setup.site.address

    def poll(self, job: Job, ticket: str | None) -> str | None:
        files = JobFiles(job.folder)
        if files.read() is None:
            if ticket is None:
                raise LaneError("The run was stopped before it sent the prompt.", "Run again.", retry_after=0)
            browser, owner = self.settings.browser, drivers.new_owner()
            files.write(
                Progress(owner=owner, driver=browser.driver, site=browser.site, deadline=0, stage="sent", url=ticket)
            )
        return self._result(job, files)

    def cancel(self, job: Job) -> None:
        files = JobFiles(job.folder)
        with suppress(LaneError, LockHeld):
            if (progress := files.read()) is None:
                return
            _end_worker(progress)
            with hold(files.lock, _CLOSE_SECONDS):
                if progress := files.read():
                    self._sweep(files, progress)
                    if not progress.ended:
                        files.fail(progress, LaneError("The run was cancelled.", "Run again."))

    def _await_send(self, files: JobFiles, worker: subprocess.Popen[bytes], setup: Setup) -> None:
        """Wait until the chat has an address, but not for long if the site gives none or another job is ahead."""
        gives_addresses = setup.site.api or setup.site.passing_paths
        address_seconds = setup.browser.step_seconds if gives_addresses else _ADDRESS_SECONDS
        patience = {"sent": address_seconds, "waiting": max(self.settings.lock_seconds, 1)}
        stage, since = "", time.monotonic()
        while worker.returncode is None and (progress := files.read()):
            if progress.stage != stage:
                stage, since = progress.stage, time.monotonic()
            done = progress.ended or progress.url or stage == "repairing" or time.time() > progress.deadline
            if done or time.monotonic() - since > patience.get(stage, float("inf")):
                return
            time.sleep(0.05)

    def _result(self, job: Job, files: JobFiles) -> str | None:
        progress = files.read()
        if progress and not progress.ended and (files.worker_gone() or time.time() > progress.deadline):
            _end_worker(progress)
            self._replace_worker(job, files)
            progress = files.read()
        if not (progress and progress.ended):
            return None
        files.worker_gone(_CLOSE_SECONDS)
        _end_worker(progress)
        progress = files.read() or progress
        self._sweep(files, progress)
        if progress.failure:
            raise LaneError(**progress.failure.model_dump())
        return files.answer.read_bytes().decode()

    def _replace_worker(self, job: Job, files: JobFiles) -> None:
        """Send a new worker to read the chat, if there can be one. It never sends the prompt."""
        worker = None
        with suppress(LockHeld), hold(files.lock, 1):
            progress = files.read()
            if progress is None or progress.ended:
                return
            self._sweep(files, progress)
            if not progress.maybe_sent:
                problem = "The browser's worker was stopped before it sent the prompt."
                files.fail(progress, LaneError(problem, f"Run again; if it recurs, read {files.log}."))
            elif progress.reopened >= _REOPENINGS:
                problem = f"The chat could not be read in {_REOPENINGS} more tries. {progress.trouble}".strip()
                files.fail(progress, LaneError(problem, "Run `sintesis doctor`."))
            else:
                progress.owner, progress.reopened, progress.swept = drivers.new_owner(), progress.reopened + 1, False
                try:
                    worker = _start_worker(job, files, progress, self._setup(progress))
                except LaneError as error:  # the site's settings have been spoiled since the send
                    files.fail(progress, error)
        if worker:
            with suppress(subprocess.TimeoutExpired):
                worker.wait(_REOPEN_SECONDS)

    def _sweep(self, files: JobFiles, progress: Progress) -> None:
        if not progress.swept:
            drivers.sweep(self._browser(progress), progress.owner)
            progress.swept = True
            files.write(progress)

    def _browser(self, progress: Progress | None) -> BrowserSettings:
        """The browser's settings, with the driver and the site that the job began on."""
        browser = with_camofox_found(self.settings.browser, self.hermes_env)
        return browser.model_copy(update={"driver": progress.driver, "site": progress.site}) if progress else browser

    def _setup(self, progress: Progress | None = None) -> Setup:
        return Setup.of(self.settings, self._browser(progress), self.home)


def _start_worker(job: Job, files: JobFiles, progress: Progress, setup: Setup) -> subprocess.Popen[bytes]:
    progress.pid, progress.deadline = None, time.time() + _START_SECONDS
    files.write(progress)
    # The package may be running from a checkout that was never installed.
    paths = [os.environ.get("PYTHONPATH"), str(Path(sintesis.__file__).resolve().parents[1])]
    worker = subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.worker", str(job.folder.resolve()), job.token, progress.owner],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
        start_new_session=True,
    )
    if worker.stdin:
        with suppress(BrokenPipeError), worker.stdin:
            worker.stdin.write(setup.for_pipe())
    threading.Thread(target=worker.wait, daemon=True).start()  # or a long `poll --wait` would collect zombies
    return worker


def _end_worker(progress: Progress) -> None:
    # Playwright's own process is spared: once orphaned, it closes Chromium cleanly and removes its temporary files.
    end_marked(progress.owner, children=False)
