"""What recovery says and keeps, where its evidence is missing, and where a folder or home has moved."""

import shutil
import subprocess

import pytest

from ratify.faults import FORKING, Killer, before_rename, killed
from ratify.rig import FACTS, MEMORY, PEANUTS, SURABAYA, USER, WEEK, Scene
from release.released import RELEASE, serving
from support.home import snapshot
from support.real_hermes import RealHermes

pytestmark = FORKING
RATIFY = ("ratify", "A1", "B1", "B2")
NOTES = {
    "MEMORY.md": b"- [Kiln](kiln.md) - a build\n- [Shed](shed.md) - tools\n",
    "kiln.md": b"The kiln has 40 bricks.\n",
}
NOTES["shed.md"] = b"The shed has a lathe.\n"


def kinds(home):
    return [change["kind"] for change in reversed(home.cli("log", "--json").json["changes"])]


def forget_the_kiln(home, folder):
    folder.mkdir()
    for name, content in NOTES.items():
        (folder / name).write_bytes(content)
    home.cli("forget", "kiln", "--memory-dir", folder)
    return folder


@pytest.fixture
def notes(home):
    """A folder, and an F1 that removes one of its notes and then the index's line."""
    return forget_the_kiln(home, home.folder / "notes")


@pytest.fixture
def halfway(week):
    """USER.md is written, and MEMORY.md is not."""
    assert killed(week, before_rename("MEMORY.md"), *RATIFY)
    assert (week.entries("user"), week.entries("memory")) == ([SURABAYA, *USER[1:], PEANUTS], MEMORY)
    return week


def test_a_roll_back_is_told_logged_and_archived_and_allows_a_retry(halfway):
    halfway.remember("user", *halfway.entries("user"), "Has a cat.")
    assert "was rolled back. Run that command again" in halfway.cli("status").err
    assert halfway.entries("user") == [*USER, "Has a cat."]
    assert kinds(halfway) == ["first", "interrupted", "outside", "recovery"]
    assert halfway.git("show", "HEAD:USER.md") == halfway.file("user").read_text()
    assert [found["reason"] for found in halfway.recalled("peanuts")] == ["an interrupted change was rolled back"]
    assert "no change to undo" in halfway.cli("undo", expect=1).err
    assert halfway.cli(*RATIFY, "--json").json["status"] == "applied"


def test_what_our_text_replaced_stays_out_once_someone_has_corrected_ours(halfway):
    halfway.remember("user", "Lives in Malang.", *USER[1:], PEANUTS)
    assert "changed the same part of USER.md" in halfway.cli("status").err
    assert halfway.entries("user") == ["Lives in Malang.", *USER[1:]]
    assert halfway.recalled("Bandung") and "changed the same part of USER.md" in halfway.cli("log").out


@pytest.mark.parametrize("lost", ["*.staged/*", "*.staged/README"])
def test_without_its_evidence_recovery_keeps_both_versions_and_says_so(halfway, lost):
    for path in list((halfway.hermes / "memories").glob(lost)):
        path.unlink()
    halfway.remember("memory", MEMORY[1])
    before = halfway.entries("user"), halfway.entries("memory")
    assert halfway.cli("status").err.count("both versions are kept") == 2
    assert (halfway.entries("user"), halfway.entries("memory")) == before
    assert halfway.recalled("Bandung") and halfway.recalled("nginx")


def after_the_facts(home):
    def is_committed(event, paths):
        return event == "os.remove" and paths[0].endswith("README")

    assert killed(home, Killer(only=is_committed), "ratify", "A3", "B1")
    assert "Joana Lima is the vet." in home.facts()


def test_hermes_works_on_a_fact_store_that_bears_our_mark_and_its_own_row_is_kept(fact_week):
    after_the_facts(fact_week)
    again = "    facts.remove_fact(facts.add_fact(given))\n    facts.add_fact(given)"
    RealHermes(fact_week.hermes, numpy=True).python(FACTS + again, "Joana Lima is the vet.")
    fact_week.cli("status")
    assert fact_week.facts() == ["Lives in Bandung.", "Maria Santos runs the bakery", "Joana Lima is the vet."]


def test_a_fact_store_that_has_gone_does_not_block_the_roll_back(fact_week):
    after_the_facts(fact_week)
    for path in fact_week.hermes.glob("memory_store.db*"):
        path.unlink()
    fact_week.cli("status")
    assert fact_week.entries("user") == USER and not list(fact_week.hermes.glob("memory_store.db*"))


def test_a_note_written_while_the_change_is_staged_is_not_overwritten(home, notes, monkeypatch):
    monkeypatch.setattr("sintesis.writing.trash.fill", lambda files: files and (notes / "MEMORY.md").write_text("New."))
    assert "has just written to notes/MEMORY.md" in home.cli("ratify", "F1", expect=1).err
    assert snapshot(notes) == NOTES | {"MEMORY.md": b"New."}


def test_a_folder_that_is_rolled_back_whole_keeps_no_trash(home, notes):
    assert killed(home, before_rename("notes/MEMORY.md"), "ratify", "F1")
    home.cli("status")
    assert {path.name: path.read_bytes() for path in notes.iterdir()} == NOTES


def test_a_removed_note_whose_name_was_taken_stays_in_the_trash_and_the_archive(home, notes):
    assert killed(home, before_rename("notes/MEMORY.md"), "ratify", "F1")
    (notes / "kiln.md").write_text("Another.")
    assert home.recalled("--forgotten", "bricks") and (notes / "kiln.md").read_text() == "Another."
    assert [path.read_bytes() for path in notes.glob(".trash/*/kiln.md.trashed")] == [NOTES["kiln.md"]]


GOING_BACK = {"undo": ["undo"], "restore": ["restore", 1, 2], "recovery": ["status"]}


def change_the_folder(home, way):
    if way == "recovery":
        assert killed(home, before_rename("notes/MEMORY.md"), "ratify", "F1")
    else:
        home.cli("ratify", "F1")


@pytest.mark.parametrize("way", GOING_BACK)
def test_a_folder_is_followed_to_the_setting(home, notes, way):
    change_the_folder(home, way)
    moved = notes.rename(notes.with_name("elsewhere"))
    home.cli(*GOING_BACK[way], env={"SINTESIS_MEMORY_DIR": str(moved)})
    assert snapshot(moved).keys() == NOTES.keys() and b"kiln.md" in snapshot(moved)["MEMORY.md"]
    assert not notes.exists()


@pytest.mark.parametrize("way", GOING_BACK)
def test_a_folder_is_followed_when_it_moves_with_the_homes(tmp_path, way):
    home = Scene(tmp_path / "old")
    forget_the_kiln(home, home.folder / "notes")
    change_the_folder(home, way)
    moved = Scene(home.folder.rename(tmp_path / "new"))
    moved.cli(*GOING_BACK[way])
    assert snapshot(moved.folder / "notes").keys() == NOTES.keys() and not home.folder.exists()


@pytest.mark.parametrize("way", ["undo", "restore"])
def test_a_folder_that_is_gone_is_refused_and_no_other_is_taken_for_it(home, notes, way):
    change_the_folder(home, way)
    moved = notes.rename(notes.with_name("elsewhere"))
    (other := home.hermes / "notes").mkdir()
    assert "restore --trash" in home.cli(*GOING_BACK[way], env={"SINTESIS_MEMORY_DIR": str(other)}, expect=1).err
    assert not notes.exists() and not list(other.iterdir())
    home.cli("restore", "--trash", moved)
    assert snapshot(moved) == NOTES and "(undone by change" in home.cli("log").out


def test_a_pending_change_in_a_folder_that_is_gone_blocks_nothing_and_loses_nothing(home, notes):
    change_the_folder(home, "recovery")
    moved = notes.rename(notes.with_name("elsewhere"))
    assert f"The folder {notes} is gone" in home.cli("status").err
    assert not home.cli("status").err and not notes.exists()
    assert home.recalled("--forgotten", "bricks")
    home.cli("restore", "--trash", moved)
    assert snapshot(moved) == NOTES


def test_a_home_that_moved_with_a_change_pending_is_recovered_in_its_new_place(halfway, tmp_path_factory):
    moved = halfway.copy_to(tmp_path_factory.mktemp("moved"))
    shutil.rmtree(halfway.hermes)
    assert "--hermes-home" in halfway.cli("status", expect=1).err and not halfway.hermes.exists()
    moved.cli("status")
    assert moved.entries("user") == USER


class TestLeftByTheFirstRelease:
    @pytest.fixture
    def home(self, tmp_path):
        """The release has reported, and was killed between USER.md and MEMORY.md."""
        with serving() as release:
            old = Scene(tmp_path, runner=release)
            old.remember("user", *USER)
            old.remember("memory", *MEMORY)
            old.propose(*WEEK)
        script = (
            "import os, sys; from sintesis.cli import main\n"
            "is_time = lambda event, args: event == 'os.rename' and str(args[1]).endswith('MEMORY.md')\n"
            "sys.addaudithook(lambda *call: is_time(*call) and os.kill(os.getpid(), 9))\n"
            "main()"
        )
        command = [RELEASE / "venv" / "bin" / "python", "-I", "-c", script, *RATIFY]
        assert subprocess.run(command, env=old.env).returncode == -9 and PEANUTS in old.entries("user")
        old.remember("memory", MEMORY[1])
        return Scene(tmp_path)

    def test_its_unrenamed_file_shows_how_far_it_came(self, home):
        home.cli("status")
        assert (home.entries("user"), home.entries("memory")) == (USER, MEMORY[1:])
        assert snapshot(home.hermes / "memories").keys() == {"USER.md", "MEMORY.md"}

    def test_without_that_file_memory_is_left_as_it_is(self, home):
        next((home.hermes / "memories").glob(".sintesis-*.tmp")).unlink()
        before = home.memory()
        assert "both versions are kept" in home.cli("status").err
        assert home.memory() == before and home.recalled("Bandung")
