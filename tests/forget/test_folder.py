"""`forget` on the folder with planted traps, with no model."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from forget.folders import FILES, forget, ids, read, write
from support.home import Home, snapshot


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    """Everything accepted at once, on a machine with no Hermes. Tests only read it."""
    home = Home(tmp_path_factory.mktemp("done"))
    shutil.rmtree(home.hermes)
    notes = write(home.folder / "notes")
    before = snapshot(notes)
    report = forget(home, "--memory-dir", notes)
    proposed = snapshot(notes)
    said = home.cli("ratify", *ids(report)).out
    return SimpleNamespace(home=home, notes=notes, before=before, proposed=proposed, report=report, said=said)


def without(name, *pieces):
    content = FILES[name]
    for piece in pieces:
        assert content.count(piece) == 1
        content = content.replace(piece, "")
    return content


def test_forget_only_proposes(done):
    assert done.proposed == done.before


def test_it_needs_no_hermes_and_makes_no_hermes_home(done):
    assert not done.home.hermes.exists()


def test_only_files_wholly_about_the_topic_are_removed(done):
    assert set(done.before) - set(snapshot(done.notes)) == {"project_beehive_sensor.md", "hive-firmware.md"}


def test_a_file_named_for_the_topic_among_others_loses_only_that_section(done):
    section = "## Beehive sensor\n\nThe mast stands by the east fence.\n\n- Status: waiting for parts\n"
    expected = FILES["beehive_sensor_and_garden.md"].replace(section, "\n\n").replace("Beehive sensor and g", "g")
    assert read(done.notes / "beehive_sensor_and_garden.md") == expected


def test_a_mixed_file_keeps_its_other_sentences_its_mark_its_crlf_and_its_missing_newline(done):
    assert read(done.notes / "user_hobbies.md") == (
        '\ufeff---\r\nname: Hobbies\r\ndescription: "Chess and pottery"\r\nmetadata:\r\n  type: user\r\n---\r\n\r\n'
        "Plays chess on Thursdays at the library. Pottery class is on Monday evenings.\r\n\r\n"
        "Weekend plans: hiking and baking.\r\n\r\n"
        "Related: [[workshop]]"
    )


def test_a_table_row_goes_whole_an_item_takes_its_subitems_and_a_dead_link_leaves_its_words(done):
    row, item = "| low | spares for beehive sensors. Mostly cells |\n", "- Beehive-sensor leftovers\n"
    expected = without("workshop.md", row, item, "  - three load cells\n", "[", "](hive-firmware.md)")
    assert read(done.notes / "workshop.md") == expected


def test_a_bystander_with_the_same_words_apart_or_a_link_to_a_mixed_file_is_untouched(done):
    assert read(done.notes / "reference_door_sensor.md") == FILES["reference_door_sensor.md"]


def test_a_lesson_that_links_to_a_doomed_file_loses_only_the_link(done):
    assert read(done.notes / "feedback_batteries.md") == without("feedback_batteries.md", "[[", "]]")


def test_a_lesson_inside_a_doomed_file_stays_under_its_headings_and_the_rest_goes(done):
    gone = ["The gateway is an RFM95 on the attic Pi, at 868 MHz.\n", "## Parts\n"]
    expected = without("beehive_sensor_radio.md", *gone, "- Two spare antennas are in the blue box.\n")
    assert read(done.notes / "beehive_sensor_radio.md") == expected


def test_gravestones_are_listed_with_a_warning(done):
    kept = {c["target"]: c for c in done.report["candidates"] if c["action"] == "none"}
    assert set(kept) == {"feedback_batteries.md", "beehive_sensor_radio.md"}
    assert "Wet hedges" in kept["beehive_sensor_radio.md"]["old_text"]
    assert read(Path(done.report["report"])).count("A gravestone") == 2


def test_the_index_loses_the_lines_of_removed_files_and_keeps_a_link_to_every_other(done):
    lines = FILES["MEMORY.md"].splitlines(keepends=True)
    expected = without("MEMORY.md", lines[2], lines[3], "Beehive sensor and ", "the beehive sensor, ")
    assert read(done.notes / "MEMORY.md") == expected


def test_the_report_lists_the_links_that_a_removal_cleans(done):
    [removal] = [c for c in done.report["candidates"] if c["target"] == "project_beehive_sensor.md"]
    assert {link["target"] for link in removal["links"]} == {"MEMORY.md", "feedback_batteries.md", "user_hobbies.md"}


def test_removed_files_lie_in_the_trash_under_names_that_no_agent_loads(done):
    trash = done.notes / ".trash"
    assert not list(trash.rglob("*.md"))
    assert read(next(trash.glob("*/hive-firmware.md*"))) == FILES["hive-firmware.md"]


def test_the_manifest_holds_each_cut_word_for_word(done):
    manifest = json.loads(read(next(done.notes.glob(".trash/*/manifest.json"))))
    cuts = [cut for file in manifest["files"] for cut in file["cuts"]]
    assert {"was": "Related: [[Hive scale]], [[workshop]]", "now": "Related: [[workshop]]"} in cuts
    assert {"was": "  - three load cells", "now": None} in cuts


def test_it_ends_by_saying_what_went_how_to_get_it_back_and_what_is_out_of_reach(done):
    for words in ("hive-firmware.md", "sintesis undo", "sintesis restore --trash", "transcripts", "history", "chat"):
        assert words in done.said


def test_the_trash_alone_restores_the_folder_to_the_byte(done, home):
    moved = shutil.copytree(done.notes, home.folder / "moved")
    assert not home.ours.exists()
    home.cli("restore", "--trash", moved)
    assert snapshot(moved) == done.before


def test_accepting_some_ids_leaves_the_rest_whole_and_open_and_undo_restores_the_bytes(home, notes):
    before, report = snapshot(notes), forget(home, "--memory-dir", notes)
    first = ids(report, "hive-firmware.md", "user_hobbies.md")
    home.cli("ratify", *first)
    assert "[[Hive scale]]" in read(notes / "user_hobbies.md")
    assert "(project_beehive_sensor.md)" in read(notes / "MEMORY.md")
    assert "hive-firmware" not in read(notes / "MEMORY.md")
    home.cli("ratify", *(label for label in ids(report) if label not in first))
    assert not (notes / "project_beehive_sensor.md").exists()
    home.cli("undo")
    home.cli("undo")
    assert snapshot(notes) == before


def test_a_topic_file_changed_after_the_report_is_not_removed(home, notes):
    report = forget(home, "--memory-dir", notes)
    write(notes, {"hive-firmware.md": FILES["hive-firmware.md"] + "\nThe dentist is on Friday.\n"})
    before = snapshot(notes)
    assert "changed since" in home.cli("ratify", *ids(report), expect=1).err
    assert snapshot(notes) == before


def test_nothing_is_cut_if_the_manifest_cannot_be_written(home, notes):
    report = forget(home, "--memory-dir", notes)
    (notes / ".trash").write_text("a file in the way")
    before = snapshot(notes)
    home.cli("ratify", *ids(report), expect=1)
    assert snapshot(notes) == before


def test_a_folder_that_is_not_named_is_not_searched(home, notes):
    assert forget(home)["status"] == "quiet"


def test_a_setting_can_name_the_folder(home, notes):
    home.configure(f"memory_dir = '{notes}'")
    assert ids(forget(home), "hive-firmware.md")


def test_a_missing_folder_is_refused_by_name(home):
    assert "nowhere" in home.cli("forget", "bees", "--memory-dir", home.folder / "nowhere", expect=1).err


def test_a_gravestone_is_added_on_request_and_outlives_the_next_forget(home, notes):
    home.cli("ratify", *ids(forget(home, "--memory-dir", notes, "--gravestone")))
    assert read(notes / "MEMORY.md").splitlines()[-1].startswith("- beehive sensor: abandoned on 20")
    assert ids(forget(home, "--memory-dir", notes)) == []
