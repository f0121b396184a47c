"""`forget --purge`. The secrets here are invented."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from types import SimpleNamespace

import pytest

from forget.folders import forget, ids, read, write
from support.home import Home, new, snapshot
from support.real_hermes import RealHermes

CASES = {
    "by the secret, which redaction hides": ("Zx9kq27Lm44", "Zx9kq27Lm44", "wifi password"),
    "by its label, where redaction misses it": ("marmalade", "shed word", "shed word"),
}


def holding(secret, *folders):
    """The files with the secret in their name or bytes, and git's objects, unpacked."""
    wanted = secret.lower().encode()
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    found = [str(path) for path in files if wanted in (bytes(path) + path.read_bytes()).lower()]
    for git in (git for folder in folders for git in folder.rglob(".git")):
        command = ["git", "--git-dir", git, "cat-file", "--batch-all-objects", "--batch"]
        found += [str(git)] * (wanted in subprocess.run(command, capture_output=True, check=True).stdout.lower())
    return found


@pytest.fixture(scope="module", params=CASES)
def purged(request, tmp_path_factory):
    """The secret gets into a prompt, reports, the archive, the history and the trash, beside unrelated changes."""
    secret, topic, label = CASES[request.param]
    home = Home(tmp_path_factory.mktemp("purge"))
    files = {
        "house.md": f"The van is green.\r\n\r\nBins go out on Monday. The {label} is {secret}.\r\n",
        f"{label.replace(' ', '_')}.md": f"Lesson: never text it.\n\nThe {label} is {secret}.\n",
    }
    notes, reports = write(home.folder / "notes", files), home.folder / "reports"
    home.configure(f"memory_dir = '{notes}'\nreports_dir = '{reports}'")
    home.remember("memory", f"The {label} is {secret}.", "Is vegan.", f"Guests get in with {secret}.")
    home.say(f"remember {secret} for me. also I have a cello")
    home.report(new("Has a cello.", "I have a cello", target="memory"))
    cello = home.cli("ratify", "A1", "--json").json["change"]
    home.cli("ratify", *ids(forget(home, topic="van")))
    first = forget(home, "--purge", topic=topic)
    removal = home.cli("ratify", *ids(first), "--json").json["change"]
    places = (home.ours, notes, reports)
    before = holding(secret, *places)
    refusal = home.cli("forget", topic, "--purge", stdin="n\n", expect=1)
    unconfirmed = holding(secret, *places)
    said = home.cli("forget", topic, "--purge", stdin="y\n")
    return SimpleNamespace(**locals(), after=holding(secret, *places))


def test_the_secret_leaves_memory_even_where_it_stands_without_its_label(purged):
    assert holding(purged.secret, purged.home.hermes / "memories") == []


def test_no_byte_is_left_in_our_home_the_git_objects_the_reports_or_the_trash(purged):
    assert all(any(place in path for path in purged.before) for place in ("sintesis.db", ".git", ".trash"))
    assert purged.after == []


def test_unconfirmed_it_erases_nothing(purged):
    assert "can't be undone" in purged.refusal.err
    assert purged.unconfirmed == purged.before


def test_it_says_what_it_cannot_reach(purged):
    assert "transcripts" in purged.said.out


def test_the_change_that_held_the_secret_cannot_be_undone(purged):
    assert "purge" in purged.home.cli("undo", purged.removal, expect=1).err


def test_an_unrelated_change_to_the_same_file_can_still_be_undone(purged):
    purged.home.cli("undo", purged.cello)
    assert purged.home.entries("memory") == ["Is vegan."]


def test_an_unrelated_cut_can_still_be_restored_from_the_trash(purged, home):
    notes = shutil.copytree(purged.notes, home.folder / "copy")
    home.cli("restore", "--trash", notes)
    assert read(notes / "house.md") == "The van is green.\r\n\r\nBins go out on Monday.\r\n"


def test_every_command_still_works_and_none_brings_the_secret_back(purged):
    home = purged.home
    for command in (["status"], ["log"], ["recall", "van", "--forgotten"], ["ratify"], ["compact"]):
        home.cli(*command)
    home.say("I have a banjo", week=1)
    assert home.report(new("Has a banjo.", "have a banjo"), week=1)["candidates"]
    assert holding(purged.secret, *purged.places) == []


def test_nothing_is_erased_while_memory_holds_it_and_no_model_is_asked(home):
    home.remember("memory", "The gate code is 4471-9902.")
    before = snapshot(home.hermes)
    said = home.cli("forget", "gate code", "--purge", "--yes", "--lane", "manual").out
    assert "Nothing is erased yet" in said
    assert snapshot(home.hermes) == before
    assert not (home.ours / "jobs").exists()


def test_an_entry_that_the_user_keeps_does_not_hold_the_purge_up_and_is_named(home):
    home.remember("memory", "The gate code is 4471-9902.")
    home.remember("user", "Wants the gate code changed yearly.")
    forget(home, "--purge", topic="gate code")
    home.cli("ratify", "F1", "--reject", "F2")
    assert forget(home, "--purge", "--yes", topic="gate code") == {"status": "purged", "still_in": ["USER.md"]}
    assert holding("4471-9902", home.ours) == []


def test_a_secret_with_punctuation_is_found_in_front_matter_code_and_prose(home):
    secret = 'b"l\\ue. Fox;é*9'
    notes = write(home.folder / "notes", {"a.md": f"---\nname: Keys\nhint: {secret}\n---\n```\nP={secret}\nls\n```\n"})
    home.configure(f"memory_dir = '{notes}'")
    home.remember("memory", f"Is vegan.\nUse {secret} to get in.")
    home.cli("ratify", *ids(forget(home, "--purge", topic=secret)))
    forget(home, "--purge", "--yes", topic=secret)
    assert read(notes / "a.md") == "---\nname: Keys\n---\n```\nls\n```\n"
    assert home.entries("memory") == ["Is vegan."]
    assert holding("Fox;", home.ours, notes) == []


def test_a_topic_that_looks_like_a_secret_needs_purge(home):
    key = "ghp_" + "a1B2c3" * 6
    assert "--purge" in home.cli("forget", key, expect=1).err
    assert holding(key, home.ours) == []


def out_of_memory(home, topic):
    home.cli("ratify", *ids(forget(home, "--purge", topic=topic)))


def erase(home, topic, expect=0):
    return home.cli("forget", topic, "--purge", "--yes", expect=expect).out


def test_all_that_will_go_is_listed_before_the_question_without_the_secret(purged):
    listing = purged.refusal.out
    assert all(place in listing for place in ("archive entry", ".trash", "history", "can no longer be undone"))
    assert purged.secret not in listing + purged.said.out


@pytest.mark.parametrize(
    ("entry", "value"),
    [
        ("Wifi password:\nhunter2x9", "hunter2x9"),
        ("Wifi password:\nopen sesame", "sesame"),
        ("**Wifi password**\n\n`swordfish`", "swordfish"),
        ("Wifi password\nmarmalade", "marmalade"),
        ("| Service | Password |\n|--|--|\n| wifi | hunter2x9 |\n| van | Moon5river |", "hunter2x9"),
        ("Wifi: Attic\nPassword: hunter2x9", "hunter2x9"),
        ("The wifi password is butterfly.", "butterfly"),
        ("hunter2x9 is the wifi password.", "hunter2x9"),
    ],
)
def test_a_label_and_its_value_go_together(home, entry, value):
    home.remember("memory", f"Is vegan.\n\n{entry}")
    out_of_memory(home, "wifi password")
    assert "Erased" in erase(home, "wifi password")
    assert home.entries("memory")[0].startswith("Is vegan.")
    assert holding(value, home.ours, home.hermes / "memories") == []


def test_a_heading_and_the_value_under_it_are_one_candidate(home):
    notes = write(home.folder / "notes", {"house.md": "Bins: Monday.\n\n## Wifi password\n\nKite4string\n"})
    home.configure(f"memory_dir = '{notes}'")
    assert ids(forget(home, "--purge", topic="wifi password")) == ["F1"]
    home.cli("ratify", "F1")
    erase(home, "wifi password")
    assert read(notes / "house.md").strip() == "Bins: Monday."
    assert holding("Kite4string", home.ours, notes) == []


def test_another_password_in_the_same_entry_keeps_its_bytes(home):
    home.remember("memory", "The wifi password is Kite4string; the router password is Moon5river.")
    out_of_memory(home, "wifi password")
    erase(home, "wifi password")
    assert [entry.lower() for entry in home.entries("memory")] == ["the router password is moon5river."]
    assert holding("Kite4string", home.ours) == []


def test_a_password_that_is_a_word_takes_no_unrelated_entry_with_it(home):
    unrelated = ["Ask the admin team before any deploy.", "Hates admin work."]
    home.remember("memory", "The router password is admin.", *unrelated)
    deploy = home.cli("ratify", *ids(forget(home, topic="deploy")), "--json").json["change"]
    out_of_memory(home, "router password")
    assert "ordinary word, which stays in 2 entries" in erase(home, "router password")
    assert holding("password is admin", home.ours) == []
    home.cli("undo", deploy)
    assert sorted(home.entries("memory")) == unrelated


def test_an_archived_entry_keeps_the_facts_that_have_no_other_copy(home):
    home.remember("memory", "The shed is green. The wifi password is Kite4string.", "Is vegan.")
    home.cli("compact")
    home.remember("memory", "Is vegan.")
    erase(home, "wifi password")
    assert "The shed is green." in home.cli("recall", "shed").out
    assert holding("Kite4string", home.ours) == []


def test_copies_that_are_not_ours_are_named_until_they_are_gone(home):
    notes = write(home.folder / "notes", {"a.md": "Is vegan.\n"})
    home.configure(f"memory_dir = '{notes}'")
    home.remember("memory", "The wifi password is Käse&Brot9.")
    copies = {
        home.hermes / "pending/memory/0a1b2c3d.json": json.dumps({"payload": {"content": "Use Käse&Brot9 upstairs."}}),
        home.hermes / "memories/MEMORY.md.bak.1": "Käse&Brot9",
        notes / "old/2025/export.csv": "attic,Käse&Brot9\n",
    }
    for path, text in copies.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    out_of_memory(home, "wifi password")
    said = erase(home, "wifi password", expect=1)
    assert "rased" not in said
    assert holding("Brot9", home.ours) == []
    again = home.cli("forget", "wifi password", "--purge", "--yes", "--json", expect=1).json
    assert (again["status"], set(again["found_in"])) == ("failed", set(map(str, copies)))
    for path in copies:
        path.unlink()
    erase(home, "wifi password")


def test_a_folders_own_git_history_is_named(home):
    notes = write(home.folder / "notes", {"a.md": "Is vegan.\n\nThe wifi password is Kite4string.\n"})
    home.configure(f"memory_dir = '{notes}'")
    for command in (["init", "-q"], ["add", "a.md"]):
        subprocess.run(["git", "-C", notes, *command], check=True)
    out_of_memory(home, "wifi password")
    assert str(notes / ".git") in erase(home, "wifi password", expect=1)


def test_a_secret_that_the_user_keeps_in_memory_is_not_called_erased(home):
    home.remember("memory", "The wifi password is Kite4string.")
    forget(home, "--purge", topic="wifi password")
    home.cli("ratify", "--reject", "F1")
    assert str(home.hermes / "memories/MEMORY.md") in erase(home, "wifi password", expect=1)


def test_the_fact_store_keeps_no_entity_index_term_or_old_page(home):
    hermes = RealHermes(home.hermes)
    store = """
    from plugins.memory.holographic.store import MemoryStore
    store = MemoryStore(home / "memory_store.db")
    """
    facts = ['The shed wifi password is "figheron2093".', "Maria Santos runs the bakery"]
    hermes.python(store + "for fact in given: store.add_fact(fact)", facts)
    with closing(sqlite3.connect(home.hermes / "memory_store.db", isolation_level=None)) as agent:
        agent.execute("SELECT * FROM facts").fetchall()  # an agent that is running keeps the log from being removed
        out_of_memory(home, "wifi password")
        with closing(sqlite3.connect(home.hermes / "memory_store.db", isolation_level=None)) as reader:
            assert reader.execute("SELECT count(*) FROM entities").fetchone() == (2,)
        assert "1 entity" in erase(home, "wifi password")
        assert holding("heron2093", home.hermes, home.ours) == []
        assert agent.execute("SELECT name FROM entities").fetchall() == [("Maria Santos",)]
        assert agent.execute("SELECT content FROM facts_fts('bakery')").fetchall() == [(facts[1],)]


def test_a_fact_store_that_the_agent_is_reading_is_named_until_it_lets_go(home):
    store = "from plugins.memory.holographic.store import MemoryStore\n"
    RealHermes(home.hermes).python(
        store + 'MemoryStore(home / "memory_store.db").add_fact(given)', "Wifi password: Kite4string"
    )
    home.configure("lock_seconds = 0.2")
    with closing(sqlite3.connect(home.hermes / "memory_store.db", isolation_level=None)) as agent:
        agent.execute("BEGIN")
        agent.execute("SELECT * FROM facts").fetchall()
        out_of_memory(home, "wifi password")
        assert "memory_store.db" in home.cli("forget", "wifi password", "--purge", "--yes", expect=1, process=True).out
    erase(home, "wifi password")
    assert holding("Kite4string", home.hermes, home.ours) == []


def test_a_private_topic_goes_whole_though_one_sentence_reads_like_a_value(home):
    home.remember("memory", "The clinic visit is tomorrow.", "Dreads the clinic visits.", "Is vegan.")
    home.cli("ratify", *ids(forget(home, topic="clinic visit")))
    erase(home, "clinic visit")
    assert holding("clinic", home.ours) == []


class TestAFolderThatHasMoved:
    SECRET = "Zx9kq27Lm44"

    @pytest.fixture
    def notes(self, home):
        (home.folder / "old").mkdir()
        notes = write(
            home.folder / "old" / "notes", {"house.md": f"Green van.\n\nThe wifi password is {self.SECRET}.\n"}
        )
        home.cli("ratify", *ids(forget(home, "--purge", "--memory-dir", notes, topic="wifi password")))
        return notes

    def test_it_is_followed(self, home, notes):
        moved = notes.rename(home.folder / "notes")
        assert "Erased." in home.cli("forget", "wifi password", "--purge", "--yes").out
        assert holding(self.SECRET, moved) == []

    def test_nothing_is_called_erased_until_it_is_found(self, home, notes):
        moved = notes.rename(home.folder / "elsewhere")
        said = home.cli("forget", "wifi password", "--purge", "--yes", expect=1)
        assert str(notes) in said.out + said.err and "Erased." not in said.out
        assert "Erased." in home.cli("forget", "wifi password", "--purge", "--yes", "--memory-dir", moved).out
        assert holding(self.SECRET, moved) == []

    def test_recall_knows_what_is_back_in_it(self, home, notes):
        home.cli("undo")
        notes.rename(home.folder / "notes")
        assert "in memory now" in home.cli("recall", "wifi", "--forgotten").out


def test_a_folder_that_was_only_read_is_searched_too(home):
    notes = write(home.folder / "notes", {"house.md": "The wifi password is Zx9kq27Lm44.\n"})
    home.say("hello there")
    home.report(args=["--memory-dir", notes])
    said = home.cli("forget", "wifi password", "--purge", "--yes", expect=1)
    assert "house.md" in said.out + said.err
