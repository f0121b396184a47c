"""What the digest keeps when the agent's turns are there: without them, and with them.

python -m bench.replies MEMORA_QUARTERS_FOLDER [MEMORA_WEEKS_FOLDER]
"""

import random
import sys
from collections import Counter
from pathlib import Path

from bench.homes import WEEKS, Json, load_weeks
from bench.life_homes import LIVES
from bench.scoring import Share
from sintesis.digest.select import select
from sintesis.digest.turns import with_turns
from sintesis.records import Message
from sintesis.secrets.redactor import Redactor
from sintesis.settings.schema import DigestSettings
from sintesis.text.words import one_line


def _count(week: Json, caps: DigestSettings) -> Counter[tuple[bool, bool]]:
    """By whether it is a reply, and whether it is kept. A reply is kept only with the end of its turn."""
    hows = {entry.get("id"): entry.get("how") for entry in week["memory"] + week["user"]}
    sessions = sorted(week["sessions"], key=lambda session: -session["days_ago"])
    said = [(str(number), message) for number, session in enumerate(sessions) for message in session["messages"]]
    typed = [Message(n, name, "tui", n, m["text"], agent=m.get("agent", "")) for n, (name, m) in enumerate(said)]
    shown = {message.id: message for message in select(with_turns(typed, Redactor(), caps), caps).parts[0]}
    counts: Counter[tuple[bool, bool]] = Counter()
    for number, (_, message) in enumerate(said):
        if "evidence" in message:
            is_reply = "reply" in (message.get("how"), hows.get(message.get("about", "")))
            kept = shown.get(number, Message(0, "", "", 0, ""))
            has_turn = not is_reply or one_line(message["agent"])[-40:] in kept.agent
            counts[is_reply, has_turn and one_line(message["evidence"]) in one_line(kept.text)] += 1
    return counts


def _last(life: Json, days: int) -> list[Json]:
    return [session for session in life["sessions"] if session["days_ago"] <= days]


def main(quarters: list[Json], memora: list[Json]) -> None:
    lives = load_weeks(LIVES / "dev") + load_weeks(LIVES / "held-out")
    sets = {"lives": [life | {"sessions": _last(life, 7)} for life in lives]}
    chatter = [[s for s in _last(q, 21) if all("evidence" not in m for m in s["messages"])] for q in quarters]
    sets["lives in Memora"] = [
        week | {"sessions": week["sessions"] + chatter[n % len(chatter)]} for n, week in enumerate(sets["lives"])
    ]
    turns = [m["agent"] for q in quarters for s in q["sessions"] for m in s["messages"] if m.get("agent")]
    lent = {name: load_weeks(WEEKS / name) for name in ("dev", "hard", "held-out")} | {"Memora": memora}
    chance = random.Random(0)
    for session in (session for weeks in lent.values() for week in weeks for session in week["sessions"]):
        for message in session["messages"][1:]:
            message["agent"] = chance.choice(turns)
    for name, weeks in (sets | lent).items():
        for on in (False, True):
            n = sum((_count(week, DigestSettings(agent_turns=on)) for week in weeks), Counter[tuple[bool, bool]]())
            own, replies = (Share(n[kind, True], n[kind, True] + n[kind, False]) for kind in (False, True))
            print(f"{name}, agent_turns={on}: own words {own}, replies {replies}")


if __name__ == "__main__":
    main(load_weeks(Path(sys.argv[1])), [week for folder in sys.argv[2:] for week in load_weeks(Path(folder))])
