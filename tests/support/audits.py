"""Histories for an audit, and a scripted model that reads its prompts."""

import json
from pathlib import Path

from support.home import monday, ref_in
from support.model_server import check_word

SMALL_PROMPTS = "[digest]\ntotal_chars = 1000\n"


def audit(home, *args, expect=0):
    return home.cli("audit", "--as-of", monday().isoformat(), "--json", *args, expect=expect).json


def chatter(home, messages, days_ago):
    for number in range(messages):
        home.say(
            f"What does error {days_ago}-{number} mean in this build output, and how is it mended?", days_ago=days_ago
        )


def finding(verdict, entry, quote, **more):
    """Entry and message are named by their words."""
    return {"verdict": verdict, "entry": entry, "quote": quote, **more}


def overturned(entry, quote, old=None, new=""):
    return finding(
        "overturned", entry, quote, reason="It has changed.", **({"edits": [{"old": old, "new": new}]} if old else {})
    )


def answer_to(prompt, findings):
    """It gives those findings whose entry and quote the prompt shows."""
    items = [
        {name: value for name, value in each.items() if name != "quote"}
        | {
            "entry": ref_in(prompt, "e", each["entry"]),
            "evidence": [{"message": ref_in(prompt, "m", each.get("cites", each["quote"])), "quote": each["quote"]}],
        }
        for each in findings
        if each["entry"] in prompt and each.get("cites", each["quote"]) in prompt
    ]
    return json.dumps({"check": check_word(prompt), "token": prompt.split()[-1], "candidates": items})


def prompts_of(outcome):
    return [Path(path).read_text(encoding="utf-8") for path in outcome["prompts"]]


def answer_round(home, outcome, *findings):
    """Paste an answer to every prompt that waits, and return the last outcome."""
    for prompt in prompts_of(outcome):
        outcome = home.cli("poll", "--answer", "-", "--json", stdin=answer_to(prompt, findings), expect=None).json
    return outcome


def audited(home, *findings, args=()):
    """An audit of one round, on the manual lane."""
    return answer_round(home, audit(home, "--lane", "manual", *args, expect=42), *findings)


def verdicts(report):
    return {entry["text"]: entry["verdict"] for entry in report["entries"]}
