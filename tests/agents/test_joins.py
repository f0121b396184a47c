"""What a report or a change may still do once an agent is unlisted, moved or broken, and how a note hangs together."""

import pytest

from support.home import edited, new, stale
from support.three import MOVED, PNPM, decisions

PORT = "the staging database is on port 5544"


def unlist_claude(three):
    three.home.configure(three.claw.table)


def test_a_correction_leaves_the_copies_of_an_agent_that_has_been_unlisted(three):
    three.lives_in_leeds()
    three.home.say(MOVED)
    three.home.report(edited("Name: Nadia", MOVED, Leeds="Sheffield"))
    unlist_claude(three)
    assert "no longer listed" in three.home.cli("ratify", "B1").out
    assert three.holding("Sheffield") == {"hermes/USER.md", "claw/USER.md"}


@pytest.mark.parametrize("label", ["A1", "B1"])
def test_a_candidate_for_an_agent_that_has_been_unlisted_is_refused(three, label):
    three.uses_npm()
    three.claude.say(f"{PNPM}, and {PORT}", project="kiln")
    three.home.report(new("Staging is on port 5544.", PORT, "memory"), edited("a lock file", PNPM, npm="pnpm"))
    unlist_claude(three)
    before = three.files()
    assert "init --agent claude-code" in three.home.cli("ratify", label, expect=1).err
    assert three.files() == before


@pytest.mark.parametrize("command", [["undo"], ["restore", "1"]])
def test_nothing_is_put_back_into_an_agent_until_it_is_listed_again(three, command):
    three.claude.remember("kiln", "editor", "Uses vim for Python.", "which editor")
    three.home.cli("edit", "vim", "--to", "Helix")
    unlist_claude(three)
    assert "no longer listed" in three.home.cli(*command, expect=1).err
    assert not three.holding("vim")
    three.configure()
    three.home.cli(*command)
    assert three.holding("vim")


def test_broken_settings_of_one_agent_hold_up_no_change_to_another(three):
    three.lives_in_leeds()
    before = three.files()
    three.home.cli("add", "Keeps bees.", "--target", "user", "--everywhere")
    (three.claw.home / "openclaw.json").write_text("{oops")
    assert "openclaw.json" in three.home.cli("doctor", expect=1).out
    three.home.cli("undo")
    assert three.files() == before


def test_a_moved_home_is_followed_by_undo_and_is_not_made_again_by_a_report(three):
    three.claude.remember("kiln", "editor", "Uses vim for Python.")
    three.claude.say(PORT, project="kiln")
    three.home.report(new("Staging is on port 5544.", PORT, "memory"))
    three.home.cli("add", "Releases go out on Fridays.", "--target", "claude-code:kiln")
    old, table = three.claude.path, three.claude.table
    moved = old.rename(old.with_name("moved"))
    three.home.configure(table.replace(str(old), str(moved)))
    assert "run --again" in three.home.cli("ratify", "A1", expect=1).err
    three.home.cli("undo")
    assert not old.exists()
    assert sorted(path.name for path in moved.glob("projects/*/memory/*.md")) == ["MEMORY.md", "editor.md"]


def test_a_project_whose_path_is_unknown_is_named_by_its_last_part(three):
    memory = three.claude.path / "projects" / "-gone-kiln" / "memory"
    memory.mkdir(parents=True)
    (memory / "MEMORY.md").write_text("# Memory\n")
    three.home.cli("add", "Releases go out on Fridays.", "--target", "claude-code:kiln")
    assert three.holding("Fridays") == {"kiln/MEMORY.md", "kiln/releases-go-out.md"}


@pytest.mark.parametrize("order", [1, -1])
def test_the_models_words_for_a_note_and_for_its_index_line_both_stand(three, order):
    three.claude.remember("kiln", "packages", "This repo uses npm; commit package-lock.json.", "npm for everything")
    three.claude.say(PNPM, project="kiln")
    body = "This repo uses pnpm; commit the lock file."
    answer = [stale("[Packages]", PNPM, "- [Packages](packages.md) — always pnpm"), stale("This repo", PNPM, body)]
    (candidate,) = decisions(three.home.report(*answer[::order]))
    assert candidate["text"] == body
    three.home.cli("ratify", "B1")
    assert three.lines_with("pnpm") == [
        "- [Packages](packages.md) — always pnpm",
        body,
        "description: always pnpm",
    ]


def test_a_sentence_that_replaces_an_index_line_is_not_set_into_the_middle_of_its_note(three):
    three.claude.remember("kiln", "packages", "This project uses npm.", "uses npm")
    three.claude.say(PNPM, project="kiln")
    three.home.report(edited("[Packages]", PNPM, **{"uses npm": "We use pnpm now"}))
    three.home.cli("ratify", "B1")
    assert three.files()["kiln/packages.md"].endswith("\n\nWe use pnpm now.\n")


@pytest.mark.parametrize(("name", "after"), [("Lives in Leeds", "Lives in Sheffield"), ("leeds", "leeds")])
def test_a_notes_title_is_corrected_but_not_a_name_that_links_use(three, name, after):
    file = three.claude.remember("kiln", "home", "The user lives in Leeds.", "home town", "user")
    file.write_text(file.read_text().replace("name: home", f"name: {name}"))
    three.home.say(MOVED)
    three.home.report(edited("The user lives", MOVED, Leeds="Sheffield"))
    three.home.cli("ratify", "B1")
    assert f"name: {after}\n" in file.read_text()


def test_a_purge_does_not_look_for_the_name_of_a_note_that_is_gone(three):
    three.claude.remember("kiln", "zorbo", "Zorbo is the cat.")
    three.home.cli("forget", "Zorbo", "--lane", "local")
    three.home.cli("ratify", "F1")
    assert three.home.cli("forget", "Zorbo", "--purge", "--yes", "--json").json["still_in"] == []


@pytest.mark.parametrize(
    ("index", "line"),
    [
        ("MEMORY.md", "- [Profile](profile.md) — nurse in {}"),
        ("MEMORY.md", "- 🔴 [Profile](profile.md) — nurse, {}, night shifts"),
        ("MEMORY.md", "- **[Profile](profile.md)** — nurse; {}"),
        ("MEMORY.md", "1. Nurse, home is {} → [more](profile.md)"),
        ("MEMORY.md", "| [Profile](profile.md) | nurse in {} |"),
        ("MEMORY.md", "- [[profile]] — nurse, {}"),
        ("MEMORY-more.md", "- [Profile](profile.md) — nurse, {}"),
    ],
)
def test_an_index_line_follows_its_note_whatever_its_form(three, index, line):
    file = three.claude.remember("kiln", "profile", "The user is a nurse. The user lives in Leeds.", "who", "user")
    file.with_name(index).write_text(line.format("Leeds") + "\n")
    three.home.say(MOVED)
    three.home.report(edited("The user is a nurse", MOVED, Leeds="Sheffield"))
    three.home.cli("ratify", "B1")
    assert file.with_name(index).read_text() == line.format("Sheffield") + "\n"


def test_an_index_line_that_says_more_than_its_note_outlives_it_with_a_warning(three):
    file = three.claude.remember("kiln", "home", "The user lives in Leeds.", "home town", "user")
    file.with_name("MEMORY.md").write_text(line := "- Works nights; Leeds, see [home](home.md)\n")
    three.home.say(MOVED)
    (candidate,) = decisions(three.home.report(stale("The user lives", MOVED)))
    assert any("Works nights" in warning for warning in candidate["warnings"])
    three.home.cli("ratify", "B1")
    assert three.claude.index("kiln") == line


def test_a_purge_does_not_claim_to_have_searched_an_agent_whose_settings_are_broken(three):
    three.claw.remember("USER.md", "Has a cat called Zorbo.")
    three.home.cli("add", "Zorbo eats fish.", "--target", "user")
    three.home.cli("undo")
    (three.claw.home / "openclaw.json").write_text("{oops")
    done = three.home.cli("forget", "Zorbo", "--lane", "local", "--purge", "--yes", expect=1)
    assert f"  {three.claw.home}" in done.out
    assert "found no copy" not in done.out


def test_compact_moves_no_more_of_an_index_with_many_sections_than_it_must(three):
    for n in range(120):
        file = three.claude.remember("kiln", f"bed{n}", f"Bed {n} has leeks.")
    lines = three.claude.index("kiln").splitlines(keepends=True)
    sections = (f"## Part {n}\n\n{lines[n]}{lines[n + 1]}\n" for n in range(0, 120, 2))
    file.with_name("MEMORY.md").write_text("".join(sections))
    three.home.cli("compact", "--lane", "local")
    three.home.cli("ratify", "M1")
    assert three.claude.index("kiln").count("\n") == pytest.approx(160, abs=5)  # to within a section
