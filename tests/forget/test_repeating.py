"""Forgetting where a secret, or an earlier report, is in the way."""

from support.home import snapshot


def test_a_cut_leaves_a_secret_in_the_same_entry_as_it_was(home):
    kept = "The database is postgres://app:tr0ub4dor-x9@db.test/app."
    home.remember("memory", f"{kept} The kiln logs to it.")
    (candidate,) = home.cli("forget", "kiln", "--json").json["candidates"]
    assert "tr0ub4dor" not in candidate["text"] and candidate["warnings"] == []
    assert "tr0ub4dor" not in home.cli("ratify", "F1").out
    assert home.entries("memory") == [kept]


def test_a_purge_that_is_not_confirmed_stores_no_secret_of_its_own(home):
    secret = "ghp_" + "Zq81xT" * 6
    home.cli("forget", secret, "--purge", expect=1)
    assert not [name for name, data in snapshot(home.ours).items() if secret.encode() in data]


def test_a_second_report_on_a_topic_closes_the_first(home):
    home.remember("memory", "The kiln needs firebricks.")
    home.cli("forget", "kiln")
    home.cli("forget", "kilns")
    home.cli("ratify", "F1")
    assert home.cli("status", "--json").json["open"] == []
