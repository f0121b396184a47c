"""A kill at every step of a change, crossed with what someone else does before the next command.

The model knows only what a bystander could: which texts each store held at each moment, and who touched which.
"""

import itertools
import random
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from ratify.faults import FORKING, Killer, killed
from ratify.rig import MEMORY, PEANUTS, SURABAYA, USER
from sintesis.writing.writer import Writer
from support.claude_home import ClaudeHome
from support.openclaw import OpenClaw

pytestmark = FORKING
RATIFY = ("ratify", "A1", "A3", "B1", "B2", "F1", "F2")
ACTS = ("add", "replace", "remove", "recreate")
LISTS = ("user", "memory", "facts")
NOTES = {
    "MEMORY.md": ["- [Zephyr](zephyr.md) - a project", "- [Garden](garden.md) - beds"],
    "zephyr.md": ["Zephyr is calibrated at 7731."],
    "garden.md": ["- Tomatoes are in bed one.", "- Beans are in bed two. Zephyr waters them.", "- Peas go in May."],
}
# Where each note lies when the same change spans several agents and projects.
SPREAD = {
    "MEMORY.md": "{kiln}/MEMORY.md",
    "zephyr.md": "{kiln}/tools/zephyr.md",
    "garden.md": "openclaw/workspace/MEMORY.md",
}
CUT = "- Beans are in bed two."
REWORDINGS = [(USER[0], SURABAYA), (NOTES["garden.md"][1], CUT)]


class World:
    """Every store as a list of texts, or None if its file is absent."""

    def __init__(self, home, places):
        self.home, self.places = home, places

    def path(self, store):
        return self.home.file(store) if store in LISTS else self.places[store]

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.home.hermes / "memory_store.db")) as db, db:
            return db.execute(query, values).fetchall()

    def read(self, store):
        if store == "facts":
            return [text for (text,) in self.sql("SELECT content FROM facts ORDER BY fact_id")]
        if not self.path(store).exists():
            return None
        return self.home.entries(store) if store in LISTS else self.path(store).read_text().splitlines()

    def write(self, store, texts):
        if store == "facts":
            for text in set(self.read(store)) - set(texts):
                self.sql("DELETE FROM facts WHERE content = ?", text)
            for text in texts:
                self.sql("INSERT OR IGNORE INTO facts (content) VALUES (?)", text)
            return
        self.path(store).unlink(missing_ok=True)
        if texts is not None:
            self.path(store).write_text("\n§\n".join(texts) if store in LISTS else "".join(f"{t}\n" for t in texts))

    def state(self):
        return {store: self.read(store) for store in (*LISTS, *NOTES)}

    def ours(self, query):
        with closing(sqlite3.connect(self.home.ours / "sintesis.db")) as db:
            return [value for (value,) in db.execute(query)]

    def is_pending(self):
        return "pending" in self.ours("SELECT status FROM changes")

    def save(self, folder):
        return shutil.copytree(self.home.folder, folder / "saved")

    def load(self, saved):
        """In the same place, since a note is known by its path."""
        shutil.rmtree(self.home.folder)
        shutil.copytree(saved, self.home.folder)


class Model:
    def __init__(self, world, old, new, rng):
        self.world, self.old, self.new, self.rng = world, old, new, rng
        self.theirs = {}  # (store, text): whether someone else left it there
        self.free = set()  # (store, text) that may be in memory or in the archive
        self.story = []

    def texts(self, state, store):
        return set(state[store] or ())

    def act(self, act, store):
        """Most acts are on a text that the change is about, since those are the hard ones."""
        rng, held = self.rng, self.world.read(store)
        texts, fresh = list(held or ()), f"- Written by the agent, number {len(self.story)}."
        at_stake = self.texts(self.old, store) ^ self.texts(self.new, store)
        text = rng.choice([t for t in texts if t in at_stake] * 4 + texts or [None])
        if act == "add" or not text:
            text = rng.choice([*sorted(at_stake - set(texts)) * 3, fresh])
            self.leave(store, [*texts, text], {text})
        elif act != "recreate":
            successor = [fresh] if act == "replace" else []
            self.leave(store, [new for t in texts for new in (successor if t == text else [t])], {text, *successor})
        elif store == "facts" or (store in LISTS and rng.random() < 0.4):
            self.world.write(store, rest := [t for t in texts if t != text])
            self.leave(store, [*rest, text], {text})
            self.free |= {(store, t) for t in at_stake}
        else:
            self.leave(store, rng.choice([held, [fresh], None]), {*texts, fresh})
            self.free |= {(store, t) for t in at_stake}
        if store == "zephyr.md":  # the change is about this file as a whole
            self.free |= {(store, t) for t in at_stake}
        self.story.append((act, store, held, self.world.read(store)))

    def leave(self, store, texts, touched):
        held = self.world.read(store) or ()
        self.world.write(store, texts)
        self.theirs |= {(store, text): text in (texts or ()) for text in touched}
        for pair in REWORDINGS:  # whoever removes our wording doesn't want the one before it back
            for was, now in (pair, pair[::-1]):
                if now in touched and now in held and was not in held and was in self.texts(self.old, store):
                    self.theirs.setdefault((store, was), False)

    def check(self, stopped, before):
        """`stopped` is memory as the kill left it, and `before` as the last command found it."""
        now, archive = self.world.state(), "\n".join(self.world.ours("SELECT text FROM archive"))
        for store in now:
            if stopped[store] == self.old[store]:
                assert now[store] == before[store], f"{store} was never written"
            if not any(place == store for place, _ in self.theirs):
                assert now[store] == self.old[store]
            held = self.texts(now, store)
            assert len(held) == len(now[store] or ())
            for text in set().union(*(self.texts(state, store) for state in (self.old, self.new, before, now))):
                if (store, text) in self.theirs:
                    assert (text in held) == self.theirs[store, text], f"someone else's word on {text!r} is lost"
                elif (store, text) not in self.free:
                    assert (text in held) == (text in self.texts(self.old, store)), f"{text!r} is not as it was"
                we_removed = text in self.texts(self.old, store) - self.texts(stopped, store)
                if text not in held and (we_removed or text in self.texts(before, store)):
                    assert text in archive, f"{text!r} is lost"


@pytest.fixture(params=["one folder", "several agents"])
def world(request, fact_week, tmp_path_factory, monkeypatch):
    """One `ratify` will change both files, the fact store and three notes."""
    monkeypatch.setattr(Writer, "update_history", lambda self: None)  # git would be half of the time
    home = fact_week.copy_to(tmp_path_factory.mktemp("world"))
    world = World(home, {name: home.folder / "notes" / name for name in NOTES})
    flags = ["--memory-dir", home.folder / "notes"]
    if request.param == "several agents":
        claude, claw = ClaudeHome(home.folder), OpenClaw(home.folder / "openclaw", form="jsonl")
        home.configure(claude.table + claw.table)
        places = {name: home.folder / path.format(kiln=claude.memory()) for name, path in SPREAD.items()}
        world, flags = World(home, places), []
    for name, lines in NOTES.items():
        world.path(name).parent.mkdir(parents=True, exist_ok=True)
        world.write(name, [line if flags else line.replace("(zephyr.md)", "(tools/zephyr.md)") for line in lines])
    home.cli("forget", "Zephyr", *flags)
    for unused in ("jobs", "history"):
        shutil.rmtree(world.home.ours / unused)
    return world


def every_kill(world, start, command, tmp_path_factory):
    """Each distinct state in which a kill leaves the change pending."""
    seen = set()
    for step in itertools.count(1):
        world.load(start)
        if not killed(world.home, Killer(step), *command):
            return
        if world.is_pending():
            files = sum(".lock" not in path.name for path in world.home.folder.rglob("*"))
            state = repr((world.state(), files, [len(data) for data in world.ours("SELECT data FROM changes")]))
            if state not in seen:
                seen.add(state)
                yield step, world.save(tmp_path_factory.mktemp("stopped"))


@pytest.mark.parametrize(("command", "seed"), [(RATIFY, 1), (("undo",), 2)], ids=["ratify", "undo"])
@pytest.mark.slow
def test_recovery_takes_back_what_we_wrote_and_nothing_else(world, tmp_path_factory, command, seed):
    home, rng, tried = world.home, random.Random(seed), Counter()
    if command != RATIFY:
        home.cli(*RATIFY)
    start, old, undecided = world.save(tmp_path_factory.mktemp("start")), world.state(), home.open_ids()
    home.cli(*command)
    new = world.state()
    assert all(new[store] != old[store] for store in old) and MEMORY[0] in {*old["memory"], *new["memory"]}
    assert PEANUTS in {*old["user"], *new["user"]} and CUT in {*old["garden.md"], *new["garden.md"]}
    for step, saved in every_kill(world, start, command, tmp_path_factory):
        stopped = world.state()
        written = [store for store in old if stopped[store] != old[store]]
        for act in ACTS if written else [rng.choice(ACTS)]:
            world.load(saved)
            model, stores = Model(world, old, new, rng), rng.sample(sorted(old), len(old))
            for store in stores[:4]:
                model.act(act, store)
                tried[act, store, store in written] += 1
            while rng.random() < 0.4 and killed(home, Killer(rng.randint(1, 40)), "status"):
                tried["kill during recovery"] += world.is_pending()
                if stores[4:]:
                    model.act(rng.choice(ACTS), stores.pop())
            before = world.state()
            try:
                assert home.open_ids() == undecided
                model.check(stopped, before)
                assert "recovery" in world.ours("SELECT kind FROM changes") and not world.is_pending()
                assert not list(home.folder.rglob(".sintesis-*"))
                assert not world.sql("SELECT * FROM sqlite_sequence WHERE name NOT IN (SELECT name FROM sqlite_master)")
            except AssertionError as error:
                error.add_note(f"Killed at step {step}, with {written} written. Then: {model.story}")
                raise
    assert tried["kill during recovery"] >= 5
    assert all(tried[act, store, True] and tried[act, store, False] for act in ACTS for store in old), tried
