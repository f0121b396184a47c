"""The Monday run from end to end: real Hermes, the installed command, a real browser, and a person's tick."""

import json
import threading
from pathlib import Path

from support.home import Home, monday, new, passed_over, snapshot, stale, tick, with_refs
from support.real_hermes import RealHermes

SECRET = "hunter2-Invented"
WEEK = {
    "user": [{"text": "Lives in Leeds."}, {"text": "Has a cat called Moss."}],
    "memory": [{"text": "The reverse proxy is nginx."}],
    "sessions": [
        {"source": "cli", "days_ago": 5, "messages": [{"text": "We moved to York, so find me a dentist there."}]},
        {"source": "cli", "days_ago": 3, "messages": [{"text": f"The router's password is {SECRET}"}]},
        {"source": "tui", "days_ago": 2, "messages": [{"text": "I keep two beehives now. I am tired today."}]},
    ],
}
PROPOSED = [
    new("Keeps two beehives.", "I keep two beehives"),
    stale("Leeds", "We moved to York", "Lives in York."),
    passed_over("I am tired today"),
]
LOADED = """
    from tools.memory_tool import MemoryStore
    store = MemoryStore()
    store.load_from_disk()
    result = store.user_entries
"""


def test_a_week_that_hermes_wrote_goes_through_the_browser_to_a_report_that_is_ratified_and_undone(rig, site):
    hermes = RealHermes(rig.folder / "hermes")
    moved, _, bees = hermes.write_week(WEEK, monday().timestamp())
    home = Home(rig.folder)
    rig.use_whole_browser()
    home.configure(rig.toml)
    (home.hermes / ".env").write_text("".join(f"{name}={value}\n" for name, value in rig.hermes_env.items()))
    before, database = snapshot(home.hermes / "memories"), (home.hermes / "state.db").read_bytes()
    finish = threading.Event()

    def model(token, turn):
        answer = {"token": token, "candidates": [with_refs(candidate, site.received[0]) for candidate in PROPOSED]}
        return [finish, f"```json\n{json.dumps(answer)}\n```"]

    site.script = model
    home.cli("run", "--lane", "browser", "--as-of", monday().isoformat(), expect=42, process=True)
    finish.set()
    report = home.cli("poll", "--wait", "--json", process=True).json

    [prompt] = site.received
    assert "Lives in Leeds." in prompt and SECRET not in prompt
    cited = {candidate["id"]: candidate["evidence"][0]["message_id"] for candidate in report["candidates"]}
    assert cited == {"A1": bees, "B1": moved, "C1": bees}
    assert "We moved to York" in Path(report["report"]).read_text(encoding="utf-8")
    assert snapshot(home.hermes / "memories") == before

    tick(report, "A1", "B1")
    home.cli("ratify", process=True)
    assert hermes.python(LOADED) == ["Lives in York.", "Has a cat called Moss.", "Keeps two beehives."]

    home.cli("undo", process=True)
    assert snapshot(home.hermes / "memories") == before
    assert (home.hermes / "state.db").read_bytes() == database
