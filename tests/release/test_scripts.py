"""Scripts written against the release keep working: its flags, exit statuses and JSON fields are all still there.

Both versions run the same commands on the same invented week. Today's may add to what they print.
"""

import json
import re
import sys
import time
from pathlib import Path

import pytest

from browser.chat_site import ChatSite
from browser.rig import PLAIN
from release.scene import DIARY, WEEK, set_scene
from support.home import Home, monday, new, stale, with_refs

JSON_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    type(None): "null",
}


def lost(then, now, path=""):
    """The places where `now` lacks a field of `then`, or gives it another type. Lists may change order and grow."""
    if JSON_TYPES[type(then)] != JSON_TYPES[type(now)]:
        return [f"{path}: {JSON_TYPES[type(then)]} became {JSON_TYPES[type(now)]}"]
    if isinstance(then, dict):
        gone = [f"{path}.{key}: gone" for key in then if key not in now]
        return gone + [place for key in then if key in now for place in lost(then[key], now[key], f"{path}.{key}")]
    if isinstance(then, list):
        if then and not now:
            return [f"{path}: empty"]
        return [place for item in then for place in min((lost(item, other, f"{path}[]") for other in now), key=len)]
    return []


@pytest.mark.parametrize(
    ("now", "places"),
    [
        ({"a": [{"b": 1.5, "new": 1}, {"b": None}, {}], "more": True}, []),
        ({}, [".a: gone"]),
        ({"a": []}, [".a: empty"]),
        ({"a": [{"b": None}, {"b": True}]}, [".a[].b: number became null"]),
        ({"a": [{"renamed": 1}]}, [".a[].b: gone"] * 2),
    ],
)
def test_the_comparison_allows_additions_and_nothing_else(now, places):
    assert lost({"a": [{"b": None}, {"b": 1}]}, now) == places


def weekly(home, ask):
    notes = set_scene(home)
    as_of = ("--as-of", monday().isoformat())
    ask("digest", *as_of, "--memory-dir", notes)
    queued = ask("run", "--lane", "manual", *as_of)
    ask("poll")
    ask("status")
    prompt = Path(queued["prompts"][0]).read_text(encoding="utf-8")
    unfounded = {"category": "A", "target": "user", "text": "Flies.", "evidence": [{"message": "m1", "quote": "I fly"}]}
    doubtful = [new("Has 12 hives in Whitby.", "keep bees"), stale("nginx", "moved to York")]
    candidates = [with_refs(candidate, prompt) for candidate in (*WEEK, *doubtful)] + [unfounded]
    ask("poll", "--answer", "-", stdin=json.dumps({"token": queued["token"], "candidates": candidates, "diary": DIARY}))
    ask("poll")
    ask("report")
    ask("ratify")
    ask("ratify", "A1", "B1", "--dry-run")
    ask("ratify", "A1", "B1", "D1", "--reject", "A2")
    ask("ratify", "A99")
    ask("ratify", "--waiting")
    ask("status")
    ask("log")
    ask("log", "York")
    ask("recall", "hives")
    [found] = ask("recall", "Leeds")["results"]
    ask("restore", found["id"], "--dry-run")
    ask("restore", found["id"])
    ask("restore", found["id"])
    ask("undo", "--dry-run")
    ask("undo")
    ask("run", "--lane", "manual", "--as-of", monday(1).isoformat())
    ask("cancel")


def forgetting(home, ask):
    notes = set_scene(home)
    ask("forget", "kiln", "--memory-dir", notes, "--gravestone")
    ask("ratify", "F1", "F2")
    ask("recall", "firebricks", "--forgotten")
    ask("restore", "--trash", notes)
    ask("forget", "zeppelin")
    ask("forget", "nginx", "--purge", "--yes")
    ask("ratify", "F1")
    ask("forget", "nginx", "--purge", "--yes")
    home.remember("memory", "Backups run nightly to the NAS.", "Backups run nightly to the NAS")
    ask("compact")
    ask("compact", "--lane", "manual")
    ask("cancel")
    ask("forget", "backups", "--lane", "manual")


def scheduled(home, ask):
    home.say("my daughter is allergic to kiwi", at=time.time() - 3600)
    ask("tick", "--lane", "manual")
    ask("cancel")
    ask("run")
    ask("tick")


def first_day(home, ask):
    set_scene(home)
    ask("demo")
    ask("init", "--lane", "manual", "--skill", "--cron")
    ask("doctor")
    ask("doctor", "--hermes-home", home.folder / "nowhere")
    ask("completion", "bash")
    with ChatSite() as site:
        keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in (PLAIN | {"url": site.url}).items())
        home.configure(f'[browser]\nsite = "mine"\n[sites.mine]\n{keys}')
        ask("login")


def probing(home, ask):
    agent = [sys.executable, "-S", "-c", "import sys; print(open(sys.argv[1]).read())", str(home.file("user"))]
    home.configure(f'[probe]\ncommand = {json.dumps([*agent, "{question}"])}\nquestions = ["Where do I live?"]')
    ask("probe")
    for stage, town in (("baseline", "Leeds"), ("changed", "York"), ("restored", "Leeds")):
        home.remember("user", f"Lives in {town}.")
        ask("probe", stage)


TOURS = {
    weekly: {"digest", "run", "poll", "status", "report", "ratify", "log", "recall", "restore", "undo", "cancel"},
    forgetting: {"forget", "compact"},
    scheduled: {"tick"},
    first_day: {"demo", "init", "doctor", "completion", "login"},
    probing: {"probe"},
}


def answers(tour, home):
    """Each command of the tour, with its exit status and its JSON."""
    given = []

    def ask(*args, stdin=""):
        env = {"SINTESIS_LOCAL_PRETRAINED": "false", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
        done = home.cli(*args, "--json", expect=None, stdin=stdin, env=env)
        given.append((args, done.code, done.json))
        return done.json

    tour(home, ask)
    return given


@pytest.mark.parametrize("tour", TOURS, ids=lambda tour: tour.__name__)
def test_every_exit_status_and_json_field_of_the_release_is_kept(tmp_path, release, tour):
    released = answers(tour, Home(tmp_path / "then", runner=release))
    current = answers(tour, Home(tmp_path / "now"))
    assert {args[0] for args, _, _ in released} >= TOURS[tour]
    for step, ((args, code, then), (_, code_now, now)) in enumerate(zip(released, current, strict=True)):
        assert (code_now, now.get("status") if "status" in then else None) == (code, then.get("status")), args
        assert lost(then, now) == [], (step, args)


def test_every_command_of_the_release_is_toured_and_keeps_its_flags(home, old):
    commands = re.findall(r"^  (\w+)  ", old.cli("--help").out.partition("Commands:")[2], re.MULTILINE)
    assert set(commands) == set().union(*TOURS.values())
    for command in commands:
        then, now = (set(re.findall(r"--[a-z-]+", each.cli(command, "--help").out)) for each in (old, home))
        assert "--json" in then
        assert then <= now, command
