"""Where the install scripts put the real parts, and what tests need to start and watch them."""

import os
import shutil
import socket
import time
from contextlib import suppress
from pathlib import Path

import psutil

PARTS = Path(os.environ.get("PARTS") or Path(__file__).resolve().parents[2] / ".parts")
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def chromium():
    on_path = map(shutil.which, ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable"))
    found = next(PARTS.glob("chromium/chromium-*/chrome-linux*/chrome"), None) or next(filter(None, on_path), None)
    assert found, "No Chromium: run .ci/install-chromium"
    return str(found)


def headless_shell():
    """Chromium without the window's code, which is most of the cost of starting it. Else the whole browser."""
    playwrights = next(PARTS.glob("chromium/chromium_headless_shell-*/*/*headless?shell"), None)
    return str(playwrights or shutil.which("chromium-headless-shell") or chromium())


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return value


def processes_naming(path):
    """The live processes with this scratch path in their command line: a test's own workers and browsers."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if f"{path}{os.sep}" in " ".join(process.cmdline()):
                found.append(process)
    return found


def kill(processes):
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
