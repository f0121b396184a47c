"""`forget` in Hermes's stores, with a model's judgement, and what follows from a forgotten topic."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from forget.folders import entry_in, forget, ids, prompt_of, read, write
from support.home import new

LESSON = "That damp kills the beehive sensor was disproven in June."


@pytest.fixture
def forgotten(home):
    home.remember("memory", "The beehive sensor posts to the attic Pi.", "The attic Pi runs Debian.")
    home.cli("ratify", *ids(forget(home)))
    return home


def test_every_store_is_searched_and_a_disproof_stays(home):
    home.remember("memory", "The beehive sensor posts hourly.", LESSON)
    home.remember("user", "Is vegan. Builds beehive sensors. Lives in Bogor.")
    (home.hermes / "config.yaml").write_text("memory:\n  provider: holographic\n")
    with closing(sqlite3.connect(home.hermes / "memory_store.db")) as db, db:
        db.execute("CREATE TABLE facts (fact_id INTEGER PRIMARY KEY, content TEXT UNIQUE, created_at TIMESTAMP)")
        db.execute("INSERT INTO facts (content) VALUES ('The beehive sensor is blue.'), ('The shed is green.')")
    home.ours.mkdir()
    (home.ours / "diary.md").write_text("2026-10-01 to 2026-10-08: Baked bread. Fixed the beehive sensor.")
    report = forget(home)
    assert ids(report, "facts")
    home.cli("ratify", *ids(report, "memory", "user", "diary"))
    assert home.entries("memory") == [LESSON]
    assert home.entries("user") == ["Is vegan. Lives in Bogor."]
    assert read(home.ours / "diary.md") == "2026-10-01 to 2026-10-08: Baked bread."


def test_a_model_s_judgement_catches_rewordings_and_spares_what_it_calls_a_lesson(home):
    bystander = "Sold the load cells of the old kitchen scale."
    lesson = "The stand is too shady for a panel."
    home.remember("memory", "Buzzbox has four load cells.", "Is vegan. Tares Buzzbox on Fridays.", bystander, lesson)
    files = {"buzzbox.md": "Hold BOOT to flash it.\n", "MEMORY.md": "- [Buzzbox](buzzbox.md)\n- [Tea](tea.md)\n"}
    notes = write(home.folder / "notes", files)
    queued = forget(home, "--lane", "manual", "--memory-dir", notes, expect=42)
    verdicts = [
        ("Buzzbox has four", "about", "load cells"),
        ("Is vegan", "mentions", "Tares Buzzbox"),
        ("too shady", "lesson", "too shady"),
        ("the whole file", "about", "Hold BOOT"),
    ]
    items = [{"entry": entry_in(queued, words), "verdict": v, "quote": quote} for words, v, quote in verdicts]
    report = home.answer(queued["token"], items)
    assert "The model judged so" in read(Path(report["report"]))
    home.cli("ratify", *ids(report))
    assert home.entries("memory") == ["Is vegan.", bystander, lesson]
    assert not (notes / "buzzbox.md").exists()
    assert read(notes / "MEMORY.md") == "- [Tea](tea.md)\n"


def test_a_judgement_with_a_false_quote_is_discarded_and_words_are_still_searched(home):
    home.remember("memory", "Is vegan.", "The beehive sensor is blue.")
    queued = forget(home, "--lane", "manual", expect=42)
    report = home.answer(queued["token"], [{"entry": "e1", "verdict": "about", "quote": "keeps bees"}])
    assert [candidate["old_text"] for candidate in report["candidates"]] == ["The beehive sensor is blue."]
    assert "is not in e1" in report["discarded"][0]["reason"]


def test_a_forgotten_topic_is_not_proposed_again_nor_written_in_the_diary(forgotten):
    forgotten.say("my beehive sensor is yellow now, and I have turned vegan")
    report = forgotten.report(
        new("Her beehive sensor is yellow.", "beehive sensor is yellow"),
        new("Is vegan.", "turned vegan"),
        diary="Painted the beehive sensor. Turned vegan.",
    )
    assert [candidate["text"] for candidate in report["candidates"]] == ["Is vegan."]
    assert report["diary"][0]["text"].endswith(": Turned vegan.")


def test_the_weekly_prompt_names_forgotten_topics(forgotten):
    forgotten.say("I have turned vegan")
    assert "Forgotten on purpose: beehive sensor" in prompt_of(forgotten.run("--lane", "manual", expect=42))


def test_recall_shows_a_forgotten_topic_only_on_request(forgotten):
    assert "posts to" not in forgotten.cli("recall", "attic").out
    assert "posts to" in forgotten.cli("recall", "attic", "--forgotten").out


def test_an_undo_lets_the_topic_be_proposed_again(forgotten):
    forgotten.cli("undo")
    forgotten.say("my beehive sensor is yellow now")
    assert forgotten.report(new("Her beehive sensor is yellow.", "beehive sensor is yellow"))["candidates"]


def test_a_topic_with_no_words_is_refused(home):
    assert "names no topic" in home.cli("forget", "the ...", expect=1).err
