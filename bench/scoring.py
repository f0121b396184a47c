"""Counting what a digest kept and what a report got right. Counts add up over weeks, whatever lane made them."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from bench.homes import Home, Json, timed_messages
from sintesis.settings.schema import DigestSettings


class Share(NamedTuple):
    part: int
    whole: int

    @property
    def value(self) -> float:
        return self.part / max(self.whole, 1)

    def __str__(self) -> str:
        return f"{self.value:.2f} ({self.part}/{self.whole})"


def count_digest(home: Home, messages: Iterable[Json]) -> Counter[str]:
    """`messages` are those of `digest --json`. Evidence is kept only if all of it is."""
    sent: dict[int, str] = {}
    for message in messages:
        sent[message["message_id"]] = f"{sent.get(message['message_id'], '')} {message['text']}"
    return _count_kept((message, sent.get(row, "")) for row, message in home.messages.items())


def count_truncation(week: Json) -> Counter[str]:
    """The baseline: the start of each message, of each session and of the week, under the same caps."""
    caps = DigestSettings()
    sessions: Counter[int] = Counter()
    room, sent = caps.total_chars, []
    for _, session, message in sorted(timed_messages(week), key=lambda each: each[0]):
        sessions[session] += 1
        text = message["text"][: min(caps.message_chars, room)] if sessions[session] <= caps.session_messages else ""
        room -= len(text)
        sent.append((message, text))
    return _count_kept(sent)


def count_report(home: Home, candidates: list[Json]) -> Counter[str]:
    """`candidates` are those of `run --json` or `poll --json`.

    An A is right if it cites a fact or an update, and a B if its entry is stale. A repeat counts as wrong.
    """
    facts = {row for row, message in home.messages.items() if message["label"] == "fact"}
    durable = {row for row, message in home.messages.items() if "evidence" in message}
    entries = [entry for store in ("memory", "user", "facts") for entry in home.week.get(store, [])]
    stale = {entry["text"] for entry in entries if entry["label"] != "keep"}
    contradicted = {entry["text"] for entry in entries if entry["label"] == "contradicted"}
    cited = [
        {item.get("message_id") for item in candidate["evidence"]} & durable
        for candidate in candidates
        if candidate["category"] == "A"
    ]
    retired = [candidate["old_text"] for candidate in candidates if candidate["category"] == "B"]
    return Counter(
        a_proposed=len(cited),
        a_right=len({min(rows) for rows in cited if rows}),
        facts=len(facts),
        facts_found=len(facts.intersection(row for rows in cited for row in rows)),
        b_proposed=len(retired),
        b_right=len(stale.intersection(retired)),
        stale=len(stale),
        contradicted=len(contradicted),
        contradicted_found=len(contradicted.intersection(retired)),
    )


def kept(counts: Counter[str]) -> Share:
    return Share(counts["kept"], counts["evidence"])


def report_shares(counts: Counter[str]) -> dict[str, Share]:
    return {
        "A precision": Share(counts["a_right"], counts["a_proposed"]),
        "A recall": Share(counts["facts_found"], counts["facts"]),
        "B precision": Share(counts["b_right"], counts["b_proposed"]),
        "B recall": Share(counts["b_right"], counts["stale"]),
        "B recall, undated": Share(counts["contradicted_found"], counts["contradicted"]),
    }


def _count_kept(sent: Iterable[tuple[Json, str]]) -> Counter[str]:
    found = [_flat(message["evidence"]) in _flat(text) for message, text in sent if "evidence" in message]
    return Counter(kept=sum(found), evidence=len(found))


def _flat(text: str) -> str:
    return " ".join(text.split())
