"""OpenClaw's MEMORY.md and USER.md as a store."""

from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sintesis.agents.openclaw.agent import Agent
from sintesis.agents.openclaw.notes import MemoryNote
from sintesis.errors import SintesisError
from sintesis.records import Fate, StoreId
from sintesis.records.changes import Edit
from sintesis.settings.agents import AgentSettings
from support.openclaw import OpenClaw, entry

TODAY = date.today()
PROMOTED = """\
## Promoted From Short-Term Memory (2026-06-14)

<!-- openclaw-memory-promotion:memory:memory/2026-06-01.md:1:1 -->
<!-- openclaw-memory-promotion:memory:memory/2026-06-08.md:6:8 -->
- Lives in Leeds. [score=0.828 recalls=0 source=memory/2026-06-08.md:6-8] <!-- trigger: leeds, home --> <!-- importance: 8 -->
<!-- openclaw-memory-promotion:memory:memory/2026-06-09-1411.md:11:11 -->
- Keeps bees. [score=0.806 recalls=0 source=memory/2026-06-09-1411.md:11-11]
- Added by hand.
"""  # noqa: E501


@pytest.fixture
def claw(tmp_path):
    return OpenClaw(tmp_path / "openclaw")


def folders(claw):
    return Agent(AgentSettings(home=claw.home)).folders()


def dated(claw):
    found = (entry for entry, text in folders(claw)[0].entries() if not text.startswith("#"))
    return {each.text: each.since and str(datetime.fromtimestamp(each.since, UTC).date()) for each in found}


def after(claw, name, old=None, text="", fate=Fate.STALE):
    (folder,), store = folders(claw), StoreId(claw.workspace / name)
    old = old and next(entry for entry, stored in folder.entries() if stored == old)
    folder.check_plan(plan := folder.plan([Edit("B1", store, text, old, fate)]))
    return plan.rewrites[0].after


def test_comments_and_annotations_date_an_entry_and_are_no_part_of_it(claw):
    claw.write("MEMORY.md", PROMOTED)
    claw.write(
        "USER.md",
        "<!-- observed: 2026-02-01 | status: active -->\n- One.\n- Two.\n\n- Three.\n"
        "- Four.\n  <!-- observed: 2026-04-01 | source: chat -->\n- Five. <!-- observed: 2026-05-01 -->\n\n"
        "<!-- observed: 2099-01-01 | status: active -->\n- Six. <!-- a remark of my own -->\n",
    )
    assert dated(claw) == {
        "- Lives in Leeds.": "2026-06-08",
        "- Keeps bees.": "2026-06-09",
        "- Added by hand.": None,
        "- One.": "2026-02-01",
        "- Two.": "2026-02-01",
        "- Three.": None,
        "- Four.": "2026-04-01",
        "- Five.": "2026-05-01",
        "- Six. <!-- a remark of my own -->": None,
    }


def test_an_entry_takes_its_own_comments_with_it_and_no_others(claw):
    claw.write("MEMORY.md", PROMOTED)
    lines = PROMOTED.splitlines(keepends=True)
    assert after(claw, "MEMORY.md", "- Lives in Leeds.") == "".join(lines[:3] + lines[5:])
    claw.remember("USER.md", "One.", "Two.", "Three.")
    assert after(claw, "USER.md", "- Two.") == "\n".join(["# USER.md\n", entry("One."), entry("Three.")])
    claw.write("USER.md", "<!-- observed: 2026-02-01 -->\n- One.\n  <!-- importance: 3 -->\n- Two.\n")
    assert after(claw, "USER.md", "- One.") == "<!-- observed: 2026-02-01 -->\n- Two.\n"


def test_a_comment_above_a_heading_goes_with_it_and_is_not_left_to_the_next_entry(claw):
    claw.write("MEMORY.md", "<!-- observed: 2026-02-01 | status: active -->\n\n## Kiln\n- One.\n")
    assert dated(claw) == {"- One.": None}
    assert after(claw, "MEMORY.md", "## Kiln") == "- One.\n"


def test_a_reworded_entry_keeps_its_annotations_but_for_a_trigger_that_has_left_it(claw):
    claw.write("MEMORY.md", PROMOTED)
    expected = PROMOTED.replace("in Leeds", "in Sheffield").replace("leeds, home", "home")
    assert after(claw, "MEMORY.md", "- Lives in Leeds.", "- Lives in Sheffield.") == expected


def test_only_a_correction_changes_the_date(claw):
    claw.write("USER.md", entry("Lives in Leeds."))
    assert after(claw, "USER.md", "- Lives in Leeds.", "- Lives in Hull.") == entry("Lives in Hull.", TODAY)
    assert after(claw, "USER.md", "- Lives in Leeds.", "- In Leeds.", Fate.REWORDED) == entry("In Leeds.")


def test_a_superseded_entry_is_not_current_and_its_fact_can_be_added_anew(claw):
    claw.write("USER.md", past := entry("Lives in Leeds.", status="superseded"))
    assert dated(claw) == {}
    assert after(claw, "USER.md", text="Lives in Leeds.") == f"{past}\n{entry('Lives in Leeds.', TODAY)}"


def test_fields_that_no_one_has_filled_in_are_not_facts(claw):
    fields = "- **Name:** Ann\n- **Timezone:**\n- **Pronouns:** _(optional)_\n- **Notes:**\n  - Keeps bees.\n\n"
    claw.write("USER.md", fields + entry("Prefer ...", "YYYY-MM-DD"))
    assert list(dated(claw)) == ["- **Name:** Ann", "- **Notes:**", "  - Keeps bees."]


@pytest.mark.parametrize(
    ("name", "before", "expected"),
    [
        ("MEMORY.md", None, "{}"),
        ("MEMORY.md", "# Memory\n- Old.", "# Memory\n- Old.\n\n{}"),
        ("MEMORY.md", "## Bo\n- Old.\n", "## Bo\n- Old.\n\n## Facts\n\n{}"),
        ("MEMORY.md", "# Memory\n\n" + PROMOTED, "# Memory\n\n{}\n" + PROMOTED),
        ("MEMORY.md", "\ufeff" + PROMOTED, "\ufeff{}\n" + PROMOTED),
        ("USER.md", "## Directives\r\n\r\n## Related\r\n", "## Directives\r\n\r\n{}\r\n## Related\r\n"),
    ],
)
def test_a_new_fact_gets_its_comment_and_stands_under_no_heading_about_something_else(claw, name, before, expected):
    if before:
        claw.write(name, before)
    new = entry("Keeps goats.", TODAY).replace("\n", "\r\n" if "\r" in expected else "\n")
    assert after(claw, name, text="Keeps goats.") == expected.format(new)


def test_the_middle_of_a_long_file_is_unread_and_nothing_is_added_to_it(claw):
    facts = [f"- Fact {number:03} about the 🐝 of the valley and the hills." for number in range(100)]
    claw.write("USER.md", "\n".join(facts))
    (folder,) = folders(claw)
    assert folder.loaded()[folder.user].used == 100 * 53 - 1
    assert [each.text for each in folder.unread()] == facts[55:82]
    assert folder.place_for("Keeps goats.", is_personal=True) == folder.memory
    with pytest.raises(SintesisError, match="would not be read") as refusal:
        after(claw, "USER.md", text="Keeps goats.")
    assert "sintesis compact" in refusal.value.remedy


def test_limits_follow_the_settings_the_release_and_the_other_files(claw):
    def limits():
        return {store.target: limit.chars for store, limit in folders(claw)[0].limits().items()}

    assert limits() == {"MEMORY.md": 20_000, "USER.md": 4_000}
    claw.configure(agents={"defaults": {"bootstrapMaxChars": 30_000}})
    assert limits() == {"MEMORY.md": 30_000, "USER.md": 4_000}
    claw.write("AGENTS.md", "x" * 50_000)
    claw.write("SOUL.md", "x" * 10_000)
    assert limits() == {"MEMORY.md": 20_000, "USER.md": 4_000}
    OpenClaw(claw.home, "jsonl").say("Hello.")
    assert limits() == {"MEMORY.md": 20_000, "USER.md": 20_000}


def test_only_memory_files_belong_to_it(claw):
    for name in ("MEMORY.md", "AGENTS.md", "memory/2026-10-01.md", "project/notes.md"):
        claw.write(name, "- Lives in Leeds.\n")
    (folder,) = folders(claw)
    assert [[note.path_in_folder for note in notes] for notes in (folder.notes(), folder.logs())] == [
        ["MEMORY.md"],
        ["memory/2026-10-01.md"],
    ]
    assert not any(folder.owns(StoreId(claw.workspace / name)) for name in ("AGENTS.md", "project/notes.md"))


def test_workspaces_are_found_through_json5_includes_and_variables(claw, tmp_path):
    (claw.home / ".env").write_text(f"DESK={tmp_path}\n")
    (claw.home / "openclaw.json").write_text("{ // mine\n agents: { $include: './agents.json5', }, }")
    (claw.home / "agents.json5").write_text(
        "{defaults: {workspace: '~/claw'}, entries: {a: {}, b: {default: true}, c: {workspace: '${DESK}/c'},"
        " d: {workspace: '~/claw'}}}"
    )
    expected = [(Path.home() / "claw", False), (Path.home() / "claw/a", True), (tmp_path / "c", True)]
    assert [(each.path, bool(each.scope.project)) for each in folders(claw)] == expected


def test_the_usual_home_follows_openclaws_variables_which_say_nothing_of_another_home(claw, monkeypatch, tmp_path):
    assert Agent.usual_home() == Path.home() / ".openclaw"
    monkeypatch.setenv("OPENCLAW_HOME", str(tmp_path))
    monkeypatch.setenv("OPENCLAW_PROFILE", "work")
    monkeypatch.setenv("OPENCLAW_WORKSPACE_DIR", str(tmp_path / "desk"))
    assert (Agent.usual_home(), folders(claw)[0].path) == (tmp_path / ".openclaw-work", claw.workspace)
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(claw.home))
    assert (Agent.usual_home(), folders(claw)[0].path) == (claw.home, tmp_path / "desk")


@pytest.mark.parametrize("text", ["{token: 'hunter2hunter2", "[]", "{$include: 'openclaw.json'}", "{$include: 'gone'}"])
def test_settings_that_cannot_be_read_are_an_error_that_quotes_none_of_them(claw, text):
    (claw.home / "openclaw.json").write_text(text)
    with pytest.raises(SintesisError) as error:
        folders(claw)
    assert "hunter2" not in str(error.value)


_COMMENTS = st.sampled_from(
    [
        "",
        "<!-- observed: 2026-01-01 | status: active -->\n\n",
        "<!-- observed: 2025-01-01 | status: superseded -->\n",
        "<!-- openclaw-memory-promotion:memory:memory/2026-06-08.md:6:8 -->\n",
    ]
)
_ITEMS = st.sampled_from(
    ["- item", "- item [score=0.8 recalls=1]", "- item\n  <!-- importance: 3 -->", "- item\n  more"]
)


@given(st.lists(st.tuples(_COMMENTS, _ITEMS, st.sampled_from(["\n", "\n\n"])), min_size=1, max_size=6), st.data())
def test_removing_an_entry_leaves_every_other_as_current_or_superseded_as_it_was(parts, data):
    def state(note, blocks):
        return [(block.text, block in note.superseded) for block in blocks]

    note = MemoryNote(StoreId("/w/USER.md"), "".join(map("".join, parts)))
    gone = data.draw(st.sampled_from(note.blocks))
    left = note.rewritten({gone: ""})
    assert state(left, left.blocks) == state(note, [block for block in note.blocks if block != gone])
    assert "<!--" not in left.rewritten(dict.fromkeys(left.blocks, "")).content
