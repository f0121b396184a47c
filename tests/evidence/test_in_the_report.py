"""What a person is shown of a candidate's evidence, through the command."""

import json
from pathlib import Path

from sintesis.models.entailment import MODEL
from sintesis.records.candidates import Evidence
from sintesis.state.stored import from_json
from support.home import new, passed_over, stale

WITH_MODEL = {"SINTESIS_CHECKS_MODEL": "true"}


def report_of(done):
    return Path(done["report"]).read_text(encoding="utf-8")


def test_every_quote_is_shown_inside_its_sentence(home):
    home.say("Hello. If I moved to Berlin would I need a visa? Thanks.")
    home.say("I am never tired today")
    done = home.report(new("Moved to Berlin.", "I moved to Berlin"), passed_over("tired today"))
    first, second = done["candidates"]
    assert "> “If I moved to Berlin would I need a visa?” (you, " in report_of(done)
    assert "**C1** “I am never tired today” (" in report_of(done)
    assert first["evidence"][0]["quote"] == "I moved to Berlin"
    assert first["evidence"][0]["sentence"] == "If I moved to Berlin would I need a visa?"
    assert first["evidence"][0]["borrowed"] is None
    assert "what-if" in first["warnings"][0] and second["warnings"] == []


def test_quoted_words_are_not_called_yours(home):
    home.say('Translate this email: "I am allergic to shellfish."')
    done = home.report(new("Allergic to shellfish.", "I am allergic to shellfish"), passed_over("to shellfish"))
    assert [c["evidence"][0]["borrowed"] for c in done["candidates"]] == ["quoted", "quoted"]
    assert report_of(done).count("(quoted in your message, ") == 2 and "(you, " not in report_of(done)


def test_what_the_digest_cut_away_still_counts(home):
    filler = "The wind blew over the hills and the light was grey. " * 12
    home.say(f"summarise this article:\n\n{filler}I am allergic to shellfish and I live in Cork. {filler}")
    home.configure("[digest]\nmessage_chars = 70")
    [shown] = home.digest()["messages"]
    assert "summarise" not in shown["text"] and "whole" not in shown
    [candidate] = home.report(new("Allergic to shellfish.", "I am allergic to shellfish"))["candidates"]
    assert candidate["evidence"][0]["borrowed"] == "pasted"
    assert candidate["evidence"][0]["sentence"] == "I am allergic to shellfish and I live in Cork."


def test_a_sentence_that_runs_on_keeps_its_start_and_its_quote(home):
    home.say("suppose " + "on and on " * 150 + "I keep bees " + "and on " * 150 + "the end")
    [candidate] = home.report(new("Keeps bees.", "I keep bees"), args=["--full"])["candidates"]
    sentence = candidate["evidence"][0]["sentence"]
    assert sentence.startswith("suppose on") and "I keep bees" in sentence and "[…]" in sentence
    assert len(sentence) < 450


def test_a_message_split_over_prompts_raises_no_false_alarm(home):
    home.say("I work at Ocado on 3 days. " + "The wind blew over the hills. " * 12)
    home.configure("[digest]\ntotal_chars = 150")
    prompts = home.run("--lane", "manual", "--full", expect=42)["prompts"]
    assert len(prompts) > 1
    item = {"category": "A", "text": "Works 3 days at Ocado.", "evidence": [{"message": "m1", "quote": "I work at"}]}
    for prompt in prompts:
        done = home.answer(Path(prompt).parent.name, [item] if prompt == prompts[0] else [], expect=None)
    assert [(c["text"], c["warnings"]) for c in done["candidates"]] == [(item["text"], [])]


def test_a_removal_on_an_unrelated_quote_gets_a_check_line(home):
    home.remember("user", "Allergic to latex.")
    home.say("can you resize this photo for me")
    assert "**Check:** Your sentence has no key word in common" in report_of(home.report(stale("latex", "resize this")))


def test_evidence_stored_without_a_sentence_shows_its_quote():
    evidence = from_json(Evidence, json.dumps({"quote": "keep bees", "message_id": 3}))
    assert (evidence.shown, evidence.speaker) == ("keep bees", "you")


def answered_with_model(home, **env):
    home.say("ordered a pizza tonight")
    token = home.run("--lane", "manual", expect=42)["token"]
    item = {"category": "A", "text": "Loves pizza.", "evidence": [{"message": "m1", "quote": "ordered a pizza"}]}
    answer = json.dumps({"token": token, "candidates": [item]})
    done = home.cli("poll", "--answer", "-", "--json", stdin=answer, env=WITH_MODEL | env, process=True)
    return done.json["candidates"][0]["warnings"]


def test_any_lane_uses_the_model_once_it_is_on_the_machine(home):
    MODEL.fetch()
    assert answered_with_model(home) == ["The checking model doubts that “Loves pizza.” follows from your words."]


def test_another_lane_never_fetches_the_model(home, tmp_path):
    assert answered_with_model(home, HF_HUB_CACHE=str(tmp_path / "cache")) == []
    assert not (tmp_path / "cache").exists()


def test_a_damaged_model_is_named_and_the_report_is_still_written(home, tmp_path):
    folder = tmp_path / "cache" / f"models--{MODEL.name.replace('/', '--')}" / "snapshots" / MODEL.revision
    folder.mkdir(parents=True)
    for file in MODEL.files:
        (folder / file).write_bytes(b"damaged")
    [warning] = answered_with_model(home, HF_HUB_CACHE=str(tmp_path / "cache"))
    assert "hf cache rm" in warning
