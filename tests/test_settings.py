import sqlite3
from contextlib import closing

import pytest

from support.home import Home


def lane(home, *args, **env):
    checks = home.cli("doctor", "--json", *args, env=env, expect=None).json["checks"]
    return checks[-1]["detail"].partition(":")[0]


def test_a_flag_wins_over_a_variable_and_that_over_the_file(home):
    home.say("x" * 20 + " " + "y" * 200)
    home.configure('lane = "manual"\n[digest]\nmessage_chars = 50')
    assert home.digest()["chars"] <= 50
    assert (
        home.cli("digest", "--as-of", "2026-11-02", "--json", env={"SINTESIS_DIGEST_MESSAGE_CHARS": "250"}).json[
            "chars"
        ]
        > 50
    )
    assert lane(home) == "manual" != lane(home, SINTESIS_LANE="local")
    assert lane(home, "--lane", "Manual", SINTESIS_LANE="local") == "manual"


def test_a_config_saved_on_windows_reads_like_a_clean_one(home):
    home.ours.mkdir()
    (home.ours / "config.toml").write_bytes(b'\xef\xbb\xbflane = "Manual "\r\nreports_dir = "~/my reports"\r\n')
    home.say("I keep bees.")
    done = home.answer(home.run(expect=42)["token"], [])
    assert done["report"] == str(home.folder / "person" / "my reports" / "2026-W45.md")


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b'lnae = "manual"', "Did you mean lane?"),
        (b"days = 3", "Did you mean digest.days?"),
        (b'[digest]\nlane = "manual"', "Did you mean lane?"),
        (b'lane = "browsr"', "'browser'"),
        (b"[digest]\ndays = 0", "digest.days"),
        (b"digest = 3", "digest"),
        (b"lane = manual", "line 1"),
        ('lane = "manual"'.encode("utf-16"), "UTF-16"),
        ("# olá".encode("latin-1"), "UTF-8"),
    ],
)
def test_a_broken_config_names_the_file_the_cause_and_the_remedy(home, content, told):
    home.ours.mkdir()
    (home.ours / "config.toml").write_bytes(content)
    error = home.cli("run", expect=1).err
    assert str(home.ours / "config.toml") in error and told in error
    assert [path.name for path in home.ours.iterdir()] == ["config.toml"]


def test_a_bad_variable_is_named(home):
    assert "SINTESIS_DIGEST_DAYS" in home.cli("digest", env={"SINTESIS_DIGEST_DAYS": "many"}, expect=1).err


@pytest.mark.parametrize(
    "args", [("run", "--as-of", "monday"), ("run", "--lane", "post"), ("--json", "run"), ("forget",)]
)
def test_wrong_usage_exits_2(home, args):
    assert "Usage:" in home.cli(*args, expect=2).err


@pytest.mark.parametrize(
    "args", [("poll", "--answer"), ("ratify", "--report"), ("digest", "--memory-dir"), ("run", "--hermes-home")]
)
def test_a_tilde_that_is_nobodys_home_is_just_a_name(home, args):
    assert "~nobody-here" in home.cli(*args, "~nobody-here", expect=1).err


def test_an_argument_in_another_encoding_is_wrong_usage(home):
    assert "UTF-8" in home.cli("forget", "caf\udce9", expect=2).err


def test_a_damaged_record_in_our_database_is_named(home):
    home.run()
    with closing(sqlite3.connect(home.ours / "sintesis.db")) as db, db:
        db.execute("UPDATE runs SET data = '{'")
    assert "sintesis.db is damaged" in home.cli("run", expect=1).err


def test_any_folder_name_will_do(tmp_path):
    home = Home(tmp_path / "my home #1? 100% ü")
    home.say("I keep bees.")
    assert home.report()["status"] == "reported"


def test_with_no_variable_hermess_active_profile_is_used_and_has_its_own_state(tmp_path):
    root = tmp_path / "person" / ".hermes"
    home = Home(tmp_path / "elsewhere")
    home.say("I keep bees.")
    (root / "profiles").mkdir(parents=True)
    home.hermes.rename(root / "profiles" / "work")
    (root / "active_profile").write_text("work\n")
    unset = {"HERMES_HOME": "", "SINTESIS_HOME": ""}
    home.cli("run", "--lane", "manual", "--as-of", "2026-11-02", env=unset, expect=42)
    assert (root / "profiles" / "work" / "sintesis" / "sintesis.db").exists() and not (root / "sintesis").exists()


def test_our_own_damaged_database_is_named_and_left_as_it_is(home):
    home.ours.mkdir()
    (home.ours / "sintesis.db").write_bytes(b"junk" * 2000)
    assert "sintesis.db is damaged" in home.cli("status", expect=1).err
    assert (home.ours / "sintesis.db").read_bytes() == b"junk" * 2000
