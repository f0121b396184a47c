"""Reading a site's notices and its chat JSON."""

import pytest

from sintesis.lanes.browser.site import load_site
from sintesis.lanes.browser.site_api import answers_in
from sintesis.lanes.browser.walls import is_limit_notice, stated_wait
from sintesis.settings.browser import SiteSettings


@pytest.mark.parametrize(
    ("notice", "seconds"),
    [
        ("You have reached the daily usage limit. Please wait 7 hours before trying again.", 7 * 3600),
        ("Limit of 40 messages per 3 hours reached. Try again in 1 hour 20 minutes.", 4800),
        ("您已达到今日的使用上限，请等待 5 小时后再试。", 5 * 3600),
        ("Too many requests", 3600),
        ("Quota exceeded, wait 999999 days", 7 * 86_400),
    ],
)
def test_a_usage_limit_gives_its_stated_wait(notice, seconds):
    assert is_limit_notice(notice)
    assert stated_wait(notice) == seconds


@pytest.mark.parametrize(
    "notice", ["3 messages left before your limit", "Context length limit exceeded", '{"reason": "hit the card limit']
)
def test_other_talk_of_limits_is_no_usage_limit(notice):
    assert not is_limit_notice(notice)


@pytest.mark.parametrize("body", [None, [], {"data": 3}, {"chat": {"messages": [1, {"role": "assistant"}]}}])
def test_a_chat_in_an_unknown_shape_has_no_answer(body):
    assert answers_in(body, 1) == []


def test_the_first_answer_is_not_taken_for_the_answer_to_the_repair():
    chat = {"chat": {"messages": [{"role": "user", "content": "?"}, {"role": "assistant", "content": "one"}]}}
    assert (answers_in(chat, 1), answers_in(chat, 2)) == (["one"], [])


def test_a_users_key_overrides_that_key_of_a_built_in_site_and_no_other():
    site = load_site("qwen", {"qwen": SiteSettings(send="a.go, b.go")})
    assert site.send == ["a.go, b.go"]
    assert site.input == load_site("qwen", {}).input


@pytest.mark.parametrize(
    ("path", "is_chat"), [("c/1f2e", True), ("c/guest", False), ("c/new-chat", False), ("", False)]
)
def test_qwens_guest_and_passing_urls_are_never_a_ticket(path, is_chat):
    start = "http://127.0.0.1/"
    assert load_site("qwen", {}).is_conversation(start + path, start) == is_chat
