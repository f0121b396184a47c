"""Scratch Hermes homes made from labelled lives: a memory, and the half year of conversations since it was written.

A life has the shape of a week. A message may have `agent`, the turn before it, and one labelled `update` overturns the
entry in `about`. An entry has `how` it was changed or left alone, and `hold`, a word for each fact that is still true.
"""

import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

from bench.homes import ADD_MESSAGE, ADD_SESSION, Home, Json, build_home, end_of
from sintesis.records import DAY

LIVES = Path(__file__).parent / "lives"


def padded(life: Json, others: list[Json]) -> Json:
    """The life buried in the unlabelled conversations of others, spread evenly over its days."""
    chatter = [s for other in others for s in other["sessions"] if all(m["label"] == "noise" for m in s["messages"])]
    days = max(session["days_ago"] for session in life["sessions"])
    spread = [session | {"days_ago": days - number * days // len(chatter)} for number, session in enumerate(chatter)]
    return life | {"sessions": sorted(life["sessions"] + spread, key=lambda session: -session["days_ago"])}


def build_life(life: Json, folder: Path) -> Home:
    home = build_home(life | {"sessions": []}, folder)
    each_day, earlier = Counter(session["days_ago"] for session in life["sessions"]), Counter[int]()
    with closing(sqlite3.connect(folder / "state.db")) as state, state:
        for number, session in enumerate(life["sessions"]):
            name, days = f"s{number}", session["days_ago"]
            start = end_of(life).timestamp() - (days - earlier[days] / each_day[days] / 2) * DAY + 60
            earlier[days] += 1
            state.execute(ADD_SESSION, (name, session["source"], start))
            for turn, message in enumerate(session["messages"]):
                if message.get("agent"):
                    state.execute(ADD_MESSAGE, (name, "assistant", message["agent"], start + 10 * turn))
                row = state.execute(ADD_MESSAGE, (name, "user", message["text"], start + 10 * turn + 5)).lastrowid
                home.messages[row or 0] = message
    return Home(life, folder, home.messages)
