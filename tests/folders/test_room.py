"""What each agent loads: the warnings, the refusals, and making room."""

import re

import pytest

from folders.rig import text_of, write
from sintesis.agents.folder.limits import CLAUDE_INDEX, OPENCLAW_MEMORY
from support.home import edited, new, snapshot

ALLERGY, RULE = "The user is allergic to walnuts.", "Never force-push to main."


def index_of(lines, hook="what grows there"):
    files = {f"bed{n}.md": f"Bed {n} has leeks.\n" for n in range(lines)}
    return files | {"MEMORY.md": "".join(f"- [Bed {n}](bed{n}.md) — {hook}\n" for n in range(lines))}


def warnings(home, *args):
    return "\n".join(
        c["detail"] for c in home.cli("doctor", "--lane", "manual", "--json", *args).json["checks"] if c["remedy"]
    )


@pytest.mark.parametrize(
    ("limit", "content", "unread"),
    [
        (CLAUDE_INDEX, "x\n" * 200 + "\n\n", range(0)),
        (CLAUDE_INDEX, "\n" + "x\n" * 201, range(201, 202)),
        (CLAUDE_INDEX, ("x" * 249 + "\n") * 110, range(100, 110)),
        (CLAUDE_INDEX, ("漢" * 199 + "\n") * 100, range(0)),
        (CLAUDE_INDEX, ("🌱" * 124 + ".\n") * 101, range(100, 101)),
        (OPENCLAW_MEMORY, ("x" * 99 + "\n") * 200, range(0)),
        (OPENCLAW_MEMORY, ("x" * 99 + "\n") * 300, range(149, 251)),
    ],
    ids=["200 lines", "201 lines", "long lines", "not bytes", "emoji", "20,000", "the middle"],
)
def test_the_lines_that_a_limit_cuts_off(limit, content, unread):
    assert limit.unread_lines(content) == unread


@pytest.mark.parametrize(
    ("files", "told"),
    [
        (index_of(230), "230 of 200 lines"),
        (index_of(110, "leeks " * 40), "of 25,000 characters. If Claude Code"),
        ({"SOUL.md": "Be kind.\n", "MEMORY.md": "".join(f"- Bed {n} has the leeks.\n" for n in range(999))}, "20,000"),
    ],
    ids=["lines", "characters", "workspace"],
)
def test_a_memory_dir_past_its_limit_is_told_of_and_compacted_with_no_line_lost(home, files, told):
    notes = write(home.folder / "notes", files)
    before = snapshot(notes)
    assert told in warnings(home, "--memory-dir", notes)
    report = home.cli("compact", "--json", "--memory-dir", notes).json
    assert told in text_of(report) and len(report["candidates"]) == 1
    home.cli("ratify", "M1")
    assert "MEMORY.md" not in warnings(home, "--memory-dir", notes)
    index = (notes / "MEMORY.md").read_text()
    more = notes / re.search(r"\]\((\S*MEMORY-more.md)\)", index.split("\n")[0])[1]
    assert set(files["MEMORY.md"].split("\n")) <= set((index + more.read_text()).split("\n"))
    home.cli("undo")
    assert snapshot(notes) == before and not (notes / "memory").exists()


def test_characters_count_and_not_bytes(home):
    notes = write(home.folder / "notes", index_of(100, "韭" * 100))
    assert "MEMORY.md" not in warnings(home, "--memory-dir", notes)
    assert home.cli("compact", "--json", "--memory-dir", notes).json["status"] == "quiet"


def test_rules_health_and_pinned_notes_stay_in_the_index(agents):
    agents.claude.remember("kiln", "diet", ALLERGY, hook="what to cook")
    agents.claude.remember("kiln", "git", "Small commits.", kind="feedback")
    agents.claude.remember("kiln", "shed", "The shed is green.", hook="its colour")
    agents.fill_index(220)
    agents.cli("pin", "shed is green")
    agents.accept_all(agents.ask("compact"))
    index = agents.claude.index()
    assert len(index.splitlines()) == 160 and all(f"({name}.md)" in index for name in ("diet", "git", "shed", "bed219"))


def test_what_is_offered_last_is_a_decision_of_its_own_and_goes_no_further_than_needed(agents):
    for number in range(205):
        agents.claude.remember("kiln", f"rule{number}", f"Glaze {number} is for stoneware.", kind="feedback")
    agents.fill_index(3)
    report = agents.ask("compact")
    assert [bool(c["warnings"]) for c in report["candidates"]] == [False, True]
    agents.accept_all(report)
    assert len(agents.claude.index().splitlines()) == 196


def test_compact_says_so_when_it_cannot_get_under_the_limit(agents):
    agents.fill_index(230)
    agents.ask("compact")
    agents.cli("ratify", "--reject", "M1")
    for _ in range(3):
        if agents.ask("compact")["status"] == "reported":
            agents.cli("ratify", "--reject", "M1")
    assert "Claude Code (kiln): MEMORY.md would still have 230 of 200 lines" in agents.cli("compact").out


def test_a_model_may_shorten_an_index_line_but_not_change_its_link(agents):
    agents.fill_index(100, words=", and it is worth saying that this is really so" * 5)
    queued = agents.ask("compact", "--lane", "manual", expect=42)
    prompt = text_of({"report": queued["prompts"][0]})
    refs = [re.search(rf"\[(e\d+)\] [^\n]*\(bed{n}\.md\)", prompt)[1] for n in (1, 2)]
    texts = ["- [Bed1](bed1.md) — Bed 1 has leeks.", "- [Bed2](bed1.md) — Bed 2 has leeks."]
    report = agents.answer(queued["token"], [{"entries": [r], "text": t} for r, t in zip(refs, texts, strict=True)])
    assert "its own link" in report["discarded"][0]["reason"]
    agents.accept_all(report)
    assert texts[0] in agents.claude.index() and len(agents.claude.index()) <= 20_000


def test_openclaws_entries_move_with_their_comments_and_can_still_be_corrected(agents):
    facts = [ALLERGY, *(f"Shelf {n} of the barn holds the crate marked {n * 7}." for n in range(300)), RULE]
    agents.claw.remember("MEMORY.md", *facts)
    assert "OpenClaw doesn't read lines" in warnings(agents)
    agents.accept_all(agents.ask("compact"))
    kept, moved = agents.claw.text("MEMORY.md"), agents.claw.text("memory/MEMORY-more.md")
    assert len(kept) <= 16_000 and ALLERGY in kept and RULE in kept and "\n\n\n" not in kept + moved
    with_comment = re.findall(r"<!-- observed: 2026-01-05 [^\n]*\n+- ([^\n]*)", kept + moved)
    assert sorted(with_comment) == sorted(facts) and (kept + moved).count("<!--") == len(facts)
    agents.claw.say("Shelf 0 of the barn holds the crate marked 55 now")
    agents.accept_all(agents.report(edited("Shelf 0 ", "holds the crate marked 55 now", **{"marked 0": "marked 55"})))
    assert "Shelf 0 of the barn holds the crate marked 55." in agents.claw.text("memory/MEMORY-more.md")


def test_what_leaves_openclaws_profile_is_in_the_archive(agents):
    agents.claw.remember("USER.md", ALLERGY, *(f"The drawer {n} has the tape of size {n * 3}." for n in range(60)))
    agents.accept_all(agents.ask("compact"))
    assert len(agents.claw.text("USER.md")) <= 3_200 and ALLERGY in agents.claw.text("USER.md")
    assert "left OpenClaw: USER.md" in agents.cli("recall", "drawer 0").out


def test_sections_tables_and_nested_items_move_whole(home):
    section = "## Plot {0}\n\n| Bed | Crop |\n|---|---|\n| {0} | the leeks |\n\n"
    section += "- The gate {0} is green\n  - and it sticks\n\n"
    notes = write(home.folder / "notes", {"MEMORY.md": "# Garden\n\n" + "".join(map(section.format, range(30)))})
    home.cli("compact", "--memory-dir", notes)
    home.cli("ratify", "M1")
    kept, moved = ((notes / name).read_text() for name in ("MEMORY.md", "MEMORY-more.md"))
    assert len(kept.splitlines()) <= 160 and kept.startswith("# Garden\n\n- [More memories]")
    assert section.format(1) in moved and "## Plot 1\n" not in kept and section.format(29) in kept


def test_a_full_index_gets_a_demotion_only_in_a_week_with_a_new_fact(agents):
    agents.fill_index(200)
    agents.claude.say("Thanks, that helps a lot.")
    assert agents.report()["candidates"] == []
    agents.claude.say("The kiln in this project fires at cone 6", week=1)
    report = agents.report(
        new("The kiln fires at cone 6.", "The kiln in this project fires at cone 6", "memory"), week=1
    )
    assert [c["id"] for c in report["candidates"]] == ["A1", "B1"] and "doesn't all fit" not in text_of(report)
    before = agents.memory()
    assert "201 of 200 lines" in agents.cli("ratify", "A1", expect=1).err and agents.memory() == before
    agents.cli("ratify", "A1", "B1")
    assert len(lines := agents.claude.index().splitlines()) == 200 and "cone 6" in lines[-1]


def test_the_weekly_report_says_what_is_not_read_and_a_correction_is_still_made(agents):
    agents.fill_index(203)
    agents.claude.remember("loom", "warp", "The warp is linen.")
    agents.claude.say("Bed 7 has artichokes in it now")
    report = agents.report(edited("(bed7.md)", "Bed 7 has artichokes in it now", leeks="artichokes"))
    assert "Claude Code doesn't read lines 201 to 203, from “Bed 200 has leeks" in text_of(report)
    assert "(loom)" not in text_of(report) and [c["id"] for c in report["candidates"]] == ["B1"]
    agents.cli("ratify", "B1")
    assert "Bed 7 has artichokes" in agents.claude.index()
    assert "doesn't read lines 201 to 203" in agents.ask("status")["cut_off"][0]
    assert [room["lines"] for room in agents.ask("status")["memory"].values() if room["lines"] > 1] == [203]
