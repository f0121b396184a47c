"""Real Hermes reads, edits and searches what we wrote, and writes while we do."""

from itertools import pairwise

import pytest

from ratify.rig import A1, B1, FACTS, FILES, PEANUTS, SURABAYA, USER
from support.home import new
from support.real_hermes import VERSIONS, RealHermes

VET = "Joana Lima is the vet."
ROUNDS = 200


def searched(home, *queries):
    code = FACTS + "    result = [[(f['content'], f['category']) for f in retriever.search(q)] for q in given]"
    return RealHermes(home.hermes, numpy=True).python(code, queries)


@pytest.mark.parametrize("version", VERSIONS)
def test_hermes_loads_and_edits_what_we_wrote_without_tripping_its_drift_guard(home, version):
    home.file("user").write_bytes(("\ufeff" + "\r\n\r\n§\r\n\r\n".join(USER) + "\r\n§\r\n").encode())
    home.propose(A1 | {"text": "花生アレルギー。\n\n  No § nuts."}, B1)
    home.cli("ratify", "A1", "B1")
    prompt, *outcomes = RealHermes(home.hermes, version).python(
        FILES
        + """
    result = [files.format_for_system_prompt("user")]
    result += [files.replace("user", "Surabaya", "Lives in Malang."), files.remove("user", "bakery")]
    """
    )
    assert SURABAYA in prompt and "花生アレルギー。\n\n  No § nuts." in prompt and "BLOCKED" not in prompt
    assert [outcome["success"] for outcome in outcomes] == [True, True]
    assert home.entries("user") == ["Lives in Malang.", USER[2], "花生アレルギー。\n\n  No § nuts."]
    assert not list(home.file("user").parent.glob("*.bak*"))


def test_an_entry_that_the_real_scanner_would_hide_is_flagged_in_the_report_and_refused(home):
    text = "Likes to check in with Maria on Fridays."
    scan = "from tools.threat_patterns import scan_for_threats\nresult = scan_for_threats(given, 'strict')"
    assert RealHermes(home.hermes).python(scan, text)
    home.propose(new(text, "I check in with Maria on Fridays"))
    assert "Give it other words" in home.first["report"].read_text(encoding="utf-8")
    home.cli("ratify", "A1", expect=1)
    assert home.entries("user") == USER


def test_hermes_finds_an_added_fact_by_search_and_by_probe(fact_week):
    fact_week.cli("ratify", "A3")
    found = RealHermes(fact_week.hermes, numpy=True).python(
        FACTS + "    result = [retriever.search('vet'), retriever.probe('Joana Lima')]"
    )
    assert [VET in [fact["content"] for fact in facts] for facts in found] == [True, True]


def test_a_twin_is_part_of_the_same_candidate_and_follows_its_entry(fact_week):
    shown = fact_week.first["report"].read_text(encoding="utf-8").partition("**B1**")[2].partition("**B2**")[0]
    assert "twin in the fact store" in shown
    fact_week.cli("ratify", "B1")
    assert searched(fact_week, "Bandung", "Surabaya") == [[], [[SURABAYA, "user_pref"]]]


def test_undo_puts_back_a_fact_with_its_id_tags_dates_and_vector(fact_week):
    before = fact_week.memory()
    fact_week.cli("ratify", "A3", "B1")
    fact_week.cli("undo")
    assert fact_week.memory() == before


def test_restore_puts_back_a_fact_as_it_was(fact_week):
    twin = fact_week.fact_rows()[0][0]
    fact_week.cli("ratify", "B1")
    fact_week.cli("restore", *[found["id"] for found in fact_week.recalled("Bandung") if found["target"] == "facts"])
    assert twin in fact_week.fact_rows()[0]


def test_without_its_fact_store_a_twin_is_passed_over_and_a_new_fact_is_refused(fact_week):
    for path in fact_week.hermes.glob("memory_store.db*"):
        path.unlink()
    assert "fact store, and there is none" in fact_week.cli("ratify", "A3", expect=1).err
    fact_week.cli("ratify", "B1")
    assert fact_week.entries("user")[0] == SURABAYA


@pytest.mark.slow
def test_no_entry_is_lost_while_hermes_writes_to_the_same_file(home):
    """Each round is one ratify, and every tenth also adds an entry and undoes it. Hermes adds and rewords meanwhile."""
    home.limit(user=100_000)
    home.remember("memory")
    reports = []
    for week in range(ROUNDS // 10):
        numbers = range(week * 10, week * 10 + 10)
        report = home.propose(*(new(f"Keeps box{n}x.", f"We keep box{n}x") for n in numbers), week=week - 30)
        reports.append(report["report"])
        home.cli("ratify", "--reject", ",".join(c["id"] for c in report["candidates"]))  # else they carry over
    hermes = RealHermes(home.hermes).start(
        FILES
        + """
    import time
    result = 0
    print("ready", flush=True)
    while not (home / "stop").exists():
        assert files.add("user", f"Draft {result}.")["success"]
        assert files.replace("user", f"Draft {result}.", f"Theirs {result}.")["success"]
        result += 1
        time.sleep(0.05)
    """
    )
    try:
        assert hermes.stdout.readline() == "ready\n"
        for number in range(ROUNDS):
            command = ["ratify", f"A{number % 10 + 1}", "--report", reports[number // 10]]
            if number % 10 == 0:
                home.cli(*command, "--text", PEANUTS)
                home.cli("undo")
            home.cli(*command)
        (home.hermes / "stop").touch()
        output, errors = hermes.communicate(timeout=60)
    finally:
        hermes.kill()
    assert hermes.returncode == 0, errors
    theirs = [f"Theirs {number}." for number in range(int(output))]
    entries = home.entries("user")
    assert sorted(entries) == sorted([*USER, *theirs, *(f"Keeps box{number}x." for number in range(ROUNDS))])
    turns = sum(first[0] != second[0] for first, second in pairwise(entries))
    assert turns > ROUNDS / 4, "the two did not write at the same time"


def test_a_fact_that_holds_more_than_the_copy_changes_in_part_and_is_undone(home):
    packed = "Keeps bees; lives in Bandung."
    RealHermes(home.hermes, numpy=True).python(FACTS + "    facts.add_fact(given)", packed)
    home.propose(B1)
    home.cli("ratify", "B1")
    assert "Keeps bees; lives in Surabaya." in [entry["text"] for entry in home.digest()["entries"]]
    home.cli("undo")
    assert packed in [entry["text"] for entry in home.digest()["entries"]]
