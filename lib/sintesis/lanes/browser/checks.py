"""The doctor's walk through the lane, step by step, as far as the first failure."""

import json
import secrets
from collections.abc import Callable

from sintesis.lanes.browser import drivers, sending
from sintesis.lanes.browser.page import Look, Page
from sintesis.lanes.browser.reading import Turn, await_answer
from sintesis.lanes.browser.setup import Setup
from sintesis.lanes.browser.site import without_secrets
from sintesis.lanes.lane import LaneError
from sintesis.records import Check


class _Walk:
    def __init__(self) -> None:
        self.checks: list[Check] = []
        self.step = "browser"

    def passed(self, detail: str, then: str = "", warning: str = "") -> None:
        self.checks.append(Check(self.step, True, detail, warning))
        self.step = then

    def failed(self, error: LaneError, picture: str = "") -> None:
        self.checks.append(Check(self.step, False, error.problem, error.remedy + picture))


def run(load: Callable[[], Setup], lock_seconds: float, live: bool) -> list[Check]:
    walk, owner = _Walk(), drivers.new_owner()
    try:
        setup = load()
        with drivers.turn(setup, owner, lock_seconds), drivers.open_tab(setup, owner) as tab:
            page = Page(tab, setup.site, secrets.token_hex(3))
            try:
                _reach(walk, page, setup, setup.browser.settle_seconds if live else 0)
                if live:
                    _exchange(walk, page, setup)
            except LaneError as error:
                walk.failed(error, page.save_screenshot(setup.folder / "doctor.png"))
    except drivers.InUse as error:
        # No fault: a worker waits for its turn, and makes the same checks before it sends.
        walk.checks.append(Check("browser", not live, f"{error.problem} The site was not checked.", error.remedy))
    except LaneError as error:
        walk.failed(error)
    except OSError as error:
        walk.failed(LaneError(f"The browser can't be set up: {error}.", "Check that path and its permissions."))
    return walk.checks


def _reach(walk: _Walk, page: Page, setup: Setup, settle_seconds: float) -> None:
    browser = setup.browser
    if browser.driver == "camofox":
        walk.passed(f"Camofox at {without_secrets(browser.camofox_url or '')} opened a tab.", then="site")
    else:
        walk.passed(f"Chromium started, with its profile in {setup.folder}.", then="site")
    sending.open_chat(page)
    walk.passed(f"Reached {setup.site.address}", then="signed in")
    sending.await_input(page, browser.step_seconds, settle_seconds)
    walk.passed("The box for the prompt is there, with no login, captcha or limit before it.", then="input")


def _exchange(walk: _Walk, page: Page, setup: Setup) -> None:
    site, seconds = setup.site, setup.browser.step_seconds
    message = (
        "This is a connection test. Reply with this JSON in one code block and nothing else, with the last word of "
        f"this message in place of TOKEN.\n{json.dumps({'token': 'TOKEN', 'candidates': []})}\n{page.token}"
    )
    sending.enter(page, message, seconds)
    walk.passed("The test message was read back whole.", then="send")
    before = sending.await_button(page, message, seconds)
    looks: list[Look] = [sending.click(page, before, seconds)]
    walk.passed("The page showed the send.", then="answer")
    answer = await_answer(page, Turn(1, before.answers, before.answer), setup.browser, looks.append)
    if answer.token != page.token:
        raise LaneError(
            f"What {answer.source} gave is not the JSON that the test message asked for.",
            f"If the model's answer is right on the page, correct {site.setting('answer')}.",
        )
    walk.passed(f"Read the answer from {answer.source}.", then="busy")
    if any(look.busy or look.was_busy for look in looks):
        walk.passed("The page showed when the model was writing.", then="address")
    else:
        walk.passed("The page never looked busy.", "address", f"Check {site.setting('busy')}.")
    if site.is_conversation(looks[-1].url, before.url):
        walk.passed(f"The chat is at {without_secrets(looks[-1].url)}")
    else:
        walk.passed("The chat has no address of its own.", "", "If the browser crashes, its answer may be lost.")
