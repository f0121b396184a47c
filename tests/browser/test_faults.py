"""Every fault, through the real command on both drivers, ends in a right report or a clear failure.

The `rig` fixture fails any test that leaves a worker, a browser or a tab behind.
"""

import json
import subprocess
import threading
from pathlib import Path

import pytest

from browser.parts import kill, processes_naming, until
from support.home import SINTESIS, Home, monday, new, passed_over, with_refs

pytestmark = pytest.mark.slow

FACT = "Keeps two hives, named *Ratu* and __Madu__"
RUN = ("run", "--lane", "browser", "--as-of", monday().isoformat())


class Week:
    def __init__(self, rig, site):
        self.rig, self.site, self.home = rig, site, Home(rig.folder)
        self.home.say("I keep two beehives on the roof now")
        self.home.say("That captcha says I reached the usage limit, so I must log in again today")
        (self.home.hermes / ".env").write_text("".join(f"{k}={v}\n" for k, v in rig.hermes_env.items()))
        site.script = lambda token, turn: [self.answer(token)]

    def answer(self, token, padding=0):
        """With `padding`, the A comes after that many lines, in the middle of a long code block."""
        a, c = (
            with_refs(each, self.site.received[0]) for each in (new(FACT, "two beehives"), passed_over("log in again"))
        )
        lines = "\n" * padding + f"{json.dumps(a)},\n" + "\n" * padding + json.dumps(c)
        return f'```json\n{{"token": "{token}", "candidates": [\n{lines}\n]}}\n```'

    def cli(self, *args, expect):
        self.home.configure(self.rig.toml)
        return self.home.cli(*args, expect=expect)

    def queue(self):
        return self.cli(*RUN, "--json", expect=42).json

    def start(self):
        self.home.configure(self.rig.toml)
        return subprocess.Popen([SINTESIS, *RUN], env=self.home.env, stdout=subprocess.DEVNULL)

    def reports(self, *command, sends=1):
        result = self.cli(*(command or ("poll",)), "--wait", "--json", expect=0).json
        assert [c["text"] for c in result["candidates"] if c["category"] == "A"] == [FACT]
        assert FACT in Path(result["report"]).read_text()
        assert len(self.site.received) == sends
        assert self.site.received.count(self.site.received[0]) == 1

    def fails(self, *command, sends):
        said = self.cli(*(command or RUN), "--wait", expect=1).err
        assert len(self.site.received) == sends
        assert not list(self.home.ours.glob("reports/*.md"))
        return " ".join(said.split())


@pytest.fixture
def week(rig, site):
    return Week(rig, site)


@pytest.fixture
def finish(week, site):
    """The model stops half way until this is set."""
    event = threading.Event()
    site.script = lambda token, turn: [week.answer(token)[:60], event, week.answer(token)[60:]]
    return event


def test_slow_streaming_is_waited_out_past_a_whole_looking_draft(week, rig, site, finish):
    draft = '```json\n{{"token": "{}", "candidates": []}}\n```\nOn second thought:\n'
    site.script = lambda token, turn: [
        1,
        draft.format(token),
        finish,
        week.answer(token)[:60],
        2,
        week.answer(token)[60:],
    ]
    site.faults, rig.browser["quiet_seconds"] = {"busy": "late"}, 1
    week.queue()
    until(lambda: next(iter(site.chats.values()))[0][1].text)
    week.cli("poll", expect=42)
    week.cli(*RUN, expect=42)
    finish.set()
    week.reports()


def test_a_click_swallowed_by_a_banner_is_repeated_and_sends_once(week, site):
    site.faults = {"banner": "once"}
    week.reports(*RUN)


def test_a_banner_that_swallows_every_click_is_named_and_its_setting_cures_it(week, rig, site):
    site.faults = {"banner": "always"}
    assert "`dismiss` under [sites.mine]" in week.fails(sends=0)
    rig.site_keys["dismiss"] = "label=No thanks"
    week.reports(*RUN)


def test_an_error_after_a_send_that_went_through_causes_no_second_send(week, rig, site):
    site.faults, rig.browser["quiet_seconds"] = {"error_after_send": True}, 2
    week.reports(*RUN)


def test_killed_before_the_send_nothing_is_sent_and_the_week_can_be_run_again(week, rig, site):
    site.faults = {"dead_button": True}
    with week.start() as run:
        until(site.filled.is_set)
        run.kill()
    rig.kill_worker()
    assert "before it sent" in week.fails("poll", sends=0)
    assert rig.leftovers() == []
    site.faults = {}
    week.reports(*RUN)


def test_run_killed_after_the_send_loses_nothing(week, site, finish):
    site.faults = {"fixed_url": True}
    with week.start() as run:
        until(lambda: site.received)
        run.kill()
    finish.set()
    week.reports()


def test_everything_killed_before_the_url_is_saved_is_never_resent_and_can_be_finished_by_hand(week, rig, site):
    site.faults, rig.browser["quiet_seconds"] = {"no_sign": True}, 1
    with week.start() as run:
        until(lambda: site.received)
        run.kill()
    kill(processes_naming(rig.home))
    until(lambda: not processes_naming(rig.home))
    assert "may have been sent" in week.fails("poll", sends=1)
    pasted = rig.folder / "answer.txt"
    pasted.write_text(week.answer(site.received[0].split()[-1]))
    week.reports("poll", "--answer", pasted)


def test_a_killed_worker_is_replaced_by_one_that_reopens_the_url(week, rig, finish):
    rig.use_whole_browser()
    week.queue()
    until(lambda: rig.progress()["url"])
    rig.kill_worker()
    finish.set()
    week.reports()


def test_a_browser_crash_in_mid_answer_costs_nothing(week, rig, finish):
    rig.use_whole_browser()
    week.queue()
    until(lambda: rig.progress()["url"])
    rig.crash_browser()
    finish.set()
    week.reports()


def test_a_dead_half_answer_is_asked_for_once_more_in_the_same_chat(week, rig, site):
    site.script = lambda token, turn: [week.answer(token)[: 90 if turn == 1 else None]]
    rig.browser["quiet_seconds"] = 1
    week.reports(*RUN, sends=2)
    assert len(site.chats) == 1
    assert '"candidates"' in next(rig.home.rglob("answer-1.txt")).read_text()


def test_a_second_half_answer_fails_and_is_not_asked_for_again(week, rig, site):
    site.script = lambda token, turn: [week.answer(token)[:90]]
    rig.browser["quiet_seconds"] = 1
    assert "cut off" in week.fails(sends=2)


def test_a_long_code_block_is_taken_from_its_copy_button(week, site):
    site.faults, site.script = {"editor": True, "copy": True}, lambda token, turn: [week.answer(token, padding=100)]
    week.reports(*RUN)


def test_a_long_code_block_that_renders_in_part_is_refused_though_the_part_would_parse(week, rig, site):
    site.faults, site.script = {"editor": True}, lambda token, turn: [week.answer(token, padding=100)]
    rig.browser["quiet_seconds"] = 1
    assert "renders only part" in week.fails(sends=1)


def test_an_input_that_truncates_sends_nothing(week, site):
    site.faults = {"truncate": 500}
    said = week.fails(sends=0)
    assert "truncated the prompt to 500" in said and "digest.total_chars" in said


@pytest.mark.parametrize(("key", "sends"), [("input", 0), ("send", 0), ("answer", 1)])
def test_a_changed_selector_is_named(week, rig, site, key, sends):
    site.faults = {"renamed": key}
    rig.browser |= {"step_seconds": 3, "quiet_seconds": 1}
    assert f"`{key}` under [sites.mine]" in week.fails(sends=sends)


def test_an_expired_login_stops_the_run_before_any_text_is_entered(week, site):
    site.faults = {"needs": "a-cookie-that-expired"}
    assert "sintesis login" in week.fails(sends=0)
    assert not site.filled.is_set()


@pytest.mark.parametrize("when", ["at load", "at send"])
def test_a_captcha_stops_the_run(week, site, when):
    site.faults = {"captcha": when}
    assert "shows a captcha" in week.fails(sends=0)


def test_a_stated_usage_limit_is_waited_out(week, site):
    site.faults = {"limit": "You have reached the daily usage limit. Please wait 7 hours."}
    assert "Wait 7 h" in week.fails(sends=0)
    site.faults, loads = {}, site.loads
    assert "limit lasts until" in week.fails(sends=0)
    assert site.loads == loads


def test_a_job_that_never_ends_is_given_up(week, rig, finish):
    rig.browser["answer_seconds"] = 2
    assert "browser.answer_seconds" in week.fails(sends=1)
