"""Opening a tab on either driver, one owner at a time, and clearing up after an owner that was killed."""

import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from importlib import import_module
from typing import Protocol, cast

from sintesis.lanes.browser.setup import Setup
from sintesis.lanes.browser.tab import Tab
from sintesis.lanes.lane import LaneError
from sintesis.locks import LockHeld, hold
from sintesis.settings.browser import BrowserSettings
from sintesis.textfile import write_atomically


class _Driver(Protocol):
    def open_tab(self, setup: Setup, owner: str) -> AbstractContextManager[Tab]: ...

    def sweep(self, browser: BrowserSettings, owner: str) -> None: ...


class InUse(LaneError):
    def __init__(self) -> None:
        super().__init__(
            "The browser is in use by a queued run, `doctor` or `login`.",
            "Try again when that has ended; `sintesis cancel` ends a queued run.",
            retry_after=0,
        )


def new_owner() -> str:
    """The mark that a browser process or a Camofox tab carries, so that it can be found when its owner is gone."""
    return f"sintesis-{secrets.token_hex(8)}"


@contextmanager
def turn(setup: Setup, owner: str, wait_seconds: float) -> Iterator[None]:
    """Have the browser to ourselves: Chromium can't share a profile, and Camofox closes all tabs to save one."""
    setup.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(hold(setup.folder / "lock", wait_seconds))
        except LockHeld:
            raise InUse from None
        record = setup.folder / "owner"
        if record.exists():
            sweep(setup.browser, record.read_text(errors="replace"))
        write_atomically(record, owner)
        held.callback(record.unlink, missing_ok=True)
        yield


def open_tab(setup: Setup, owner: str) -> AbstractContextManager[Tab]:
    return _driver(setup.browser).open_tab(setup, owner)


def sweep(browser: BrowserSettings, owner: str) -> None:
    _driver(browser).sweep(browser, owner)


def _driver(browser: BrowserSettings) -> _Driver:
    # Named, not imported: neither driver should pay for the other's library.
    return cast(_Driver, import_module(f"{__package__}.{browser.driver}_driver"))
