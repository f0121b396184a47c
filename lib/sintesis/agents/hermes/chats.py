"""Hermes's chats: who writes in them, and where our cron job delivers. Checked against 0.19.0."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sintesis.agents.database import columns, read_only
from sintesis.agents.hermes import markers
from sintesis.agents.hermes.cron import our_job
from sintesis.errors import SintesisError
from sintesis.text.words import one_line

_HOME_CHAT = re.compile(r"(\w+)_HOME_(?:CHANNEL|ROOM|ADDRESS)")
# Where an id itself shows that a chat is a group or a channel.
_SHARED_IDS = {"irc": r"[#&].*", "telegram": r"[-@].*", "slack": r"[CG#].*", "discord": r"#.*", "whatsapp": r".*@g\.us"}


@dataclass(frozen=True)
class Person:
    """Someone who has written to Hermes from a chat platform."""

    id: str  # as platform:id
    name: str
    sessions: int


@dataclass(frozen=True)
class Destination:
    platform: str
    chat: str  # empty if we can't tell which
    is_shared: bool  # only if that is known

    def __str__(self) -> str:
        return f"{self.platform}:{self.chat}" if self.chat else self.platform


def people(home: Path) -> list[Person]:
    """The busiest first. None if the database can't be read, which other checks explain."""
    with suppress(SintesisError), read_only(home / "state.db") as database:
        has_origin = "origin_json" in columns(database, "sessions")
        name = "max(iif(json_valid(origin_json), json_extract(origin_json, '$.user_name'), ''))" if has_origin else "''"
        query = (
            f"SELECT source, user_id, {name}, count(*) FROM sessions WHERE user_id != '' GROUP BY 1, 2 ORDER BY 4 DESC"
        )
        return [
            Person(f"{source}:{user}", one_line(str(name or ""), 40), sessions)
            for source, user, name, sessions in database.execute(query)
            if source not in markers.MACHINE_SOURCES | markers.LOCAL_SOURCES
        ]
    return []


def destinations(home: Path, env: Mapping[str, str]) -> list[Destination] | None:
    """Where Hermes sends what `tick` prints. None if it has no job of ours."""
    if (job := our_job(home)) is None:
        return None
    homes = {found[1].lower(): chat for name, chat in env.items() if chat and (found := _HOME_CHAT.fullmatch(name))}
    return [Destination(on, chat, _is_shared(home, on, chat)) for on, chat in dict.fromkeys(_targets(job, homes))]


def _targets(job: dict[str, Any], homes: dict[str, str]) -> Iterator[tuple[str, str]]:
    deliver, origin = job.get("deliver") or "local", job.get("origin")
    is_known = isinstance(origin, dict) and origin.get("platform") and origin.get("chat_id")
    origins = {str(job["origin"]["platform"]): str(job["origin"]["chat_id"])} if is_known else {}
    for target in map(str, deliver if isinstance(deliver, list) else str(deliver).split(",")):
        platform, _, chat = target.strip().partition(":")
        platform = platform.lower()
        if platform in ("all", "origin"):
            yield from (origins if platform == "origin" and origins else homes).items()
        elif platform not in ("local", ""):
            # After a further colon comes a thread, but a Matrix room has one in its own id.
            chat = chat if platform == "matrix" else chat.partition(":")[0]
            yield platform, chat or (homes | origins).get(platform, "")


def _is_shared(home: Path, platform: str, chat: str) -> bool:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        for known in json.loads((home / "channel_directory.json").read_bytes())["platforms"][platform]:
            if chat and chat in (str(known.get("id")), known.get("name")) and known.get("type"):
                return bool(known["type"] != "dm")
    return platform in _SHARED_IDS and bool(re.fullmatch(_SHARED_IDS[platform], chat))
