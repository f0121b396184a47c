"""Letting the person sign in, in the browser that the lane will use. We never see the password."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress

from sintesis.lanes.browser import drivers, sending
from sintesis.lanes.browser.page import Page
from sintesis.lanes.browser.setup import Setup
from sintesis.lanes.browser.tab import Interrupted, Tab, TabLost, Unreachable
from sintesis.lanes.lane import LaneError

_CAMOFOX = (
    "To see Camofox's window, start its server with CAMOFOX_INTERACTIVE=desktop. On a server with no screen, start "
    "it with ENABLE_VNC=1 and a VNC_PASSWORD, run `ssh -L 6080:127.0.0.1:6080 SERVER` on your own machine, and open "
    "http://127.0.0.1:6080/vnc.html there."
)
_NO_SCREEN = """\
This machine has no screen on which to show {address}. There are two ways to sign in:
1. Connect with `ssh -X`, or to a VNC desktop, and run `sintesis login` there.
2. Run `sintesis login` on a Linux machine that has a screen, and copy browser/ from its Sintesis home to {folder}.
Then check with `sintesis doctor --lane browser`."""
_KEEP_ALIVE_SECONDS = 30


def login(setup: Setup, lock_seconds: float, wait: Callable[[str], None]) -> str:
    site, camofox = setup.site, setup.browser.driver == "camofox"
    if not camofox and not _has_screen():
        return _NO_SCREEN.format(address=site.address, folder=setup.folder)
    setup = setup.model_copy(update={"browser": setup.browser.model_copy(update={"headless": False})})
    instructions = f"Sign in to {site.address} in the browser's window. Leave it open, and press Enter here."
    owner = drivers.new_owner()
    try:
        with drivers.turn(setup, owner, lock_seconds), drivers.open_tab(setup, owner) as tab:
            page = Page(tab, site)
            sending.open_chat(page)
            with _kept_alive(tab) if camofox else nullcontext():
                wait(f"{_CAMOFOX}\n{instructions}" if camofox else instructions)
            sending.open_chat(page)
            sending.await_input(page, setup.browser.step_seconds)
    except TabLost as error:
        raise LaneError(
            "The window was closed before the sign-in could be checked.",
            "Check it with `sintesis doctor --lane browser`.",
        ) from error
    except Unreachable as error:
        raise LaneError(error.problem, f"{error.remedy} {_CAMOFOX}" if camofox else error.remedy) from error
    return f"Signed in to {site.address}. Try one test message with `sintesis doctor --lane browser --live`."


def _has_screen() -> bool:
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


@contextmanager
def _kept_alive(tab: Tab) -> Iterator[None]:
    """Touch the tab now and then, since Camofox closes one after five minutes without a call."""
    done = threading.Event()

    def touch() -> None:
        while not done.wait(_KEEP_ALIVE_SECONDS):
            with suppress(LaneError, Interrupted):
                tab.evaluate("0")

    thread = threading.Thread(target=touch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
