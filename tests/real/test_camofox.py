"""What only the real Camofox server does: its key, its reaped tabs, its restarts and its other users."""

import threading

import psutil
import pytest

from browser.camofox_server import CamofoxServer
from browser.chat_site import ChatSite, whole
from browser.parts import until
from browser.rig import Rig
from sintesis.lanes.answer import read_answer

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def camofox():
    with CamofoxServer() as server:
        yield server


@pytest.fixture
def finish():
    return threading.Event()


@pytest.fixture
def site(finish):
    with ChatSite(lambda token, turn: [finish, whole(token)]) as site:
        yield site


@pytest.fixture
def rig(tmp_path, site, camofox):
    rig = Rig(tmp_path, site.url, camofox)
    yield rig
    rig.clean_up()


def assert_answered_once(rig, site, job, ticket):
    assert read_answer(until(lambda: rig.lane().poll(job, ticket)))["token"] == job.token
    assert site.received == [job.prompt]
    assert rig.leftovers() == []


def test_a_wrong_access_key_is_named(rig):
    rig.browser["camofox_key"] = "wrong"
    [check] = rig.lane().doctor()
    assert not check.ok and "access key" in check.detail


def test_the_key_reaches_no_file_or_command_line_and_other_users_tabs_stay(rig, site, camofox, finish):
    camofox.call("POST", "/tabs", user="hermes", sessionKey="theirs")
    job = rig.job()
    ticket = rig.lane().submit(job)
    assert camofox.key not in " ".join(psutil.Process(rig.progress()["pid"]).cmdline())
    finish.set()
    assert_answered_once(rig, site, job, ticket)
    assert not [path for path in rig.home.rglob("*") if path.is_file() and camofox.key.encode() in path.read_bytes()]
    assert len(camofox.tabs("hermes")) == 1


def test_a_reaped_tab_is_reopened_by_its_url(rig, site, camofox, finish):
    job = rig.job()
    ticket = rig.lane().submit(job)
    camofox.call("DELETE", f"/tabs/{camofox.tabs()[0]['tabId']}")
    until(lambda: site.loads == 2)
    finish.set()
    assert_answered_once(rig, site, job, ticket)


def test_a_server_that_is_away_for_a_while_costs_no_answer(rig, site, camofox, finish):
    job = rig.job()
    ticket = rig.lane().submit(job)
    worker = psutil.Process(rig.progress()["pid"])
    camofox.kill()
    until(lambda: not worker.is_running())
    finish.set()
    camofox.start()
    assert_answered_once(rig, site, job, ticket)
