"""Chromium through Playwright, on a profile of our own that keeps the sign-in."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from playwright.sync_api import BrowserContext, Error, Playwright, sync_playwright

from sintesis.lanes.browser.chromium import INSTALL, clear_stale_lock, find_program, is_snap
from sintesis.lanes.browser.processes import end_marked
from sintesis.lanes.browser.setup import Setup
from sintesis.lanes.browser.site import without_secrets
from sintesis.lanes.browser.tab import QUOTED_CHARS, Interrupted, Tab, TabLost, Unreachable, site_unreachable
from sintesis.settings.browser import BrowserSettings
from sintesis.text.words import one_line
from sintesis.textfile import write_atomically

_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-pings",
)
_STUCK_SECONDS = 30


class PlaywrightTab(Tab):
    def __init__(self, context: BrowserContext, browser: BrowserSettings, owner: str) -> None:
        self._page = context.pages[0] if context.pages else context.new_page()
        self._browser = browser
        self._owner = owner

    def goto(self, url: str) -> int | None:
        try:
            response = self._page.goto(url, wait_until="domcontentloaded", timeout=_patience(self._browser) * 1000)
        except Error as error:
            self._raise_if_lost(error)
            raise site_unreachable(without_secrets(url), _reason(error).partition(" at http")[0]) from error
        return response.status if response else None

    def evaluate(self, expression: str) -> object:
        try:
            with _ended_if_stuck(self._browser, self._owner):
                return self._page.evaluate(expression)
        except Error as error:
            self._raise_if_lost(error)
            raise Interrupted(_reason(error)) from error

    def screenshot(self) -> bytes | None:
        with suppress(Error):
            return self._page.screenshot(timeout=10_000)
        return None

    def _raise_if_lost(self, error: Error) -> None:
        if self._page.is_closed() or any(word in _reason(error) for word in ("crashed", "has been closed")):
            raise TabLost("Chromium crashed, hung or was closed") from error


@contextmanager
def open_tab(setup: Setup, owner: str) -> Iterator[Tab]:
    cookies = setup.folder / "session-cookies.json"
    with sync_playwright() as playwright:
        try:
            context = _launch(playwright, setup, owner)
            try:
                with suppress(OSError, ValueError, Error):
                    context.add_cookies(json.loads(cookies.read_bytes()))
                yield PlaywrightTab(context, setup.browser, owner)
            finally:
                with suppress(Error), _ended_if_stuck(setup.browser, owner):
                    # Chromium keeps dated cookies in the profile, and drops the others when it ends.
                    write_atomically(cookies, json.dumps([c for c in context.cookies() if c.get("expires") == -1]))
                    context.close()
        finally:
            sweep(setup.browser, owner)


def sweep(browser: BrowserSettings, owner: str) -> None:
    end_marked(_mark(owner), children=True)


@contextmanager
def _ended_if_stuck(browser: BrowserSettings, owner: str) -> Iterator[None]:
    """Kill Chromium if the block hangs, since Playwright puts no time limit on a script."""
    timer = threading.Timer(_patience(browser), sweep, (browser, owner))
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _launch(playwright: Playwright, setup: Setup, owner: str) -> BrowserContext:
    profile = setup.folder / "profile"
    program = find_program(setup.browser.chromium, playwright.chromium.executable_path, profile)
    clear_stale_lock(profile)
    try:
        return playwright.chromium.launch_persistent_context(
            profile,
            executable_path=program,
            headless=setup.browser.headless,
            args=[*_FLAGS, *setup.browser.chromium_flags, _mark(owner)],
            env={name: value for name, value in os.environ.items() if not name.startswith(("SINTESIS_", "CAMOFOX_"))},
            no_viewport=not setup.browser.headless,
            accept_downloads=False,
            timeout=2 * _patience(setup.browser) * 1000,
        )
    except Error as error:
        screen = "" if setup.browser.headless else " A window needs a screen: see browser.headless."
        snap = ", a snap," if is_snap(program) else ""
        raise Unreachable(
            f"{program}{snap} did not start: {_reason(error)}.",
            f"Close any browser that has {profile} open. {INSTALL}{screen}",
        ) from error


def _patience(browser: BrowserSettings) -> float:
    return max(_STUCK_SECONDS, browser.step_seconds)


def _mark(owner: str) -> str:
    return f"--sintesis-owner={owner}"


def _reason(error: Error) -> str:
    return one_line(error.message.partition("\n")[0].split(": ", 1)[-1], QUOTED_CHARS).rstrip(".")
