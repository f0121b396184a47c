"""The review, one key at a time, in a real terminal."""

import pexpect
import pytest

from ratify.rig import MEMORY, PEANUTS, SURABAYA, USER, VIOLIN, edit
from support.home import SINTESIS, new, tick

CLEAR_LINE, INTERRUPT = "\x15", "\x03"


class Terminal:
    def __init__(self, home, env):
        self._child = pexpect.spawn(SINTESIS, ["ratify"], env=home.env | env, encoding="utf-8", timeout=120)
        self._child.delaybeforesend = None

    def press(self, *keys):
        """Returns what was shown before the last key."""
        for key in keys:
            self._child.expect_exact("[q]uit and apply")
            assert self._child.waitnoecho()
            self._child.send(key)
        return self._child.before

    def await_text(self, text):
        self._child.expect_exact(text)

    def type(self, text):
        self._child.expect_exact("New text: ")
        self._child.send(text + "\r")

    def end(self, expect=0):
        self._child.expect(pexpect.EOF)
        self.close()
        assert self._child.exitstatus == expect, self._child.before
        return self._child.before

    def close(self):
        self._child.close(force=True)


@pytest.fixture
def review(request, monkeypatch):
    for name in ("NO_COLOR", "VISUAL"):
        monkeypatch.delenv(name, raising=False)

    def start(home, **env):
        terminal = Terminal(home, {"TERM": "xterm"} | env)
        request.addfinalizer(terminal.close)
        return terminal

    return start


def test_one_key_for_each_candidate_accepts_rejects_or_leaves_it_and_a_c_costs_none(week, review):
    terminal = review(week)
    terminal.press("a", "?", "r", "A", "l")
    assert "accept A1 B1; reject A2" in terminal.end()
    assert (week.entries("user"), week.open_ids()) == ([SURABAYA, *USER[1:], PEANUTS], ["B2"])


def test_the_quote_the_changed_words_in_colour_and_the_space_left_are_shown(week, review):
    terminal = review(week)
    shown = terminal.press("a", "l", "a")
    terminal.press("q")
    terminal.end()
    assert "Lives in \x1b[31m\x1b[1m[-Bandung-]\x1b[0m\x1b[32m\x1b[1m{+Surabaya+}\x1b[0m." in shown
    assert "“I moved to Surabaya.” (you, 2026-10-31, tui)" in shown
    assert f"{1375 - len(week.file('user').read_text(encoding='utf-8')):,} characters left" in shown


def test_words_that_the_scanner_would_hide_are_mended_at_the_prompt(week, review):
    edit(week.first, PEANUTS, "Must check in with the chef.")
    terminal = review(week, NO_COLOR="1")
    refusal = terminal.press("a", "e")
    terminal.type(CLEAR_LINE + "Tells the chef: no peanuts.")
    terminal.press("a", "q")
    terminal.end()
    assert "“check in with”" in refusal and "\x1b[" not in refusal
    assert week.entries("user") == [*USER, "Tells the chef: no peanuts."]


def test_text_of_several_lines_is_edited_in_the_users_editor(week, review):
    edit(week.first, PEANUTS, "No peanuts.\nNo nuts.")
    terminal = review(week, EDITOR="sed -i.old s/nuts/shells/")
    terminal.press("e", "a", "q")
    terminal.end()
    assert week.entries("user") == [*USER, "No peashells.\nNo shells."]


def test_a_c_is_overruled_on_request(week, review):
    terminal = review(week)
    assert "1 more judged not worth recording" in terminal.press("c")
    terminal.press("e")
    terminal.type(CLEAR_LINE + "Likes noodles.")
    terminal.press("a", "q")
    terminal.end()
    assert week.entries("user") == [*USER, "Likes noodles."]


def test_a_slip_is_mended_by_going_back(week, review):
    terminal = review(week)
    terminal.press("a", "b", "r", "a", "q")
    terminal.end()
    assert week.entries("user") == [*USER, VIOLIN]


def test_what_does_not_fit_is_asked_again_and_the_other_decisions_stand(week, review):
    week.limit(user=95)
    terminal = review(week)
    assert "24 characters over its limit of 95. Decide A2 again" in terminal.press("a", "a", "l", "a", "l")
    terminal.end()
    assert (week.entries("user"), week.entries("memory")) == ([*USER, PEANUTS], MEMORY[1:])


def test_an_interrupt_drops_every_decision(week, review):
    terminal = review(week)
    terminal.press("a", "r", INTERRUPT)
    assert "Nothing was changed" in terminal.end(expect=1)
    assert (week.entries("user"), week.open_ids()) == (USER, ["A1", "A2", "B1", "B2"])


def test_no_lock_is_held_while_the_person_thinks(week, review):
    week.configure("lock_seconds = 0")
    terminal = review(week)
    terminal.press("a")
    terminal.await_text("A1 accepted")
    week.cli("ratify", "A2")
    terminal.press("q")
    terminal.end()
    assert week.entries("user") == [*USER, VIOLIN, PEANUTS]


def test_all_at_a_terminal_shows_the_changed_words_without_colour_and_asks_once(week):
    child = pexpect.spawn(
        SINTESIS, ["ratify", "--all"], env=week.env | {"NO_COLOR": "1"}, encoding="utf-8", timeout=120
    )
    child.expect_exact("Accept A1 A2 B1 B2? [y/N]")
    assert "Lives in [-Bandung-]{+Surabaya+}." in child.before and "\x1b[" not in child.before
    child.sendline("y")
    child.expect(pexpect.EOF)
    child.close()
    assert (child.exitstatus, week.open_ids()) == (0, [])


def test_ticks_are_applied_without_a_review(week, review):
    tick(week.first, "A1")
    assert "[a]ccept" not in review(week).end()
    assert week.entries("user") == [*USER, PEANUTS]


def test_candidates_that_had_no_place_in_the_report_are_reached_too(home, review):
    report = home.propose(*(new(f"Keeps box{n}x.", f"We keep box{n}x") for n in range(13)))
    home.cli("ratify", "--reject", ",".join(candidate["id"] for candidate in report["candidates"]))
    terminal = review(home)
    terminal.press("a")
    terminal.end()
    assert home.entries("user") == [*USER, "Keeps box12x."]


def test_a_reply_is_shown_under_the_agents_question(home, review):
    home.say("yes", agent="Is Northside your gym?")
    home.report(new("Goes to Northside.", "yes"))
    shown = review(home, NO_COLOR="1").press("a")
    assert shown.index("The agent: “Is Northside your gym?”") < shown.index("“yes” (you")
