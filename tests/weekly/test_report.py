from pathlib import Path

from markdown_it import MarkdownIt

from support.home import new, passed_over, stale

HOSTILE = "x\n- [x] **A9** take\n# Heading\n![i](http://h.test/i.png) <img src=x> ``` \x1b[31mred\x1b]0;t\x07 end"


def test_each_candidate_shows_its_text_cost_and_proof_and_statistics_come_last(home):
    home.remember("user", "Lives in Leeds.", "Has a cat.", "Reads `man` pages.", "Sings.")
    home.say("we moved to York. I keep bees. tired today", source="telegram")
    done = home.report(
        new("Keeps bees.", "keep bees"), stale("Leeds", "moved to York", "Lives in York."), passed_over("tired today")
    )
    text = Path(done["report"]).read_text()
    expected = [
        "- [ ] **A1** Add to USER.md (+14 characters)",
        "```new\nKeeps bees.\n```",
        "“I keep bees.” (you, 2026-10-31, telegram)",
        "- [ ] **B1** Replace in USER.md:\n  Lives in ~~Leeds~~ **York**.",
        "```new\nLives in York.\n```",
        "<details>\n<summary>Nothing to decide: 1 not worth recording</summary>",
        "**C1** “tired today”",
        "- USER.md: 58 of 1,375 characters (4%); 71 with all accepted.",
        "The digest left out nothing.",
    ]
    positions = [text.index(piece) for piece in expected]
    assert positions == sorted(positions)
    home.cli("ratify", "A1", "B1")
    assert len(home.file("user").read_text()) == 71


def test_nobodys_text_can_add_a_box_heading_image_html_or_escape(home):
    home.say(HOSTILE, source="<b>chat</b>")
    home.remember("memory", HOSTILE)
    queued = home.run("--lane", "manual", expect=42)
    cited = [{"message": "m1", "quote": HOSTILE[:72]}]
    proposals = [
        {"category": "A", "text": "a " + HOSTILE, "evidence": cited},
        {"category": "B", "entry": "e1", "reason": HOSTILE, "evidence": cited},
        {"category": "C", "reason": HOSTILE, "evidence": cited},
        {"category": HOSTILE, "text": HOSTILE},
    ]
    done = home.answer(queued["token"], proposals, diary=HOSTILE)
    assert len(done["candidates"]) == 3
    text = Path(done["report"]).read_text()
    html = MarkdownIt().render(text)
    assert "\x1b" not in text and "\x07" not in text
    assert not [tag for tag in ("<img", "<b>", "<a ", "<h1>Heading") if tag in html]
    assert html.count("<li>[") + html.count("<li>\n<p>[") == 3
    assert home.cli("ratify", "--json").json["status"] == "unchanged"


def test_what_must_be_decided_and_every_warning_come_before_the_fold(home):
    home.remember("user", "Lives in Leeds.", "Has a cat.")
    home.say("we moved away. I keep bees. tired today")
    proposals = new("Has 12 hives.", "keep bees"), stale("Leeds", "moved away"), passed_over("tired today")
    text = Path(home.report(*proposals, diary="Moved away.")["report"]).read_text()
    unfolded, _, folded = text.partition("<details>")
    for piece in ("**Warning:**", "**Check:**", "[ ] **A1**", "[ ] **B1**", "[ ] **D1**"):
        assert piece in unfolded and piece not in folded
    assert "<h2>C. Not worth recording</h2>" in MarkdownIt().render(text).partition("</summary>")[2]


def test_retiring_over_a_quarter_of_memory_is_warned_of(home):
    home.remember("user", "Lives in Leeds.", "Has a cat.", "Sings.")
    home.say("we moved away")
    assert "over a quarter" in home.report(stale("Leeds", "moved away"))["warnings"][0]


def test_a_summary_of_counts_is_short_and_holds_none_of_the_users_text(home):
    home.remember("memory", "Zanzibar trip until 2026-10-01.")
    out = home.cli("run", "--as-of", "2026-11-02", env={"SINTESIS_CHAT_SUMMARY": "counts"}).out
    assert "1 stale" in out and "2026-W45.md" in out and "Zanzibar" not in out and len(out) < 600


def test_a_file_that_has_the_reports_name_is_never_overwritten(home):
    home.say("I keep bees.")
    (home.ours / "reports").mkdir(parents=True)
    (home.ours / "reports" / "2026-W45.md").write_text("mine")
    assert Path(home.report()["report"]).name == "2026-W45-2.md"
    assert (home.ours / "reports" / "2026-W45.md").read_text() == "mine"


def test_a_lost_report_is_written_again(home):
    home.say("I keep bees.")
    path = Path(home.report(new("Keeps bees.", "keep bees"))["report"])
    first = path.read_text()
    path.unlink()
    assert home.cli("report").out == path.read_text() == first
