"""The typed messages among a session's events, which are the same in both of OpenClaw's formats."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sintesis import limits
from sintesis.agents.openclaw import markers
from sintesis.agents.openclaw.config import table
from sintesis.agents.openclaw.owner import Speaker
from sintesis.agents.openclaw.wrappers import agent_words, opens_machine_session, unwrap
from sintesis.agents.transcripts.lines import OMITTED, Record, moment, storable
from sintesis.records import DAY, AgentName, Message, Window

# A message is dated when it was sent, and stored later. One that is stored later than this is a copy.
LATEST_STORED = 7 * DAY
# How far before a window to look for the agent's turn. A heartbeat adds about a hundred events a day.
LEAD_EVENTS = 200
UNFINISHED: Record = {}  # stands for a last line that is still being written
_AGENT_CHARS = 4_000
_TURNS_KEPT = 2_000
_HEAD_EVENTS = 12
_EARLIEST = 1e9


@dataclass(frozen=True)
class Session:
    id: str
    path: Path  # the file or database that holds it
    project: str
    key: str = ""
    channel: str = ""
    is_shared: bool = False
    is_spawned: bool = False

    @property
    def is_machine(self) -> bool:
        return self.is_spawned or bool(markers.MACHINE_KEY.search(self._rest))

    @property
    def has_key(self) -> bool:
        """A JSONL session loses its key when it is reset."""
        return bool(self.key) and not self._rest.startswith(markers.RECOVERED_KEY)

    @property
    def speaker(self) -> Speaker:
        """What the session alone says of who writes in it."""
        is_shared = self.is_shared or bool(markers.SHARED_KEY.search(self._rest))
        peer = None if is_shared else markers.PEER_KEY.search(self._rest)
        in_key = self._rest.partition(":")[0] if is_shared or (peer and peer.start()) else ""
        return Speaker(self.channel or in_key, peer["peer"] if peer else "", is_shared=is_shared)

    @property
    def _rest(self) -> str:
        return self.key.split(":", 2)[-1] if self.key.startswith("agent:") else self.key


class Stretch(NamedTuple):
    """Some of a session's events, None for one that is damaged. None that matters was stored before `first`."""

    session: Session
    first: float
    events: Callable[[], Iterable[Record | None]]


class Said(NamedTuple):
    speaker: Speaker
    message: Message


@dataclass
class Tally:
    """What one stretch held, to tell a format that we don't know from a quiet week."""

    last: float = 0  # when its newest event was stored
    known: int = 0
    prompts: int = 0  # events in the user's role, whoever wrote them
    replies: int = 0  # these two count from the last of those
    strange: int = 0
    left_out: Counter[str] = field(default_factory=Counter)  # within the window: skipped, unfinished, oversized

    @property
    def is_foreign(self) -> bool:
        """Events that we don't know, where the agent's replies show that someone spoke, or nothing else is known."""
        if not self.prompts:
            return bool(self.strange and self.replies) or self.strange > self.known
        return self.strange >= 3 and (self.replies >= 3 or self.strange >= 50)


@dataclass
class Reader:
    """Reads one stretch. What it skips is counted within `counted`, or else within the window."""

    session: Session
    window: Window
    counted: Window | None = None
    tally: Tally = field(default_factory=Tally)
    speakers: set[Speaker] = field(default_factory=set)  # those who wrote just before the window too
    # For each recent event, what the agent had last said on its branch, unless someone has spoken since.
    _turns: dict[str, str] = field(default_factory=dict)
    _has_header: bool = False
    _is_machine: bool = False

    def read(self, events: Iterable[Record | None]) -> Iterator[Said]:
        turn = ""
        for event in events:
            if event is None:
                self._skip(is_strange=False)
                continue
            if event is UNFINISHED:
                self.tally.left_out["unfinished"] += not self.tally.last or self._counts(self.tally.last)
                continue
            self.tally.last = moment(event.get("timestamp")) or self.tally.last
            turn = self._turns.get(str(event.get("parentId")), turn)
            kind, message = str(event.get("type")), table(event, "message")
            role = str(message.get("role")) if kind == "message" else ""
            text = _text(message.get("content")) if role in ("user", "assistant") else ""
            if kind not in markers.EVENTS or text is None or (role and role not in markers.ROLES):
                self._skip(is_strange=True)
            elif role == "user":
                said = self._typed(event, text, turn)
                yield from (each for each in said if self._is_wanted(each.message))
                self.speakers.update(each.speaker for each in said)
                turn = "" if said else turn
            else:
                self.tally.known += 1
                self._has_header |= kind == "session"
                turn = self._reply(message, text) or turn if role == "assistant" else turn
            if self._is_machine:
                return
            self._turns[str(event.get("id", ""))] = turn
            if len(self._turns) > _TURNS_KEPT:
                del self._turns[next(iter(self._turns))]
        self._turns.clear()

    def _skip(self, is_strange: bool) -> None:
        self.tally.strange += is_strange
        self.tally.left_out["skipped"] += not self.tally.last or self._counts(self.tally.last)

    def _counts(self, time: float) -> bool:
        return (self.counted or self.window).start < time <= self.window.end

    def _is_wanted(self, message: Message) -> bool:
        is_copy = self.tally.last - message.time > LATEST_STORED
        return self.window.start < message.time <= self.window.end and not is_copy

    def _reply(self, message: Record, text: str) -> str:
        if message.get("model") == markers.NOTICE_MODEL:
            return ""
        self.tally.replies += message.get("stopReason") == "stop" and message.get("model") != markers.MIRROR_MODEL
        return storable(agent_words(text)[-_AGENT_CHARS:])

    def _typed(self, event: Record, text: str, turn: str) -> list[Said]:
        message, tally = event["message"], self.tally
        if not (time := _time(message, moment(event.get("timestamp")))):
            self._skip(is_strange=True)
            return []
        if self._has_header and not (tally.prompts or self.session.has_key):
            self._is_machine = opens_machine_session(text)
        tally.prompts, tally.replies, tally.strange = tally.prompts + 1, 0, 0
        provenance = table(message, "provenance").get("kind", markers.HUMAN_PROVENANCE)
        if provenance != markers.HUMAN_PROVENANCE or message.get("display") is False:
            return []
        if OMITTED in text or len(text) > limits.MESSAGE_BYTES:
            tally.left_out["oversized"] += self._counts(time)
            return []
        texts: dict[Speaker, list[str]] = {}
        for speaker, words in unwrap(text, self._speaker(table(message, "__openclaw"))):
            texts.setdefault(speaker, []).append(storable(words))
        return [Said(who, self._message(who, time, "\n".join(words), turn)) for who, words in texts.items()]

    def _speaker(self, about: Record) -> Speaker:
        usual, marked = self.session.speaker, about.get("senderIsOwner")
        channel = table(about, "transport").get("channel") or table(about, "senderIdentity").get("pluginId")
        user_id, name = about.get("senderId"), about.get("senderName") or about.get("senderUsername")
        if str(user_id) in markers.OWN_CLIENTS:
            user_id = name = None
        return Speaker(
            storable(str(channel or usual.channel)),
            storable(str(user_id or usual.id)),
            storable(str(name or "")),
            usual.is_shared or bool(user_id and not self.session.has_key),
            marked if isinstance(marked, bool) else None,
        )

    def _message(self, speaker: Speaker, time: float, text: str, turn: str) -> Message:
        """A copy in a fork or a rewritten branch may have another event id, but it has the same time and words."""
        name, origin = f"{round(time * 1000)}-{zlib.crc32(text.encode()) & 0xFFFF:04x}", AgentName.OPENCLAW.value
        session, source = self.session, speaker.channel or origin
        return Message(name, session.id, source, time, text, agent=turn, origin=origin, project=session.project)


def first_time(events: Iterable[Record | None]) -> float:
    """A fork's header is newer than the events that follow it."""
    times = (moment(event.get("timestamp")) for event in islice(events, _HEAD_EVENTS) if event)
    return min(filter(None, times), default=0)


def _text(content: object) -> str | None:
    """None if it has a form that we don't know."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else None
    blocks = [block for block in content if isinstance(block, dict)]
    texts = [block.get("text") for block in blocks if str(block.get("type")) in markers.TEXT_BLOCKS]
    if content and not texts and not any(str(block.get("type")) in markers.OTHER_BLOCKS for block in blocks):
        return None
    return "\n".join(map(str, texts)) if all(isinstance(text, str) for text in texts) else None


def _time(message: Record, stored: float | None) -> float | None:
    sent = message.get("timestamp")
    if isinstance(sent, int | float) and _EARLIEST * 1000 < sent < _EARLIEST * 100_000:
        return min(sent / 1000, stored or sent)
    return stored
