"""Going back once Hermes has reworded an entry."""

from support.home import new


def test_restoring_a_reworded_entry_takes_the_new_wordings_place(home):
    home.remember("memory", "Backups run at 02:00 via restic.")
    home.run()
    home.remember("memory", "Backups run at 03:30 via restic.")
    home.run(week=1)
    home.cli("restore", home.cli("recall", "backups", "--json").json["results"][0]["id"])
    assert home.entries("memory") == ["Backups run at 02:00 via restic."]


def test_a_refused_undo_names_the_change_in_its_way(home):
    home.say("I am allergic to peanuts")
    home.report(new("Allergic to peanuts.", "allergic to peanuts"))
    number = home.cli("ratify", "A1", "--json").json["change"]
    home.remember("user", "Allergic to peanuts and soy.")
    assert f"sintesis undo {number + 1}" in home.cli("undo", number, expect=1).err
    assert "Allergic to peanuts." in home.cli("recall", "allergy").out
