"""No copy is dropped for the person's wording or one store's refusal, and no change is asked for twice."""

import pytest

from support.audits import audited, overturned
from support.home import edited, new
from support.three import MOVED, decisions

HOSTED = "plotshare is hosted on {}; domain at Gandi."


def hosting(three, host, *more):
    three.home.remember("memory", HOSTED.format("Fly.io"))
    three.claude.remember("plotshare", "hosting", "The site runs on Fly (lhr). Data is one file.", "runs on Fly (lhr)")
    three.home.say(said := f"moved plotshare off fly onto {host} last night")
    changes = [("domain at", "Fly.io"), ("The site runs", "Fly (lhr)")]
    return decisions(three.home.report(*(edited(entry, said, **{old: host}) for entry, old in changes), *more))


@pytest.mark.parametrize(
    ("words", "in_the_copies"),
    [("a BlueHeron VPS", "a BlueHeron VPS"), ("a Blue Heron VPS, paid yearly", "a Blue Heron VPS")],
)
def test_copies_in_other_words_take_the_persons_edit_or_the_proposal_that_agrees_with_it(three, words, in_the_copies):
    assert len(hosting(three, "a Blue Heron VPS")) == 1
    three.home.cli("ratify", "B1", "--text", HOSTED.format(words))
    assert three.lines_with("Fly") == []
    assert three.holding(in_the_copies) == {"hermes/MEMORY.md", "plotshare/MEMORY.md", "plotshare/hosting.md"}


@pytest.mark.parametrize("is_undone", [False, True])
def test_a_copy_that_cannot_follow_stays_open_for_as_long_as_the_change_stands(three, is_undone):
    hosting(three, "a Blue Heron VPS")
    assert "stays open" in three.home.cli("ratify", "B1", "--text", "plotshare is shut down; domain at Gandi.").out
    assert three.holding("Heron") == set()
    if is_undone:
        three.home.cli("undo")
    three.home.say("What is the time in Lima?", week=1)
    asked = decisions(three.home.report(week=1))
    assert [(c["agent"], "shut down" in c["warnings"][0]) for c in asked] == [("claude-code", True)] * (not is_undone)


def test_words_that_one_store_refuses_are_a_decision_of_their_own(three):
    refused, other = hosting(three, "a Mythic Beasts VPS")
    assert "scanner" in refused["warnings"][-1] and not refused["copies"] and "scanner" not in str(other["warnings"])
    three.home.say("What is the time in Lima?", week=1)
    assert len(decisions(three.home.report(week=1))) == 2
    three.home.cli("ratify", "B2")
    three.home.cli("ratify", "B1", "--text", HOSTED.format("a MythicBeasts VPS"))
    assert three.lines_with("Fly") == []
    assert three.holding("Mythic Beasts") == {"plotshare/MEMORY.md", "plotshare/hosting.md"}


def test_an_aside_that_goes_with_the_old_value_leaves_the_notes_hooks_too(three):
    hosting(three, "a Blue Heron VPS")
    three.home.cli("ratify", "B1")
    assert three.lines_with("lhr") == [] and three.lines_with("()") == []
    assert len(list(three.lines_with("runs on a Blue Heron VPS"))) == 3


def test_such_a_split_takes_no_thirteenth_place(three):
    things = ["bees", "goats", "ferrets", "orchids", "pigeons", "bonsai", "newts", "alpacas", "quail", "cacti", "hens"]
    for thing in things:
        three.home.say(f"I keep {thing} as a hobby")
    shown = hosting(three, "a Mythic Beasts VPS", *(new(f"Keeps {thing}.", f"I keep {thing}") for thing in things))
    assert len(shown) == 12 and len(decisions(three.home.cli("ratify", "--waiting", "--json").json)) == 1


def test_the_persons_words_that_a_copys_store_refuses_still_reach_the_others(three):
    three.lives_in_leeds()
    three.home.say(MOVED)
    three.home.report(edited("**Location:**", MOVED, Leeds="Sheffield"))
    assert "stays open" in three.home.cli("ratify", "B1", "--text", "- **Location:** Havoc").out
    assert "claw/USER.md" in three.holding("Havoc") and "hermes/USER.md" not in three.holding("Havoc")


class TestTwoReports:
    SOLD = "I sold the Fabia and drive a Niro"

    @pytest.fixture(autouse=True)
    def life(self, home):
        home.remember("user", "Lives in Leeds; keeps bees; drives a Fabia.")
        home.say(MOVED)
        home.say(self.SOLD)

    def week(self, home, **more):
        return decisions(home.report(edited("Lives in", MOVED, Leeds="Sheffield"), **more))

    def audit(self, home, *more):
        return decisions(audited(home, overturned("Lives in", MOVED, "Leeds", "Sheffield"), *more))

    def test_an_audit_does_not_ask_what_the_week_has_open(self, home):
        assert (len(self.week(home)), self.audit(home)) == (1, [])

    def test_nor_the_week_what_the_audit_has(self, home):
        assert (len(self.audit(home)), self.week(home)) == (1, [])

    def test_accepting_one_closes_the_other_until_it_is_undone(self, home):
        self.audit(home)
        home.say(MOVED, week=1)
        assert len(self.week(home, week=1)) == 1
        assert "S1" not in home.cli("ratify", "B1").out
        home.cli("undo")
        home.cli("ratify", "S1")
        assert "Sheffield" in home.entries("user")[0]

    def test_what_is_left_of_a_change_that_is_partly_made_can_be_accepted(self, home):
        self.week(home)
        assert len(self.audit(home, overturned("Lives in", self.SOLD, "Fabia", "Niro"))) == 1
        home.cli("ratify", "B1")
        home.cli("ratify", "S1")
        assert home.entries("user") == ["Lives in Sheffield; keeps bees; drives a Niro."]


def test_nothing_is_archived_to_give_a_correction_to_the_agent_that_was_told(three):
    three.home.remember("user", "Keeps bees. " + "Likes long walks. " * 73)
    three.claw.remember("USER.md", "Lives in Leeds these days.")
    three.home.say(MOVED)
    three.home.say(said := "I am allergic to walnuts and pecans")
    proposed = edited("Lives in", MOVED, Leeds="Sheffield"), new("Allergic to walnuts and pecans.", said)
    asked = decisions(three.home.report(*proposed))
    assert sorted((c["kind"], c["additions"]) for c in asked) == [("contradicted", []), ("new", [])]
