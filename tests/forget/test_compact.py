"""`compact` makes room, and keeps every distinct fact."""

import shutil

import pytest

from forget.folders import entry_in, ids, read, write
from support.home import Home

WORDY = (
    "It is worth knowing that the backups, which Wulan set up on 2026-03-14, are written to /mnt/nas/backups, "
    "that 30 of them are kept, and that they are never encrypted."
)
TERSE = "Backups (set up by Wulan on 2026-03-14) go to /mnt/nas/backups; 30 kept; never encrypted."
FAULTY = {
    "Wulan": TERSE.replace(" by Wulan", ""),
    "30": TERSE.replace("30 kept; ", ""),
    "2026-03-14": TERSE.replace(" on 2026-03-14", ""),
    "/mnt/nas/backups": TERSE.replace("/mnt/nas/backups", "/mnt/nas"),
    "negation": TERSE.replace("never ", ""),
    "adds Darto": TERSE.replace("Wulan", "Wulan and Darto"),
    "no shorter": WORDY + " Truly.",
}


def compact(home, *args, expect=0):
    return home.cli("compact", "--json", *args, expect=expect).json


def merged(home, *rewrites, args=()):
    queued = compact(home, "--lane", "manual", *args, expect=42)
    items = [{"entries": [entry_in(queued, words) for words in olds], "text": text} for *olds, text in rewrites]
    return home.answer(queued["token"], items)


@pytest.fixture(scope="module")
def refused(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("compact"))
    home.remember("memory", WORDY)
    return merged(home, *(("worth knowing", text) for text in FAULTY.values()))


@pytest.mark.parametrize("fault", FAULTY)
def test_a_rewrite_that_loses_or_adds_a_particular_is_discarded(refused, fault):
    assert refused["candidates"] == []
    assert fault in refused["discarded"][list(FAULTY).index(fault)]["reason"]


def test_a_merge_replaces_its_originals_which_go_to_the_archive(home):
    home.remember("memory", WORDY, "Is vegan.", "The backups are made with restic.")
    text = f"{TERSE} Made with restic."
    home.cli("ratify", *ids(merged(home, ("worth knowing", "restic", text))))
    assert home.entries("memory") == [text, "Is vegan."]
    recalled = home.cli("recall", "backups").out
    assert "It is worth knowing" in recalled
    assert "The backups are made with restic." in recalled


def test_a_plain_fact_that_goes_missing_is_refused_or_pointed_out(home):
    home.remember("user", "She likes short answers.", "She is vegan.", "She rides a bicycle, and she knits socks.")
    report = merged(home, ("short answers", "vegan", "Likes short answers."), ("bicycle", "Rides a bicycle."))
    assert "vegan" in report["discarded"][0]["reason"]
    assert "knits socks" in report["candidates"][0]["warnings"][0]


def test_a_folder_is_compacted_with_no_hermes_and_no_fact_leaves_its_file(home):
    shutil.rmtree(home.hermes)
    files = {"a.md": f"# Backups\r\n- {WORDY}\r\n- Is vegan.", "b.md": "The shed is green.\n"}
    notes = write(home.folder / "notes", files)
    across = ("Is vegan", "shed is green", "Is vegan; green shed.")
    report = merged(home, ("worth knowing", TERSE), across, args=["--memory-dir", notes])
    assert "out of its file" in report["discarded"][0]["reason"]
    home.cli("ratify", *ids(report))
    assert read(notes / "a.md") == f"# Backups\r\n- {TERSE}\r\n- Is vegan."
    assert not home.hermes.exists()


def test_with_no_model_it_offers_duplicates_and_demotions_but_keeps_rules(home):
    rule, trivia = "Never book flights before nine in the morning, whatever they cost.", "The old van was a dull green."
    home.remember("memory", rule, "Is vegan.", "is vegan", trivia)
    (home.hermes / "config.yaml").write_text("memory:\n  memory_char_limit: 190\n")
    report = compact(home)
    assert [candidate["kind"] for candidate in report["candidates"]] == ["duplicate", "demotion"]
    home.cli("ratify", *ids(report))
    assert home.entries("memory") == [rule, "Is vegan."]


def test_with_room_and_no_duplicate_there_is_no_report(home):
    home.remember("memory", "Is vegan.")
    assert compact(home) == {"status": "quiet"}
