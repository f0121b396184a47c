"""`doctor`, `doctor --live` and `login`."""

import shlex

import pytest

from browser.parts import chromium, free_port

pytestmark = pytest.mark.slow

only_playwright = pytest.mark.parametrize("rig", ["playwright"], indirect=True)


def test_the_live_check_sends_one_message_and_reports_each_step(rig, site):
    checks = rig.lane().live_check()
    assert [c.name for c in checks] == ["browser", "site", "signed in", "input", "send", "answer", "busy", "address"]
    assert all(check.ok and not check.remedy for check in checks)
    assert len(site.received) == 1


def test_a_failed_live_check_gives_a_screenshot_and_the_setting_to_change(rig, site):
    site.faults, rig.browser["quiet_seconds"] = {"renamed": "answer"}, 1
    *passed, failed = rig.lane().live_check()
    picture = rig.home / "browser" / "doctor.png"
    assert (passed[-1].name, failed.name, failed.ok) == ("send", "answer", False)
    assert "`answer` under [sites.mine]" in failed.remedy and str(picture) in failed.remedy
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_a_site_that_is_down_is_named_without_the_secrets_in_its_url(rig):
    address = f"127.0.0.1:{free_port()}"
    rig.site_keys["url"] = f"http://me:hunter2@{address}/?key=hunter2"
    browser, site = rig.lane().doctor()
    assert browser.ok and not site.ok
    assert address in site.detail and "hunter2" not in site.detail + site.remedy


@only_playwright
@pytest.mark.parametrize(
    ("browser", "keys", "words"),
    [
        ({"chromium": "/nowhere/chromium"}, {}, "browser.chromium"),
        ({"site": "other"}, {}, 'no site named "other"'),
        ({}, {"busy": ""}, "lacks busy"),
        ({}, {"url": "chat.example"}, "not a web address"),
        ({}, {"answer": "div[["}, "`answer` under [sites.mine] in config.toml is not a valid CSS selector"),
    ],
)
def test_a_wrong_setting_is_named(rig, browser, keys, words):
    rig.browser |= browser
    rig.site_keys |= keys
    failed = rig.lane().doctor()[-1]
    assert not failed.ok and words in failed.detail and failed.remedy


def test_a_sign_in_by_session_cookie_outlives_the_window(rig, site, tmp_path, monkeypatch):
    windowless = tmp_path / "chromium"
    windowless.write_text(f'#!/bin/sh\nexec {shlex.quote(chromium())} --headless "$@"\n')
    windowless.chmod(0o700)
    monkeypatch.setenv("DISPLAY", str(tmp_path / "no-display"))
    rig.browser["chromium"] = str(windowless)
    site.faults, told = {"needs": "member"}, []

    def sign_in(instructions):
        told.append(instructions)
        site.faults["grant"] = "member"

    assert rig.lane().login(sign_in).startswith("Signed in")
    assert site.url in told[0] and ("ENABLE_VNC" in told[0]) == bool(rig.camofox)
    del site.faults["grant"]
    assert [check.ok for check in rig.lane().doctor()] == [True, True, True]
    assert site.received == []


@only_playwright
def test_login_with_no_screen_explains_the_way(rig, site, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    message = rig.lane().login(pytest.fail)
    assert "ssh -X" in message and str(rig.home / "browser") in message
    assert site.loads == 0
