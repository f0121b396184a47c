"""Ending a process of ours by the random mark on its command line, which no other process can inherit like a pid."""

import time
from contextlib import suppress

import psutil

_DYING_SECONDS = 5


def end_marked(mark: str, children: bool) -> None:
    """Kill each process that has `mark` as an argument, and wait until it is gone."""
    marked = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            # Chromium rewrites its command line as one string.
            if mark in " ".join(process.cmdline()).split():
                marked += [process, *(process.children(recursive=True) if children else [])]
    for process in marked:
        with suppress(psutil.Error):
            process.kill()
    deadline = time.monotonic() + _DYING_SECONDS
    while any(map(_runs, marked)) and time.monotonic() < deadline:
        time.sleep(0.02)


def _runs(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
