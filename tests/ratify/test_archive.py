"""`recall` and `restore`, and demotions."""

import shlex
import subprocess
from datetime import UTC, datetime

import pytest

from ratify.rig import MEMORY, USER
from support.home import new

GONE = [
    "The reverse proxy is nginx, in front of the wiki.",
    "The office has a proxy.",
    'Builds with C++17 on node-01.lan (don\'t use "make -j").',
    "我住在北京，喜欢喝绿茶。",
    "東京でラーメン屋を経営している。",
    "Trabalha em São Paulo.",
    "→ ★",
]
QUERIES = {
    "reverse proxies nginx": 0,
    "C++17": 2,
    "node-01.lan": 2,
    '"make -j': 2,
    "don't": 2,
    "NOT builds* AND (": 2,
    "text:builds^": 2,
    "-j": 2,
    "北京": 3,
    "茶": 3,
    "他喜欢什么茶？": 3,
    "ラーメン": 4,
    "東京の経営": 4,
    "SAO paulo": 5,
    "★": 6,
}


@pytest.fixture
def archive(home):
    home.remember("memory", *GONE)
    home.propose()
    home.remember("memory")
    home.propose(week=1)
    return home


def test_a_retired_entry_is_recalled_word_for_word_with_its_date_reason_and_status(week):
    week.cli("ratify", "B2")
    heading, text, *_ = week.cli("recall", "proxy").out.splitlines()
    day = datetime.fromtimestamp(week.cli("log", "--json").json["changes"][0]["time"], UTC).date()
    assert (heading, text.strip()) == (f"1. [no longer true] left MEMORY.md on {day}: It has changed.", MEMORY[0])


def test_the_best_match_comes_first(archive):
    assert [found["text"] for found in archive.cli("recall", "--json", "wiki", "proxy").json["results"]] == GONE[:2]


def test_punctuation_chinese_and_japanese_work_in_a_query(archive):
    best = {query: [found["text"] for found in archive.recalled(query)[:1]] for query in QUERIES}
    assert best == {query: [GONE[number]] for query, number in QUERIES.items()}


def test_a_query_of_operators_alone_finds_nothing_and_is_no_error(archive):
    for query in ("*", "''", "()", "NEAR(", "%", "_", "\\", "", " ", "大阪", "zebra " * 5000):
        assert archive.recalled(query) == [], query
    assert "Nothing in the archive" in archive.cli("recall", "*").out


def test_a_demoted_entry_is_not_recalled_as_false(home):
    home.limit(user=70, memory=5)
    [_, demotion] = home.propose(new("Keeps bees.", "I keep bees"))["candidates"]
    assert (demotion["id"], demotion["action"], demotion["target"]) == ("B1", "remove", "user")
    home.cli("ratify", "B1")
    assert home.recalled(demotion["old_text"])[0]["standing"] == "demoted for space; may still be true"


def test_a_memory_at_85_percent_or_less_gets_no_demotions(home):
    home.limit(user=75)
    assert home.propose()["candidates"] == []


def test_restore_brings_an_entry_back_once_and_is_a_change_like_any_other(week):
    week.cli("ratify", "B2")
    week.cli("restore", 1)
    assert week.cli("restore", 1, "--json").json == {"status": "unchanged"}
    assert week.entries("memory") == MEMORY[::-1]
    assert week.recalled("nginx")[0]["standing"].startswith("in memory now")
    week.cli("undo")
    assert week.entries("memory") == MEMORY[1:]


def test_restore_is_held_to_the_limit(week):
    week.cli("ratify", "B1")
    week.limit(user=70)
    assert "over its limit of 70" in week.cli("restore", 1, expect=1).err
    assert USER[0] not in week.entries("user")


def test_restoring_a_number_that_is_not_there_restores_none(week):
    week.cli("ratify", "B2")
    assert "no entry 7" in week.cli("restore", 1, 7, expect=1).err
    assert week.entries("memory") == MEMORY[1:]


def test_the_skill_lets_the_agent_recall_and_names_no_way_to_change_memory(week):
    week.cli("ratify", "B2")
    week.cli("init", "--lane", "manual", "--skill", "--no-cron")
    [skill] = [path.read_text(encoding="utf-8") for path in week.hermes.glob("skills/*/SKILL.md")]
    assert not any(word in skill for word in ("ratify", "restore", "undo"))
    command = skill.partition("```sh\n")[2].partition("\n```")[0].replace("'key words'", shlex.quote("-nginx"))
    printed = subprocess.run(["/bin/sh", "-c", command], env={}, capture_output=True, text=True, check=True).stdout
    assert "[no longer true]" in printed and "sintesis restore" not in printed
