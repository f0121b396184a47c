"""The worker's life: one send for each job, one owner for the browser, and nothing left when it is stopped."""

import json
import os
import threading
from pathlib import Path

import psutil
import pytest

from browser.chat_site import whole
from browser.parts import processes_naming, until
from sintesis.lanes.answer import read_answer
from sintesis.lanes.lane import LaneError

pytestmark = pytest.mark.slow


def test_a_second_job_waits_its_turn_and_the_doctor_says_that_the_browser_is_in_use(rig, site):
    finish = threading.Event()
    site.script = lambda token, turn: [finish, whole(token)]
    lane, jobs = rig.lane(lock_seconds=0), [rig.job("first1"), rig.job("second")]
    tickets = [lane.submit(job) for job in jobs]
    [check] = lane.doctor()
    assert check.ok and "in use" in check.detail and check.remedy
    assert site.received == [jobs[0].prompt]

    finish.set()
    answers = [
        until(lambda job=job, ticket=ticket: lane.poll(job, ticket)) for job, ticket in zip(jobs, tickets, strict=True)
    ]
    assert [read_answer(answer)["token"] for answer in answers] == ["first1", "second"]
    assert site.received == [job.prompt for job in jobs]


def test_the_worker_is_detached_and_cancel_ends_it_with_its_browser(rig, site):
    rig.use_whole_browser()
    site.script = lambda token, turn: [threading.Event()]
    job = rig.job()
    ticket = rig.lane().submit(job)
    worker = psutil.Process(rig.progress()["pid"])
    assert os.getsid(worker.pid) == worker.pid
    assert {str(Path(f"/proc/{worker.pid}/fd/{n}").readlink()) for n in range(3)} == {os.devnull}

    rig.lane().cancel(job)
    assert rig.leftovers() == []
    with pytest.raises(LaneError, match="cancelled"):
        rig.lane().poll(job, ticket)


def test_cancel_closes_a_browser_that_outlived_its_killed_worker(rig, site):
    rig.use_whole_browser()
    site.script = lambda token, turn: [threading.Event()]
    job = rig.job()
    rig.lane().submit(job)
    for process in processes_naming(rig.home / "browser"):
        process.suspend()  # or Chromium would notice the loss, and end by itself
    rig.kill_worker()
    assert rig.leftovers()
    rig.lane().cancel(job)
    assert rig.leftovers() == []


def test_a_failed_repair_leaves_the_first_answer_to_be_judged(rig, site):
    def refuse_further_messages(token, turn):
        site.faults["limit"] = "You have reached your daily limit."
        return ["I would rather chat."]

    site.script, rig.browser["quiet_seconds"] = refuse_further_messages, 1
    assert rig.answer(rig.job()) == "I would rather chat."


def test_a_job_that_was_never_sent_may_be_submitted_again(rig, site):
    site.faults, job = {"status": 503}, rig.job()
    with pytest.raises(LaneError, match="HTTP 503") as caught:
        rig.lane().submit(job)
    assert caught.value.retry_after == 0
    site.faults = {}
    assert read_answer(rig.answer(job))["token"] == job.token
    assert len(site.received) == 1


def test_a_click_that_shows_no_effect_is_never_repeated(rig, site):
    site.faults, rig.browser["step_seconds"], job = {"no_sign": True}, 3, rig.job()
    for _ in range(2):
        with pytest.raises(LaneError, match="no sign of the send") as caught:
            rig.lane().submit(job)
        assert caught.value.retry_after is None
    assert site.received == [job.prompt]


def test_a_job_with_no_record_and_no_ticket_is_safe_to_send_again(rig):
    with pytest.raises(LaneError, match="before it sent") as caught:
        rig.lane().poll(rig.job(), None)
    assert caught.value.retry_after == 0


def test_a_damaged_record_is_never_taken_for_an_unsent_job(rig, site):
    job = rig.job()
    (job.folder / "browser.json").write_text(json.dumps({"stage": "sent"})[:-3])
    with pytest.raises(LaneError, match="damaged") as caught:
        rig.lane().submit(job)
    assert caught.value.retry_after is None
    assert site.loads == 0


@pytest.mark.real
def test_a_frozen_page_is_given_up_and_the_chat_reopened(rig, site):
    finish = threading.Event()
    site.script = lambda token, turn: [finish, whole(token)]
    job = rig.job()
    ticket = rig.lane().submit(job)
    site.faults["freeze"] = True
    until(site.frozen.is_set)
    del site.faults["freeze"]
    finish.set()
    assert read_answer(until(lambda: rig.lane().poll(job, ticket), 180))["token"] == job.token
    assert (site.loads, len(site.received)) == (2, 1)
