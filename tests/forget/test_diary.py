"""The diary: a paragraph a week, in our home."""

import pytest

from forget.folders import prompt_of, read
from support.home import new, snapshot

WEEK = "2026-10-26 to 2026-11-02: Repaired the kiln and fired six bowls."


def keep(home, *paragraphs):
    home.ours.mkdir(exist_ok=True)
    (home.ours / "diary.md").write_text("\n§\n".join(paragraphs), encoding="utf-8")


@pytest.fixture
def second_week(home):
    keep(home, WEEK)
    home.say("which glaze is food safe", week=1)
    return home.run("--lane", "manual", week=1, expect=42)


def test_only_the_ratified_paragraph_of_the_week_that_was_read_is_kept_and_never_in_the_agent_s_memory(home):
    home.remember("memory", "Is vegan.")
    home.say("bought a wheel", week=-3)
    home.say("repaired the kiln and fired six bowls")
    before = snapshot(home.hermes / "memories")
    home.report(diary="Repaired the kiln and fired six bowls.")
    assert not (home.ours / "diary.md").exists()
    home.cli("ratify", "D1")
    assert read(home.ours / "diary.md") == WEEK
    assert snapshot(home.hermes / "memories") == before


def test_it_stands_outside_the_twelve_places(home):
    things = "kayak cello loom kiln tent drone lathe piano canoe easel banjo anvil sitar".split()  # noqa: SIM905
    for thing in things:
        home.say(f"I own a {thing}")
    report = home.report(*(new(f"Owns a {thing}.", f"own a {thing}") for thing in things), diary="Took stock.")
    assert (len(report["candidates"]), len(report["diary"])) == (12, 1)


def test_the_next_prompt_has_it_as_background(second_week):
    background = prompt_of(second_week).partition("never evidence")[2].partition("# The user's messages")[0]
    assert WEEK in background


def test_it_is_never_evidence(home, second_week):
    cited = [{kind: ref, "quote": "fired six bowls"} for kind, ref in (("message", "m1"), ("entry", "e1"))]
    items = [{"category": "A", "target": "user", "text": "Fires bowls.", "evidence": [each]} for each in cited]
    report = home.answer(second_week["token"], items)
    assert (report["candidates"], len(report["discarded"])) == ([], 2)


def test_recall_searches_it(home):
    keep(home, WEEK)
    assert "fired six bowls" in home.cli("recall", "kilns").out


def test_past_its_size_older_weeks_merge_and_recent_ones_keep_their_detail(home):
    older = [f"2026-10-{day:02} to 2026-10-{day + 7}: Threw pots on the wheel for most of the week." for day in (5, 12)]
    keep(home, *older, WEEK)
    home.configure("[diary]\nchars = 200")
    home.say("glazed the bowls", week=1)
    home.report(week=1, diary="Glazed the bowls.", diary_merge="Threw pots.")
    home.cli("ratify", "D1", "D2")
    merged, latest = "2026-10-05 to 2026-10-19: Threw pots.", "2026-11-02 to 2026-11-09: Glazed the bowls."
    assert read(home.ours / "diary.md").split("\n§\n") == [merged, WEEK, latest]


def test_a_name_that_the_week_never_mentioned_is_pointed_out(home):
    home.say("repaired the kiln")
    assert "Wulan" in home.report(diary="Repaired the kiln with Wulan.")["diary"][0]["warnings"][0]
