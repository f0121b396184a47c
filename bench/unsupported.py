"""How often code alone calls a claim unsupported: when a week holds the words that it came from, and when it doesn't.

python -m bench.unsupported [dev]
"""

import sys
from pathlib import Path

from bench.checks import Case, load
from bench.homes import Json, load_weeks
from bench.scoring import Share
from sintesis.records import Message
from sintesis.tasks.weekly.likeness import Likeness
from sintesis.tasks.weekly.support import Ground, Sayings
from sintesis.text.personal import is_claim

_HERE = Path(__file__).parent


def _messages(life: Json, this_week: bool) -> list[Message]:
    said = (m for session in life["sessions"] if (session["days_ago"] <= 7) is this_week for m in session["messages"])
    return [Message(0, "", "", 0, message["text"], agent=message.get("agent", "")) for message in said]


def _ground(case: Case, life: Json, is_said: bool, likeness: Likeness) -> Ground:
    week = _messages(life, True) + [Message(0, "", "", 0, case.message)] * is_said
    shown = "\n".join(f"{message.agent} {message.text}" for message in week)
    memory = [entry["text"] for entry in life["memory"] + life["user"]]
    return Sayings(week, _messages(life, False), shown, [], likeness).ground(case.text, memory)


def main(is_dev: bool) -> None:
    lives = load_weeks(_HERE / "lives" / ("dev" if is_dev else "held-out"))
    stated = load(_HERE / "claims" / ("dev.txt" if is_dev else "test.txt"))
    sets = {
        "stated": [case for case in stated if case.is_right and not case.old and is_claim(case.text, True)],
        "paraphrased": load(_HERE / "claims" / "paraphrases.txt")[not is_dev :: 2],
    }
    for use_model in (True, False):
        likeness = Likeness(use_model)
        for name, cases in sets.items():
            for is_said in (True, False):
                found = [_ground(case, lives[n % len(lives)], is_said, likeness) for n, case in enumerate(cases)]
                offered = Share(found.count(Ground.NONE), len(found))
                shown = Share(sum(ground <= Ground.SHOWN for ground in found), len(found))
                print(f"model={use_model} {name} said={is_said}: offered {offered}, left to a model lane {shown}")


if __name__ == "__main__":
    main("dev" in sys.argv[1:])
