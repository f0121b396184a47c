"""A memory folder in the weekly run, and memory that goes bad with no message saying so."""

from pathlib import Path

import pytest

from forget.folders import FILES, prompt_of, read, write
from support.home import Home, new, stale

LASTING = [
    "Born on 1988-04-02.",
    "Marital status: married since 2015-06-20.",
    "Worked at the mill until 2019-08-31.",
    "Prefers status updates as bullet points (said 2024-01-10).",
    "Hates waiting for slow builds (2024-02-01).",
    "Boat progress:\n2026-01-01: sanded\n2026-02-01: primed\n2026-03-01: painted",
    "Shop site status (2026-01-10): in progress. Hosted at the co-op; the logo is green.",
]
ROTTEN = [
    "Is vegetarian. Staying in Lisbon until 2026-03-01.",
    "Kitchen refit status (2026-01-15): in progress. Tiles are next.",
    "Backups go to the NAS.",
    "backups go to the NAS",
    "Drinks coffee.",
    "Never drinks coffee.",
    "Thesis status:\n2026-09-01: outline\n2026-09-20: first draft\n2026-10-25: sent to Wulan",
]
FOLDER = {
    "due.md": "---\nname: Move\nmetadata:\n  type: project\n  review-after: 2026-10-01\n---\nBoxes are packed.\n",
    "later.md": "---\nname: Roof status\ntype: project\nreview-after: 2027-01-01\n---\nAs of 2026-01-01 it leaks.\n",
    "silent.md": "---\nname: Fence status\ntype: project\n---\nAs of 2026-02-01 two posts are left.\n",
    "old.md": "---\nname: Wifi\ntype: reference\n---\nThe router was put in the hall on 2019-01-01.\n",
    "status.md": (
        "## Boat\n\n- 2026-08-01: sanded\n- 2026-08-09: primed\n- 2026-08-20: painted\n\n"
        "## Shed\n\n- 2026-10-01: roofed\n\n"
        "## Decisions\n\n- 2026-01-01: oak\n- 2026-02-01: brass\n- 2026-03-01: no engine\n"
    ),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """A week with no message at all."""
    home = Home(tmp_path_factory.mktemp("rot"))
    home.remember("user", *LASTING)
    home.remember("memory", *ROTTEN)
    return home.run("--lane", "manual", "--memory-dir", write(home.folder / "notes", FOLDER))


def found(report, words):
    [candidate] = [candidate for candidate in report["candidates"] if words in candidate["old_text"]]
    assert candidate["category"] == "B"
    return candidate


def test_a_note_past_its_review_date_is_stale(report):
    assert "2026-10-01" in found(report, "Boxes are packed")["reason"]


def test_a_long_silent_status_is_stale_as_a_file_or_as_an_entry(report):
    for words in ("two posts", "Kitchen refit"):
        assert (found(report, words)["kind"], found(report, words)["action"]) == ("silent", "remove")


def test_an_entry_whose_date_has_passed_loses_only_that_fact(report):
    assert found(report, "Lisbon")["text"] == "Is vegetarian."


def test_a_dated_log_keeps_its_last_line(report):
    assert found(report, "Thesis")["text"] == "Thesis status:\n2026-10-25: sent to Wulan"


def test_each_heading_has_its_own_log_and_a_record_of_decisions_is_none(report):
    [log] = [candidate for candidate in report["candidates"] if candidate["target"] == "status.md"]
    gone = [log["old_text"], *(entry["text"] for entry in log["also_removes"])]
    assert gone == ["- 2026-08-01: sanded", "- 2026-08-09: primed"]


def test_one_of_two_duplicates_is_stale(report):
    assert found(report, "to the NAS")["evidence"][0]["quote"] == "Backups go to the NAS."


def test_opposite_entries_are_shown_together_with_their_ages(report):
    assert found(report, "coffee")["evidence"][0]["quote"] == "Never drinks coffee."
    assert "“Never drinks coffee.” (another entry, in MEMORY.md, age unknown; the one" in read(Path(report["report"]))


def test_the_report_says_that_no_message_backs_it(report):
    assert read(Path(report["report"])).count("It rests on no message of yours") == len(report["candidates"])


def test_lasting_facts_and_notes_not_yet_due_stay(report):
    assert not {"user", "old.md", "later.md"} & {candidate["target"] for candidate in report["candidates"]}


def test_a_model_s_opinion_alone_makes_nothing_stale(home):
    home.remember("user", "Plays the cello.")
    home.say("what is the weather like")
    report = home.report(stale("Plays the cello"))
    assert report["candidates"] == []
    assert "no quote" in report["discarded"][0]["reason"]


def test_the_weekly_run_changes_one_block_of_a_folder_and_adds_to_a_file(home, notes):
    home.say("the drip line now runs at 05:30. also I keep the clamps behind the door")
    home.report(
        stale("The drip line", "now runs at 05:30", "The drip line runs at 05:30 for twenty minutes."),
        new("- The clamps are behind the door.", "clamps behind the door", target="workshop.md"),
        args=["--memory-dir", notes],
    )
    home.cli("ratify", "A1", "B1")
    garden = "beehive_sensor_and_garden.md"
    assert read(notes / garden) == FILES[garden].replace("06:00", "05:30")
    assert read(notes / "workshop.md") == FILES["workshop.md"] + "- The clamps are behind the door.\n"


def test_a_large_folder_shows_the_entries_nearest_the_week_within_the_prompt_s_room(home):
    files = {f"shelf{n}.md": "".join(f"- Box {n}x{box} holds odds and ends.\n" for box in range(20)) for n in range(20)}
    notes = write(home.folder / "notes", files | {"zoo.md": "The tortoise eats dandelions.\n"})
    home.configure("[digest]\nmemory_chars = 600")
    home.say("the tortoise has gone off dandelions")
    prompt = prompt_of(home.run("--lane", "manual", "--memory-dir", notes, expect=42))
    assert "The tortoise eats dandelions." in prompt
    assert prompt.count("odds and ends") < 10


def test_a_note_past_its_review_date_takes_no_fact_out_of_another(home):
    fact = "The spare key of the Harwich workshop hangs behind the blue barometer."
    notes = {"move.md": f"---\nname: Move\nreview-after: 2026-10-01\n---\nBoxes are packed. {fact}\n"}
    home.remember("memory", f"The kiln is electric. {fact}")
    report = home.run("--lane", "manual", "--memory-dir", write(home.folder / "notes", notes))
    assert found(report, "Boxes are packed")["copies"] == []
