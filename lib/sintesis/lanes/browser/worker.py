"""The detached process that owns the browser: it sends the prompt, stays until the answer ends, and stores it.

Run as `python -m sintesis.lanes.browser.worker FOLDER TOKEN OWNER`, with its Setup on standard input.
"""

import faulthandler
import os
import sys
import time
import traceback
from pathlib import Path
from typing import TextIO

from sintesis.lanes.answer import repair_request
from sintesis.lanes.browser import drivers, sending
from sintesis.lanes.browser.page import Look, Page
from sintesis.lanes.browser.progress import JobFiles, Progress
from sintesis.lanes.browser.reading import Answer, NoAnswer, Turn, await_answer, only_rendered
from sintesis.lanes.browser.setup import Setup
from sintesis.lanes.browser.tab import TabLost, Unreachable
from sintesis.lanes.browser.walls import Lookout, UsageLimit, wall_in
from sintesis.lanes.lane import LaneError
from sintesis.locks import hold
from sintesis.textfile import write_atomically

_TABS = 3
_JOBS_AHEAD = 10
_GRACE_SECONDS = 180


class Worker:
    def __init__(self, setup: Setup, files: JobFiles, progress: Progress, token: str, log: TextIO) -> None:
        self.setup = setup
        self.timing = setup.browser
        self.files = files
        self.progress = progress
        self.token = token
        self.log = log
        self.reopened = False
        self.start_url = ""  # never stored, since the user may have put a key in it

    def run(self) -> None:
        progress = self.progress
        progress.pid = os.getpid()
        if not progress.maybe_sent:
            progress.stage = "waiting"
        in_line = _JOBS_AHEAD * self.timing.answer_seconds
        self._allow(in_line)
        try:
            with drivers.turn(self.setup, progress.owner, in_line):
                self._use_tabs()
        except Unreachable as error:
            if progress.maybe_sent:  # the answer may still be there when the next poll sends a worker
                progress.trouble = error.problem
            else:
                self._fail(error)
        except LaneError as error:
            self._fail(error)
        progress.swept = progress.ended
        self.files.write(progress)

    def _use_tabs(self) -> None:
        if not self.progress.maybe_sent:
            self.progress.stage = "opening"
        for left in reversed(range(_TABS)):
            self._allow(5 * self.timing.step_seconds)
            try:
                with drivers.open_tab(self.setup, self.progress.owner) as tab:
                    return self._use(Page(tab, self.setup.site, self.token))
            except TabLost:
                if not left:
                    raise
        return None

    def _use(self, page: Page) -> None:
        try:
            self._converse(page)
        except Unreachable:
            raise
        except LaneError as error:
            self._fail(error, page.save_screenshot(self.files.screenshot))

    def _converse(self, page: Page) -> None:
        progress = self.progress
        if progress.maybe_sent:
            self._reopen(page)
        else:
            sending.open_chat(page)
            sending.await_input(page, self.timing.step_seconds, self.timing.settle_seconds)
            self._send(page, self.files.prompt.read_bytes().decode())
        answer = self._await(page)
        request = repair_request("" if answer.lossy else answer.text)
        if request and progress.stage != "repairing":
            write_atomically(self.files.first_answer, answer.text)
            progress.first_is_lossy = answer.lossy
            self._send(page, request)
            answer = self._await(page)
        if answer.lossy:
            raise only_rendered(page)
        self._store(answer.text)

    def _send(self, page: Page, text: str) -> None:
        progress, seconds = self.progress, self.timing.step_seconds
        self._allow(5 * seconds)
        sending.enter(page, text, seconds)
        before = sending.await_button(page, text, seconds)
        progress.answers_before, progress.answer_before = before.answers, before.answer
        self.start_url = self.start_url or before.url
        progress.stage = "repairing" if progress.maybe_sent else "clicking"
        self.files.write(progress)
        self._note(sending.click(page, before, seconds))

    def _note(self, look: Look) -> None:
        """Record that the send went through, and the chat's address as soon as it has one."""
        progress, known = self.progress, (self.progress.stage, self.progress.url)
        if progress.stage == "clicking":
            progress.stage = "sent"
        moved = self.setup.site.is_conversation(look.url, self.start_url)
        if moved and (look.mentions or not progress.url):
            progress.url = look.url
        if known != (progress.stage, progress.url):
            self.files.write(progress)

    def _await(self, page: Page, reload: bool = True) -> Answer:
        progress = self.progress
        turn = Turn(2 if progress.stage == "repairing" else 1, progress.answers_before, progress.answer_before)
        self._allow(self.timing.answer_seconds)
        try:
            timing = (
                self.timing if reload else self.timing.model_copy(update={"start_seconds": self.timing.quiet_seconds})
            )
            return await_answer(page, turn, timing, self._note)
        except NoAnswer as first:
            if not (reload and progress.url):
                raise
            try:  # the page may have lost a stream that the site went on to finish
                self._reopen(page)
                return self._await(page, reload=False)
            except NoAnswer:
                raise first from None

    def _reopen(self, page: Page) -> None:
        """Find our chat again. A site whose URL never changes may restore it on its first page."""
        url, lookout, self.reopened = self.progress.url, Lookout(page.site), True
        self._allow(2 * self.timing.step_seconds)
        page.tab.goto(url or page.site.url)
        seconds = self.timing.step_seconds if url else min(self.timing.step_seconds, self.timing.quiet_seconds)
        for look in page.watch(seconds):
            if look.mentions or (look.url == url and (look.answers or look.busy)):
                self.start_url = self.start_url or look.url
                return
            lookout.clear(look)
        why = "the chat did not open again" if url else "the chat had no address yet that could be reopened"
        raise wall_in(look, page.site) or NoAnswer(f"The browser lost the page after the click, and {why}.", "")

    def _fail(self, error: LaneError, picture: str = "") -> None:
        progress = self.progress
        if progress.ended:
            return
        if self.files.first_answer.exists() and not progress.first_is_lossy:
            # The repair failed. The first answer is then the result, to be judged and kept like any unreadable one.
            print(error, file=self.log)
            self._store(self.files.first_answer.read_bytes().decode())
            return
        # A limit met on reopening, or on asking for a repair, says nothing of the first send.
        first_try = not (self.reopened or self.files.first_answer.exists())
        refused = first_try and isinstance(error, UsageLimit | sending.NotSent)
        self.files.fail(progress, LaneError(error.problem, error.remedy + picture, error.retry_after), refused)

    def _store(self, text: str) -> None:
        write_atomically(self.files.answer, text)
        self.progress.stage = "answered"
        self.files.write(self.progress)

    def _allow(self, seconds: float) -> None:
        """Set the worker's deadline. The process ends itself if a library hangs past it."""
        self.progress.deadline = time.time() + seconds + _GRACE_SECONDS
        self.files.write(self.progress)
        faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True, file=self.log)


def main(folder: str, token: str, owner: str) -> None:
    os.umask(0o077)
    setup, files = Setup.model_validate_json(sys.stdin.buffer.read()), JobFiles(Path(folder))
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    with hold(files.lock, 60), files.log.open("a", buffering=1, encoding="utf-8") as log:
        progress = files.read()
        # A poll or a cancel may have given this worker up before it got here.
        if progress and progress.owner == owner and not progress.ended:
            try:
                Worker(setup, files, progress, token, log).run()
            except Exception:
                traceback.print_exc(file=log)
                raise
            finally:
                faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main(*sys.argv[1:])
