"""How one week's undecided candidates meet the next week's."""

from pathlib import Path

from support.home import new, stale, tick


def texts(report):
    return [candidate["text"] for candidate in report["candidates"]]


def edit(report, old, text):
    path = Path(report["report"])
    path.write_text(path.read_text().replace(f"```new\n{old}", f"```new\n{text}"))


def test_a_newer_replacement_supersedes_an_older_one_and_its_edit_and_tick(home):
    home.remember("user", "Lives in Leeds.")
    home.say("we moved to Sheffield")
    first = home.report(stale("Leeds", "moved to Sheffield", "Lives in Sheffield."))
    edit(first, "Lives in Sheffield.", "Lives in Sheffield, UK.")
    tick(first, "B1")
    home.say("we moved again, to York", week=1)
    assert texts(home.report(stale("Leeds", "to York", "Lives in York."), week=1)) == ["Lives in York."]
    assert "newer candidate" in home.cli("ratify").err
    home.cli("ratify", "B1")
    assert home.entries("user") == ["Lives in York."]


def test_a_report_shows_the_edit_that_a_carried_candidate_got_earlier(home):
    home.say("I keep bees.")
    edit(home.report(new("Keeps bees.", "keep bees")), "Keeps bees.", "Keeps two hives.")
    home.say("hello again", week=1)
    assert texts(home.report(week=1)) == ["Keeps two hives."]
    home.cli("ratify", "A1")
    assert home.entries("user") == ["Keeps two hives."]
    assert home.cli("status", "--json").json["weeks"][0]["edited"] == 1


def test_a_rejection_leaves_other_candidates_on_the_same_words_open(home):
    quote = "I am vegan and my dog is called Rex"
    home.say(quote)
    home.report(new("Is vegan.", quote), new("Has a dog called Rex.", quote), diary="Has a dog called Rex.")
    home.cli("ratify", "--reject", "A1,D1")
    home.say("hello again", week=1)
    assert texts(home.report(week=1)) == ["Has a dog called Rex."]


def test_of_entries_that_cite_each_other_in_a_ring_one_stays(home):
    home.remember("user", "Lives in Leeds.", "Lives in York.", "Lives in Hull.")
    home.say("hello there")
    ring = [
        {"category": "B", "entry": f"e{n}", "evidence": [{"entry": f"e{n % 3 + 1}", "quote": "Lives in"}]}
        for n in (1, 2, 3)
    ]
    done = home.answer(home.run("--lane", "manual", expect=42)["token"], ring)
    home.cli("ratify", *(candidate["id"] for candidate in done["candidates"]))
    assert home.entries("user") == ["Lives in Hull."]


def test_the_same_line_in_another_file_of_a_folder_is_no_twin(home):
    notes = home.folder / "notes"
    notes.mkdir()
    for name in ("alpha", "beta"):
        (notes / f"{name}.md").write_text("- Database: Postgres\n")
    home.say("alpha is on SQLite now")
    home.report(stale("Postgres", "on SQLite now", "- Database: SQLite"), args=["--memory-dir", notes])
    home.cli("ratify", "B1")
    assert [(notes / f"{name}.md").read_text() for name in ("alpha", "beta")] == [
        "- Database: SQLite\n",
        "- Database: Postgres\n",
    ]


def test_the_new_fact_of_a_wrong_b_can_be_added_beside_the_old_entry(home):
    home.remember("user", "Walks the dog at seven.")
    home.say("I gave up coffee")
    home.report(stale("Walks", "gave up coffee", "Drinks no coffee."))
    home.cli("ratify", "B1", "--target", "user")
    assert home.entries("user") == ["Walks the dog at seven.", "Drinks no coffee."]
