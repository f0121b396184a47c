"""An audit of several prompts through a real browser, with a weekly run that comes in between."""

import json
import threading

import pytest

from support.audits import SMALL_PROMPTS, chatter
from support.home import Home, monday

pytestmark = pytest.mark.slow


def test_the_weekly_run_goes_ahead_of_the_rest_of_an_audit(rig, site):
    home = Home(rig.folder)
    home.configure(f'lane = "browser"\nlock_seconds = 1\n{rig.toml}\n{SMALL_PROMPTS}')
    (home.hermes / ".env").write_text("".join(f"{name}={value}\n" for name, value in rig.hermes_env.items()))
    home.remember("user", "Lives in Leeds.")
    chatter(home, 12, 90)
    home.say("What is the time in Lima?")
    finish, as_of = threading.Event(), ("--as-of", monday().isoformat())
    site.script = lambda token, turn: [finish, f"```json\n{json.dumps({'token': token, 'candidates': []})}\n```"]
    home.cli("audit", *as_of, expect=42, process=True)
    home.cli("run", *as_of, expect=42, process=True)
    finish.set()
    assert "entries" not in home.cli("poll", "--wait", "--json", process=True).json
    assert "Cancelled the audit run." in home.cli("cancel").out
    assert ["auditing" in prompt for prompt in site.received[:2]] == [True, False]
