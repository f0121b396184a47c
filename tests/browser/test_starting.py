"""From finding Chromium to the first click: a snap, a locked profile, and a page that is slow to listen."""

import shlex
import socket
import subprocess

import pytest

from browser.parts import LOOPBACK_ONLY, chromium, headless_shell, kill, processes_naming, until
from browser.rig import PROMPT
from sintesis.lanes.browser import chromium as finding
from sintesis.lanes.browser.tab import Unreachable

only_playwright = pytest.mark.parametrize("rig", ["playwright"], indirect=True)


def program(path, script):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o700)
    return path


@pytest.fixture
def snap(tmp_path, monkeypatch):
    """An imitation of Ubuntu's two ways to the snap, as the only Chromiums that can be found."""
    folder = tmp_path / "bin"
    program(folder / "snap", "exit 21")
    (folder / "chromium").symlink_to("snap")
    program(folder / "chromium-browser", 'exit 21\nexec /snap/bin/chromium "$@"')
    names = ("chromium", "chromium-browser", "google-chrome")
    monkeypatch.setattr(finding, "_PROGRAMS", [str(folder / name) for name in names])
    monkeypatch.setenv("HOME", str(tmp_path))
    return folder


def test_a_page_that_ignores_early_clicks_gets_the_prompt_once(rig, site):
    rig.use_profile("qwen")
    del rig.browser["settle_seconds"]
    site.faults = {"qwen": True, "api": "array", "deaf_ms": 1900}
    assert rig.answer(rig.job("abc123"))
    assert site.received == [PROMPT + "abc123"]


@only_playwright
def test_a_snap_is_passed_over_for_a_browser_that_can_open_a_hidden_folder(rig, snap, tmp_path):
    rig.home = tmp_path / ".hermes/sintesis"
    del rig.browser["chromium"]
    program(snap / "google-chrome", f'exec {shlex.quote(headless_shell())} "$@"')
    assert [check.ok for check in rig.lane().doctor()] == [True] * 3


@pytest.mark.parametrize("chosen", [None, "chromium", "chromium-browser"])
def test_a_snap_alone_is_named_with_the_way_round_it(snap, tmp_path, chosen):
    with pytest.raises(Unreachable, match="is a snap") as caught:
        finding.find_program(chosen and snap / chosen, "/nowhere", tmp_path / ".hermes/sintesis/browser/profile")
    assert "-m playwright install chromium" in caught.value.remedy


def test_a_snap_is_used_for_a_profile_that_it_can_open(snap, tmp_path):
    assert finding.find_program(None, "/nowhere", tmp_path / "sintesis/browser/profile") == str(snap / "chromium")


@only_playwright
def test_a_lock_that_names_another_host_is_kept_while_its_browser_lives_and_cleared_after(rig):
    rig.use_whole_browser()
    profile = rig.home / "browser/profile"
    lock = profile / "SingletonLock"
    flags = ["--headless", "--no-sandbox", "--remote-debugging-port=0", LOOPBACK_ONLY, f"--user-data-dir={profile}"]
    with subprocess.Popen([chromium(), *flags, "about:blank"], stderr=subprocess.DEVNULL) as other:
        try:
            until(lambda: any(profile.rglob("CURRENT")))  # its databases are open
            finding.clear_stale_lock(profile)
            assert str(lock.readlink()).startswith(socket.gethostname())
            lock.unlink()
            lock.symlink_to("another-host-4711")
            (check,) = rig.lane().doctor()
            assert not check.ok and "'another-host'" in check.detail and lock.is_symlink()
        finally:
            kill(processes_naming(rig.home))
            other.kill()
    until(lambda: not processes_naming(rig.home))
    assert [check.ok for check in rig.lane().doctor()] == [True] * 3
