"""The fact store, made and then questioned by real Hermes."""

import json
import sqlite3
import struct
import time
from contextlib import closing

import pytest

from sintesis.agents.hermes.facts import FactStore
from sintesis.errors import SintesisError
from support.real_hermes import VERSIONS, RealHermes

OPEN = """
    from plugins.memory.holographic.retrieval import FactRetriever
    from plugins.memory.holographic.store import MemoryStore
    store = MemoryStore(home / "memory_store.db")
    retriever = FactRetriever(store=store)
"""
OLD = ["Maria Santos runs the bakery", "The NAS is called 'attic'"]
NEW = 'Joana Lima, her vet, treats Rex aka The Beast with "Bravecto" (ação!)'


def made_by(hermes, facts=OLD):
    hermes.python(OPEN + "    for fact in given: store.add_fact(fact, 'project', 'a,b')", facts)
    return FactStore(hermes.home / "memory_store.db", trust=0.7, dim=1024)


def dump(store):
    with closing(sqlite3.connect(store.path)) as connection:
        connection.execute("INSERT INTO facts_fts (facts_fts, rank) VALUES ('integrity-check', 1)")
        tables = ("facts", "entities", "fact_entities")
        return [connection.execute(f"SELECT * FROM {table} ORDER BY 1, 2").fetchall() for table in tables]


@pytest.fixture
def hermes(tmp_path):
    return RealHermes(tmp_path / "my hermes #1?", numpy=True)


@pytest.fixture
def store(hermes):
    return made_by(hermes)


def test_facts_are_read_with_their_utc_dates_and_an_unknown_date_stays_unknown(store):
    with closing(sqlite3.connect(store.path)) as connection, connection:
        connection.execute("UPDATE facts SET created_at = 'once' WHERE fact_id = 2")
        connection.execute("INSERT INTO facts (content) VALUES (CAST(x'fffe' AS TEXT))")
    first, second = store.read()
    assert [first.content, second.content] == OLD
    assert first.created == pytest.approx(time.time(), abs=600)
    assert second.created is None


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(("numpy_then", "numpy_now"), [(False, False), (True, True), (False, True)])
def test_hermes_finds_an_added_fact_and_still_finds_its_own(tmp_path, version, numpy_then, numpy_now):
    store = made_by(RealHermes(tmp_path / "hermes", version, numpy_then))
    with store.transaction(1) as writer:
        writer.add(NEW, "user_pref")
    searched, probed, own = RealHermes(tmp_path / "hermes", version, numpy_now).python(
        OPEN + "    result = [retriever.search('vet'), retriever.probe('Joana Lima'), retriever.probe('Maria Santos')]"
    )
    assert [(f["content"], f["category"], f["trust_score"]) for f in searched] == [(NEW, "user_pref", 0.7)]
    assert NEW in [fact["content"] for fact in probed]
    assert OLD[0] in [fact["content"] for fact in own]


@pytest.mark.parametrize("fact", [NEW, "no names here", "...", "Ana Maria McCoy also known as Nana, it's Ana's"])
def test_an_added_fact_gets_the_vector_and_entities_that_hermes_would_give_it(hermes, store, fact):
    with store.transaction(1) as writer:
        writer.add(fact)
    similarity, ours, theirs = hermes.python(
        OPEN
        + """
    from plugins.memory.holographic import holographic as hrr
    (vector,) = store._conn.execute("SELECT hrr_vector FROM facts WHERE fact_id = 3").fetchone()
    linked = store._conn.execute("SELECT name FROM entities JOIN fact_entities USING (entity_id) WHERE fact_id = 3")
    names = store._extract_entities(given)
    result = hrr.similarity(hrr.bytes_to_phases(vector), hrr.encode_fact(given, names)), [r[0] for r in linked], names
    """,
        fact,
    )
    assert similarity == pytest.approx(1, abs=0.01)
    assert sorted(ours) == sorted(theirs)


def test_a_removed_fact_is_gone_for_hermes_and_comes_back_as_the_same_row(hermes, store):
    before = dump(store)
    with store.transaction(1) as writer:
        saved = json.dumps(writer.snapshot(OLD[0]))
        writer.remove(OLD[0])
        assert writer.contents() == OLD[1:]
    assert hermes.python(OPEN + "    result = retriever.search('bakery')") == []
    assert [link[0] for link in dump(store)[2]] == [2]
    with store.transaction(1) as writer:
        writer.restore(json.loads(saved))
    assert dump(store) == before


def test_repeating_a_step_changes_nothing(store):
    before = dump(store)
    with store.transaction(1) as writer:
        writer.add(OLD[0])
        writer.restore(writer.snapshot(OLD[0]))
        writer.remove("%")
    assert dump(store) == before


def test_restoring_into_a_store_made_anew_overwrites_nothing(tmp_path, store):
    with store.transaction(1) as writer:
        saved = writer.snapshot(OLD[0])
    fresh = made_by(RealHermes(tmp_path / "fresh"), ["Pedro Alves is the plumber"])
    with fresh.transaction(1) as writer:
        writer.restore(saved)
        assert writer.contents() == ["Pedro Alves is the plumber", OLD[0]]
        assert [entity["name"] for entity in writer.snapshot(OLD[0])["entities"]] == ["Maria Santos"]


def test_a_failure_rolls_everything_back_and_frees_the_lock(store):
    before = dump(store)
    with pytest.raises(OSError, match="disk full"), store.transaction(1) as writer:
        writer.add(NEW)
        writer.remove(OLD[0])
        raise OSError("disk full")
    assert dump(store) == before


def test_a_held_lock_is_a_clear_error_but_does_not_stop_reading(store):
    with store.transaction(1) as writer:
        writer.add(NEW)
        assert [fact.content for fact in store.read()] == OLD
        with pytest.raises(SintesisError, match="locked"), store.transaction(0.05):
            pytest.fail("two writers at once")


@pytest.mark.parametrize(("data", "cause"), [(None, "no database"), (b"", "no table"), (b"junk" * 999, "damaged")])
def test_an_unusable_store_is_an_error_and_is_left_as_it_is(tmp_path, data, cause):
    store = FactStore(tmp_path / "memory_store.db", 0.5, 1024)
    if data is not None:
        store.path.write_bytes(data)
    with pytest.raises(SintesisError, match=cause):
        store.read()
    with pytest.raises(SintesisError, match=cause), store.transaction(0):
        pytest.fail("opened for writing")
    assert (store.path.read_bytes() if store.path.exists() else None) == data


def vectors(store):
    with closing(sqlite3.connect(store.path)) as connection:
        return [vector for (vector,) in connection.execute("SELECT hrr_vector FROM facts ORDER BY fact_id")]


def test_a_new_fact_takes_the_size_of_the_stores_vectors_whatever_the_setting_says(hermes):
    small = OPEN.replace('.db")', '.db", hrr_dim=256)').replace("store=store", "store=store, hrr_dim=256")
    hermes.python(small + "    for fact in given: store.add_fact(fact)", OLD)
    store = FactStore(hermes.home / "memory_store.db", trust=0.7, dim=1024)
    with store.transaction(1) as writer:
        writer.add(NEW)
    assert {len(vector) for vector in vectors(store)} == {256 * 8}
    assert NEW in [fact["content"] for fact in hermes.python(small + "    result = retriever.probe('Joana Lima')")]


def test_a_new_fact_takes_a_later_releases_encoding_and_ignores_damaged_vectors(store):
    with store.transaction(1) as writer:
        writer.add(NEW)
    wide = struct.unpack("=1024d", vectors(store)[-1])
    with closing(sqlite3.connect(store.path)) as connection, connection:
        connection.execute("DELETE FROM facts WHERE content = ?", [NEW])
        connection.execute("UPDATE facts SET hrr_vector = ?", [b"HRR1" + bytes(4 * 1024)])
        connection.executemany("INSERT INTO facts (content, hrr_vector) VALUES (?, x'010203')", ["a", "b", "c"])
    with store.transaction(1) as writer:
        writer.add(NEW)
    assert struct.unpack("=4s1024f", vectors(store)[-1]) == pytest.approx((b"HRR1", *wide), abs=1e-6)
