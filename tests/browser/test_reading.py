"""Plain sites and Qwen's profile: the prompt arrives exactly, and the answer comes back raw."""

import json
import threading

import pytest

from browser.chat_site import FACT, whole
from browser.parts import until
from sintesis.lanes.answer import read_answer
from sintesis.lanes.lane import LaneError

pytestmark = pytest.mark.slow


def test_a_long_chinese_prompt_arrives_exactly_and_the_ticket_is_the_chats_url(rig, site):
    finish = threading.Event()
    site.script = lambda token, turn: [finish, whole(token)]
    job = rig.job(prompt=('我每周一早上去游泳。🐝\\ "引号" </script> ${x}\u2028\n' * 2000)[:55_000] + "\n")
    ticket = rig.lane().submit(job)
    assert site.received == [job.prompt]
    assert ticket == f"{site.url}c/{next(iter(site.chats))}"
    assert rig.lane().poll(job, ticket) is None
    finish.set()
    assert read_answer(until(lambda: rig.lane().poll(job, ticket))) == read_answer(whole(job.token))
    assert site.loads == 1


def test_five_keys_serve_an_editable_box_a_fixed_url_and_a_busy_mark_that_only_blinks(rig, site):
    site.faults = {"editable": True, "fixed_url": True, "busy": "instant"}
    site.script = lambda token, turn: ["Here it is:\n", 4, whole(token)[:40], 1, whole(token)[40:]]
    job = rig.job()
    assert read_answer(rig.answer(job)) == read_answer(whole(job.token))
    assert site.received == [job.prompt]


def test_json_that_markdown_has_eaten_into_is_asked_for_again_in_a_code_block(rig, site):
    bare = lambda token: json.dumps(read_answer(whole(token)))  # noqa: E731
    site.script = lambda token, turn: [bare(token) if turn == 1 else whole(token)]
    rig.browser["quiet_seconds"] = 1
    assert read_answer(rig.answer(rig.job()))["candidates"][0]["reason"] == f"{FACT} 0"
    assert len(site.received) == 2


@pytest.mark.parametrize("shape", ["array", "map"])
def test_qwen_is_read_through_its_api_without_its_thinking(rig, site, shape):
    rig.use_profile("qwen")
    site.faults = {"qwen": True, "editor": True, "api": shape, "pair": shape == "map"}
    site.script = lambda token, turn: [0.3, whole(token, 300)]
    job = rig.job()
    assert rig.answer(job) == whole(job.token, 300)
    assert rig.lane().submit(job) == f"{site.url}c/{next(iter(site.chats))}"
    assert site.received == [job.prompt]


def test_qwen_without_its_api_is_read_from_the_page_and_the_whole_one_of_two_answers_is_taken(rig, site):
    rig.use_profile("qwen")
    site.faults = {"qwen": True, "editor": True, "pair": True, "busy": "instant"}
    site.script = lambda token, turn: [whole(token, 5)]
    answer = rig.answer(rig.job("abc123"))
    assert read_answer(answer) == read_answer(whole("abc123", 5))
    assert "draft" not in answer


@pytest.mark.parametrize(("fault", "words"), [({"guest": True}, "guest mode"), ({"captcha": "at load"}, "captcha")])
def test_qwen_gets_nothing_as_a_guest_or_behind_its_slider(rig, site, fault, words):
    rig.use_profile("qwen")
    site.faults = {"qwen": True, **fault}
    with pytest.raises(LaneError, match=words) as caught:
        rig.lane().submit(rig.job())
    assert caught.value.retry_after == 0
    assert not site.filled.is_set()


def test_a_limit_announced_while_the_model_writes_does_not_cost_its_answer(rig, site):
    site.faults = {"last_message": True}
    site.script = lambda token, turn: [whole(token)[:40], 3, whole(token)[40:]]
    assert read_answer(rig.answer(rig.job("abc123")))["token"] == "abc123"
