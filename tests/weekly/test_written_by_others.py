"""What the agent wrote into memory by itself: it is listed, and a claim that nothing supports is offered."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from sintesis.agents.hermes import search
from sintesis.text.personal import is_claim
from support.home import monday, new
from support.real_hermes import VERSIONS, RealHermes

OLD = "Name: Ines. Lives in Hull."
JAZZ = "Prefers jazz over classical music."
CHORES = "Resize these photos for the website."


@pytest.fixture
def seen(home):
    """A home whose memory has been seen once, without the pretrained model."""
    home.configure("[local]\npretrained = false")
    home.remember("user", OLD)
    assert home.run()["status"] == "quiet"
    return home


def offered(report):
    return [(c["old_text"], c["text"]) for c in report.get("candidates", []) if c["kind"] == "unsupported"]


def listed(report):
    return [each["text"] for each in report.get("written", [])]


@pytest.mark.parametrize(
    ("fact", "in_profile", "expected"),
    [
        ("User prefers pnpm over npm", False, True),
        ("Never send an email without asking first", False, True),
        ("User is allergic to shellfish", False, True),
        ("Has two cats", True, True),
        ("Prefere respostas curtas", True, True),
        ("Always pass --no-cache to docker build", False, False),
        ("User's laptop runs Ubuntu 24.04", True, False),
        ("Timezone: Europe/London", True, False),
        ("The backup script always exits 0", False, False),
        ("The parser expects UTF-8", False, False),
        ("Has two network cards", False, False),
    ],
)
def test_a_claim_about_the_person_is_told_from_what_tools_show(fact, in_profile, expected):
    assert is_claim(fact, in_profile) is expected


@pytest.mark.parametrize("version", VERSIONS)
def test_what_hermes_writes_is_listed_and_only_its_unsupported_fact_is_cut(seen, version):
    code = """
        from tools.memory_tool import MemoryStore, memory_tool
        store = MemoryStore()
        store.load_from_disk()
        result = [json.loads(memory_tool(store=store, **call))["success"] for call in given]
    """
    tools = "The site is in ~/www and builds with Hugo 0.131."
    calls = [
        {"action": "replace", "target": "user", "old_text": "Ines", "content": f"{OLD} {JAZZ}"},
        {"action": "add", "target": "user", "content": "Keeps bees."},
        {"action": "add", "target": "memory", "content": tools},
    ]
    hermes = RealHermes(seen.hermes, version)
    assert all(hermes.python(code, calls))
    seen.say("I keep bees.", week=1)
    report = seen.report(week=1)
    assert offered(report) == [(f"{OLD} {JAZZ}", OLD)] and len(listed(report)) == 3
    text = Path(report["report"]).read_text()
    assert f"- Added to MEMORY.md: “{tools}”" in text and "none of your words support it" in text
    assert "1 message, uncut, and the 0 others on record" in text
    seen.cli("ratify", "B1")
    assert seen.entries("user") == [OLD, "Keeps bees."]


def test_a_week_without_messages_tells_of_it_once(seen):
    seen.remember("user", OLD, JAZZ)
    report = seen.run(week=1)
    assert (listed(report), offered(report), report["lane"]) == ([JAZZ], [(JAZZ, "")], None)
    assert seen.run(week=2)["status"] == "quiet"


def test_first_sight_and_our_own_entries_are_not_listed(home):
    home.remember("user", JAZZ)
    home.say("I keep bees.")
    assert listed(home.report(new("Keeps bees.", "keep bees"))) == []
    home.cli("ratify", "A1")
    home.cli("add", "Likes opera.", "--target", "user")
    assert home.run(week=1)["status"] == "quiet"


def test_a_cancelled_run_or_another_command_doesnt_use_it_up_and_again_repeats_it(seen):
    seen.remember("user", OLD, JAZZ)
    seen.cli("add", "The shed key is blue.")
    seen.say(CHORES, week=1)
    seen.run("--lane", "manual", week=1, expect=42)
    seen.cli("cancel")
    assert listed(seen.report(week=1)) == [JAZZ]
    again = seen.report(week=1, args=["--again"])
    assert (listed(again), offered(again)) == ([JAZZ], [(JAZZ, "")])


@pytest.mark.parametrize(
    ("fact", "agent", "said", "week"),
    [
        (JAZZ, None, f"{CHORES * 20} By the way, give me jazz over classical music any day. {CHORES * 20}", 1),
        (JAZZ, "Do you like jazz better than classical music?", "yes", 1),
        (JAZZ, None, "jazz beats classical music", -20),
        ("Is vegetarian.", None, "I don't eat meat or fish.", 1),
        ("Prefers concise answers.", None, "stop waffling, always keep it short", 1),
        ("Has a dog.", None, "tenho um cachorro em casa", 1),
        ("Has a dog.", None, "我养了一只狗", 1),
    ],
)
@pytest.mark.parametrize("pretrained", ["false", "true"])
def test_it_stays_quiet_where_the_person_may_have_said_it(seen, fact, agent, said, week, pretrained):
    seen.configure(f"[local]\npretrained = {pretrained}\n[digest]\nagent_turns = false\nmessage_chars = 20")
    seen.say(said, agent=agent, week=week)
    seen.say(CHORES, week=1, days_ago=1)
    seen.remember("user", OLD, fact, "Plays chess on Sundays.")
    report = seen.report(week=1)
    assert fact in listed(report) and (fact, "") not in offered(report)


def test_on_the_local_lane_other_lasting_facts_dont_silence_it(seen):
    seen.configure("")
    seen.say("I'm allergic to walnuts. Find me a cake recipe.", week=1)
    seen.say("ok", agent="Noted that you prefer jazz over classical music. Shall I print the recipe?", week=1)
    seen.remember("user", OLD, JAZZ)
    assert offered(seen.run("--lane", "local", week=1)) == [(JAZZ, "")]


def test_merging_or_moving_old_entries_makes_no_new_claim(home):
    home.remember("user", JAZZ, "Has two cats.")
    home.run()
    home.remember("user", "Has two cats; likes jazz more than classical music.")
    home.remember("memory", f"User {JAZZ.lower()}")
    report = home.run(week=1)
    assert len(listed(report)) == 2 and offered(report) == []


def test_at_most_three_are_offered_and_the_list_marks_the_rest(seen):
    likes = [f"Likes {thing}." for thing in ("opera", "rugby", "sushi", "hiking", "puzzles")]
    seen.remember("user", OLD, *likes[:4])
    report = seen.run(week=1)
    assert len(offered(report)) == 3 and "“Likes hiking.” (no support" in Path(report["report"]).read_text()
    seen.remember("user", OLD, *likes)
    later = seen.run(week=2)
    assert len(offered(later)) == 3 and (likes[4], "") in offered(later) and later["waiting"] == 1


def test_a_pinned_or_rejected_claim_is_not_offered(seen):
    seen.remember("user", OLD, JAZZ, "Likes rugby.")
    seen.cli("pin", "rugby")
    assert offered(seen.run(week=1)) == [(JAZZ, "")]
    seen.cli("ratify", "--reject", "B1")
    seen.remember("user", OLD, "Likes rugby.")
    seen.run(week=2)
    seen.remember("user", OLD, "Likes rugby.", "Likes jazz more than classical music.")
    assert offered(seen.run(week=3)) == []


def test_an_undecided_one_lapses_when_the_person_says_it(seen):
    seen.remember("user", OLD, JAZZ)
    seen.run(week=1)
    seen.say(CHORES, week=2)
    assert offered(seen.report(week=2)) == [(JAZZ, "")]
    seen.say("Put on some jazz, I can't stand classical.", week=3)
    report = seen.report(week=3)
    assert offered(report) == [] and "since said" in report["lapsed"][0]["reason"]


@pytest.mark.parametrize(
    ("said", "verdict", "is_offered"),
    [
        ("Find a jazz playlist for tonight's party.", None, False),
        ("Find a jazz playlist for tonight's party.", {"verdict": "unsupported"}, True),
        ("I prefer jazz over classical music.", {"verdict": "unsupported"}, False),
        (CHORES, {"verdict": "other"}, False),
        (CHORES, {"verdict": "said", "message": "m1", "quote": "these photos"}, False),
        (CHORES, {"verdict": "said", "message": "m1", "quote": "I love jazz"}, True),
    ],
)
def test_a_model_settles_a_doubt_but_code_checks_its_word(seen, said, verdict, is_offered):
    seen.say(said, week=1)
    seen.remember("user", OLD, JAZZ)
    report = seen.report(week=1, written=[{"fact": "n1", **verdict}] if verdict else "junk")
    assert bool(offered(report)) is is_offered


def test_a_model_cannot_rule_out_words_that_it_was_not_shown(seen):
    seen.say("Find a jazz and classical playlist.", week=-3)
    seen.say(CHORES, week=1)
    seen.remember("user", OLD, JAZZ)
    assert offered(seen.report(week=1, written=[{"fact": "n1", "verdict": "unsupported"}])) == []


def test_a_secret_in_a_new_entry_is_hidden_in_the_list(seen):
    seen.remember("user", OLD, "Prefers the password Blue7Horse.")
    assert "Blue7Horse" not in Path(seen.run(week=1)["report"]).read_text()


@pytest.mark.parametrize("has_index", [True, False])
def test_old_messages_are_searched_through_hermess_index_and_the_reason_says_how_far(home, monkeypatch, has_index):
    monkeypatch.setattr(search, "_RECENT", 2)
    (home.hermes / "state.db").unlink()
    said = ["jazz beats classical music", *(f"{CHORES} {number}" for number in range(3))]
    start = monday(-30).timestamp()
    RealHermes(home.hermes).write_session("old", [(start + 60 * n, text) for n, text in enumerate(said)])
    if not has_index:
        with closing(sqlite3.connect(home.hermes / "state.db")) as db:
            db.execute("DROP TABLE messages_fts")
    home.configure("[local]\npretrained = false")
    home.run()
    home.remember("user", JAZZ, "Likes rugby.")
    report = home.run(week=1)
    assert ((JAZZ, "") in offered(report)) is not has_index
    assert ("by key word" if has_index else "only 2 others") in report["candidates"][-1]["reason"]


def test_a_memory_folder_is_watched_too(seen, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (note := folder / "user_profile.md").write_text("- Has two cats.\n- Likes rugby.\n")
    there = ["--memory-dir", folder]
    assert seen.run(*there, week=1)["status"] == "quiet"
    seen.cli("add", "Likes opera.", "--target", note.name, *there)
    note.write_text(note.read_text().replace("cats.", f"cats. {JAZZ}"))
    (folder / "moved.md").write_text("Likes rugby.\n\nThe site is in ~/www.\n")
    seen.say(CHORES, week=2)
    for again in ([], ["--again"]):
        report = seen.report(week=2, args=[*there, *again])
        assert sorted(listed(report)) == [f"- Has two cats. {JAZZ}", "The site is in ~/www."]
        assert offered(report) == [(f"- Has two cats. {JAZZ}", "- Has two cats.")]
    seen.cli("ratify", "B1")
    assert "jazz" not in note.read_text() and seen.run(*there, week=3)["status"] == "quiet"


def test_a_short_entry_that_gains_a_fact_is_reworded_and_not_gone(seen):
    longer = f"{OLD} The site is in ~/www, and builds with Hugo 0.131 on every push."
    seen.remember("user", longer)
    assert seen.run(week=1)["written"] == [{"target": "user", "text": longer, "reworded": True}]
