"""Opening an earlier version's home, and templates that were copied from one. The secret is invented."""

import sqlite3
from contextlib import closing

import pytest

from sintesis.render.prompt import SHIPPED
from sintesis.state import upgrade
from support.home import Home
from test_released_formats import FIXTURES, unpacked


@pytest.fixture
def old(tmp_path):
    return Home(unpacked(FIXTURES / "format-1", tmp_path / "old"))


def stored(home, name="sintesis.db"):
    return (home.ours / name).read_bytes()


def advice(home, name):
    return [check for check in home.cli("doctor", "--json", expect=None).json["checks"] if check["name"] == name]


def test_doctor_and_digest_read_an_earlier_database_and_leave_it_as_it_is(old):
    before = stored(old)
    old.say("already read", week=0)
    old.say("in a missed week", week=1)
    assert [message["text"] for message in old.digest(week=2)["messages"]] == ["in a missed week"]
    (warning,) = advice(old, "upgrade")
    assert warning["ok"] and "keeps a copy" in warning["remedy"]
    assert stored(old) == before and not list(old.ours.glob("*.backup"))


def test_an_upgrade_keeps_a_private_copy_and_says_so_once(old):
    before = stored(old)
    assert "sintesis.m001.backup" in old.cli("status", "--json").err
    assert stored(old, "sintesis.m001.backup") == before != stored(old)
    assert (old.ours / "sintesis.m001.backup").stat().st_mode & 0o077 == 0
    assert old.cli("status").err == ""
    assert "sintesis.m001.backup" in advice(old, "upgrade")[0]["detail"]


def test_digest_upgrades_for_real_if_it_has_a_change_to_finish_off(old):
    with closing(sqlite3.connect(old.ours / "sintesis.db")) as db, db:
        db.execute("UPDATE changes SET committed = 0")
    assert "sintesis.m001.backup" in old.cli("digest").err
    with closing(sqlite3.connect(old.ours / "sintesis.db")) as db:
        assert db.execute("SELECT min(committed) FROM changes").fetchone() == (1,)


def test_a_new_home_has_no_upgrade_to_tell_of(home):
    assert home.cli("add", "Keeps bees.").err == "" and advice(home, "upgrade") == []


def test_without_room_for_the_copy_nothing_is_upgraded(old, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    before = stored(old)
    monkeypatch.setattr(upgrade, "write_atomically", full)
    assert "no copy could be kept" in old.cli("status", expect=1).err
    assert stored(old) == before


def test_a_later_versions_database_is_refused_before_any_migration(old):
    with closing(sqlite3.connect(old.ours / "sintesis.db")) as db, db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('sintesis', 'm999_later')")
    before = stored(old)
    assert "later version" in old.cli("status", expect=1).err
    assert stored(old) == before


def test_a_purge_lists_and_deletes_the_copy(old):
    with closing(sqlite3.connect(old.ours / "sintesis.db")) as db, db:
        db.execute("UPDATE archive SET text = 'The wifi password is Zx9kq27Lm44.' WHERE id = 1")
    old.cli("status")
    assert b"Zx9kq27Lm44" in stored(old, "sintesis.m001.backup")
    done = old.cli("forget", "Zx9kq27Lm44", "--purge", "--yes", "--json")
    assert done.json["status"] == "purged" and "sintesis.m001.backup: deleted" in done.err
    assert not any(b"Zx9kq27Lm44" in path.read_bytes() for path in old.ours.rglob("*") if path.is_file())


def override(home, name, text):
    (home.ours / "prompts").mkdir(parents=True, exist_ok=True)
    (home.ours / "prompts" / name).write_text(text)


def test_copies_of_todays_templates_get_no_warning(home):
    for path in SHIPPED.glob("*.j2"):
        override(home, path.name, f"{path.read_text()}{{# mine #}}")
    assert [check["remedy"] for check in advice(home, "templates")] == [""]


@pytest.mark.parametrize("name", ["weekly", "forget", "compact", "audit", "audit_sweep", "audit_judge"])
@pytest.mark.parametrize("fault", ["{{ renamed_since }}", "{% if %}", "{% include 'gone.j2' %}"])
def test_a_template_that_no_longer_renders_is_named(home, name, fault):
    override(home, f"{name}.j2", (SHIPPED / f"{name}.j2").read_text() + fault)
    assert f"{name}.j2 can't be used" in advice(home, "templates")[0]["detail"]


def test_a_template_that_lacks_something_is_named_until_its_owner_waives_that(home):
    override(home, "opening.j2", "Today is {{ today.strftime('%A') }}.")
    (warning,) = advice(home, "templates")
    assert warning["ok"] and warning["detail"].endswith(": check_word") and "opening.j2 again" in warning["remedy"]
    override(home, "opening.j2", "{# No check_word for me. #}Today is {{ today }}.")
    assert [check["remedy"] for check in advice(home, "templates")] == [""]
