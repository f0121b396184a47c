"""No busy agent crowds out the rest, and none is taken for another."""

from datetime import date
from pathlib import Path

import pytest

from sintesis.deciding.sift import share_places
from sintesis.digest.select import select
from sintesis.lanes.local.lexical import LexicalJudge
from sintesis.lanes.local.propose import propose
from sintesis.records import USER, Digest, Message
from sintesis.records.candidates import Candidate, Category, Evidence, Kind
from sintesis.settings.schema import DigestSettings
from sintesis.text.projects import names_project, short_names
from support.audits import audit, audited, finding, overturned, prompts_of, verdicts
from support.home import new
from support.three import MOVED, PNPM, decisions


def busy(number, origin="claude-code"):
    text = "From now on I always want module {} to keep its own tests, and I never want it merged without a review."
    return [Message(n, f"s{n % 80}", "cli", n, text.format(n), origin=origin) for n in range(number)]


def test_thirty_messages_keep_their_place_beside_two_thousand_that_look_more_durable():
    few = [Message(n, f"s{n % 3}", "tui", n + 0.5, f"what is {n} miles in km?") for n in range(30)]
    (shown,) = select(sorted([*busy(2000), *few], key=lambda m: m.time), DigestSettings()).parts
    assert sum(message.origin == "hermes" for message in shown) == 30
    assert 54_800 < sum(message.size for message in shown) <= 55_000


def test_two_busy_agents_halve_the_digest_though_their_sessions_and_ids_are_alike():
    caps = DigestSettings(session_messages=3, total_chars=40_000)
    (shown,) = select(sorted([*busy(600), *busy(600, "openclaw")], key=lambda m: m.time), caps).parts
    assert 180 < sum(message.origin == "openclaw" for message in shown) < 200
    assert len(shown) > 3 * 80


def test_each_agent_gets_some_of_the_twelve_places():
    def told(origin, number):
        return Candidate(Category.NEW, Kind.NEW, USER, f"{number}", evidence=[Evidence("words", origin=origin)])

    shown, waiting = share_places([*(told("claude-code", n) for n in range(20)), told("hermes", 20)], [], [])
    assert (len(shown), len(waiting), shown[1].text) == (12, 9, "20")


def test_one_agents_task_talk_does_not_make_the_local_lane_wary_of_another():
    said = ["all reports should use metric units", "our invoices always go out on the 1st of the month"]
    talk = [f"revert the last change to handler {number}, it broke the build" for number in range(24)]

    def proposed(busy_agent):
        texts = [*((text, "hermes") for text in said), *((text, busy_agent) for text in talk if busy_agent)]
        messages = [Message(n, f"s{n}", "cli", n, text, f"m{n}", origin=to) for n, (text, to) in enumerate(texts)]
        found = propose(Digest(date(2026, 11, 2), messages), LexicalJudge())
        return [candidate["text"] for candidate in found if candidate["category"] == "A"]

    assert proposed("claude-code") == proposed(None) != proposed("hermes")


def with_thirty_projects(three):
    for number in range(30):
        for note in range(8):
            three.claude.remember(f"p{number}", f"n{note}", f"Module {note} of service {number} retries on a timeout.")
    three.claude.remember("p29", "diet", "Eats fish on Fridays.", kind="user")
    three.claude.instructions.write_text("- Never force-push.\n")
    three.claw.remember("MEMORY.md", "Bins go out on Wednesdays.")


def test_thirty_projects_do_not_drown_the_person_or_what_is_always_loaded(three):
    with_thirty_projects(three)
    three.configure("[digest]\nmemory_chars = 2500")
    three.claude.say("why does the module retry on a timeout?", "p3")
    entries = three.home.digest()["entries"]
    texts = [entry["text"] for entry in entries]
    assert {"Eats fish on Fridays.", "- Never force-push.", "- Bins go out on Wednesdays."} <= set(texts)
    assert {Path(entry["project"]).name for entry in entries if "Module" in entry["text"]} == {"p3"}
    assert sum(map(len, texts)) <= 2500


def test_the_prompt_tells_agents_and_projects_apart(three):
    three.claude.remember("work/api", "db", "Uses Postgres.")
    three.claude.say("add an index", "play/api")
    (prompt,) = prompts_of(three.home.run("--lane", "manual", expect=42))
    assert "## Claude Code in work/api: db.md" in prompt
    assert "Claude Code in play/api: add an index" in prompt


def test_with_hermes_alone_the_prompt_says_nothing_of_agents_or_projects(home):
    home.remember("user", "Lives in Leeds.")
    home.say(MOVED)
    for command in (home.run, lambda *args, **more: audit(home, *args, **more)):
        (prompt,) = prompts_of(command("--lane", "manual", expect=42))
        assert not any(words in prompt for words in ("Hermes", "several agents", '"about"'))


@pytest.mark.parametrize(
    ("text", "project", "is_named"),
    [
        ("kiln's database has moved", "/code/kiln", True),
        ("in the slot picker we use pnpm", "/code/slot-picker", True),
        ("the kilns are hot", "/code/kiln", False),
        ("my banking app is down", "/code/app", False),
        ("the app repo uses pnpm", "/code/app", True),
    ],
)
def test_a_project_is_named_by_its_folder(text, project, is_named):
    assert names_project(text, project) is is_named
    assert short_names([project, ""]) == {project: Path(project).name}


def test_a_source_that_cannot_be_read_is_no_quiet_week_and_loses_no_day(three):
    three.claw.say("I'm vegetarian now")
    kept = three.claw.database.read_bytes()
    three.claw.database.write_bytes(b"not a database" * 100)
    assert "openclaw" in three.home.cli("run", "--lane", "manual", "--as-of", "2026-11-02", expect=1).err.lower()
    three.claw.database.write_bytes(kept)
    assert len(three.home.digest()["messages"]) == 1


def test_a_newly_listed_agent_is_read_for_the_same_days_and_floods_nothing(three):
    three.home.configure("")
    three.home.say("hello there")
    three.home.report()
    three.configure()
    three.lives_in_leeds(hermes="Likes tea.")
    three.home.remember("user")
    for week, text in ((0, "before it was listed"), (1, "in a week that no run read"), (2, "this week")):
        three.claude.say(text, week=week)
    assert [m["text"] for m in three.home.digest(week=2)["messages"]] == ["in a week that no run read", "this week"]
    assert three.home.report(week=2)["written"] == []


def test_what_an_agent_writes_is_listed_once_and_what_we_write_is_not(three):
    three.claude.say(PNPM)
    three.home.report(new("Uses pnpm.", PNPM))
    three.home.cli("ratify", "A1")
    three.claude.remember("loom", "tone", "User prefers sarcastic answers.\n\n**Why:** it came up.", "tone", "feedback")
    three.claude.say("why is the build slow?", week=1)
    verdict = [{"fact": "n1", "verdict": "unsupported"}]
    report = three.home.report(week=1, written=verdict)
    assert [(each["agent"], each["text"]) for each in report["written"]] == [
        ("claude-code", "User prefers sarcastic answers.")
    ]
    (candidate,) = decisions(report)
    assert "Searched: that week's 1 message" in candidate["reason"]
    three.home.cli("ratify", "B1")
    assert three.claude.index("loom").strip() == ""
    three.claude.say("and now?", week=2)
    assert three.home.report(week=2)["written"] == []


def test_an_audit_corrects_all_and_says_how_far_back_each_history_went(three):
    three.lives_in_leeds()
    three.home.say("hello there", days_ago=200)
    three.claude.say(MOVED, "kiln", days_ago=20)
    report = audited(three.home, overturned("Name: Nadia", MOVED, "Leeds", "Sheffield"))
    assert {"Hermes: 1 message, back to 2026-04-16.", "OpenClaw: no message was found."} <= set(report["notes"])
    assert any("Claude Code deletes its transcripts after 30 days" in note for note in report["notes"])
    three.home.cli("ratify", "S1")
    assert len(three.holding("Sheffield")) == 6


def test_an_audit_shows_all_agents_in_time_order_and_spares_a_copy_that_is_newer_than_the_words(three):
    three.home.remember("user", "Lives in Leeds.")
    three.claw.remember("USER.md", "Lives in Leeds.", observed=date(2026, 10, 30))
    three.claw.say("third", days_ago=3)
    three.home.say(MOVED, days_ago=10)
    three.claude.say("first", days_ago=20)
    (prompt,) = prompts_of(audit(three.home, "--lane", "manual", expect=42))
    assert prompt.index("] first") < prompt.index(f"] {MOVED}") < prompt.index("] third")
    report = audited(three.home, overturned("Lives in Leeds.", MOVED, "Leeds", "Sheffield"))
    assert report["candidates"][0]["copies"] == []


def test_in_an_audit_one_projects_words_neither_overturn_nor_confirm_another_memory(three):
    three.home.remember("memory", "Uses npm for packages.")
    three.claude.remember("loom", "tests", "Tests run with Jest.", "how tests run")
    three.claude.say(f"{PNPM}, and our tests run with Jest", "kiln")
    report = audited(
        three.home, overturned("Uses npm", PNPM, "npm", "pnpm"), finding("confirmed", "with Jest.", "run with Jest")
    )
    assert (report["candidates"], set(verdicts(report).values())) == ([], {"unmentioned"})


def test_an_audits_budget_is_shared_among_sources_and_spares_projects_that_have_no_messages(three):
    with_thirty_projects(three)
    three.configure("[digest]\ntotal_chars = 2000\nmemory_chars = 4000\n[audit]\nprompts = 4")
    for message in busy(120):
        three.claude.say(message.text, "p3")
    for number in range(5):
        three.home.say(f"what is {number} miles in km?")
    prompts = prompts_of(audit(three.home, "--lane", "manual", expect=42))
    assert len(prompts) <= 3
    assert "Eats fish" in prompts[0]
    assert sum(prompt.count("miles in km") for prompt in prompts if "Eats fish" in prompt) == 5
    assert len(audited(three.home)["entries"]) == 30 * 8 * 2 + 5
