"""Taking from a stored message only the words that a person typed, and what its wrapping says of that person."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any

from sintesis.agents.echoes import before_our_command, without_echoes
from sintesis.agents.openclaw import markers
from sintesis.agents.openclaw.owner import Speaker
from sintesis.agents.transcripts.lines import parsed

_SENDER_ID = re.compile(r"\bid:(-?\w+)|(\+\d{6,})")
_GROUP = re.compile(r"\bid:-\d|@g\.us|\bchannel id:|#\w")
_LABEL = re.compile(r"(?P<name>[^\n:]{1,80}?)(?: \((?P<id>[^()\n]{1,60})\))?: ")


def unwrap(content: str, speaker: Speaker) -> list[tuple[Speaker, str]]:
    """The typed texts, each with who typed it. There are several if they were queued while the agent was busy."""
    text = without_echoes(content.replace("\r\n", "\n")).strip()
    if markers.QUEUED not in text or not (items := list(markers.QUEUED_ITEM.finditer(text))):
        return [said for said in [_one(text, speaker)] if said[1]]
    if _without_context(text[: items[0].start()], speaker)[1].startswith(markers.INJECTED):
        return []
    # The record names one sender, who may not have written all of them.
    is_mixed = len({item["name"] for item in items}) > 1
    found = [
        _one(text[item.end() : end], Speaker(speaker.channel, "", item["name"] or "", True) if is_mixed else speaker)
        for item, end in zip(items, [*(item.start() for item in items[1:]), len(text)], strict=True)
    ]
    return [said for said in found if said[1]]


def opens_machine_session(content: str) -> bool:
    return _without_context(content, Speaker())[1].startswith(markers.MACHINE_OPENINGS)


def agent_words(content: str) -> str:
    """What the person saw of a reply."""
    text = markers.REPLY_TAGS.sub("", without_echoes(content.rpartition("</think>")[2])).strip()
    return "" if text in markers.UNSENT_REPLIES else text


def _one(text: str, speaker: Speaker) -> tuple[Speaker, str]:
    speaker, text = _without_context(text, speaker)
    if text.startswith(markers.INJECTED):
        return speaker, ""
    text = _own_words(text.rpartition(markers.CURRENT_MESSAGE)[2].strip())
    if envelope := markers.ENVELOPE.match(text):
        speaker, text = _from_envelope(envelope, text[envelope.end() :], speaker)
    text = before_our_command(_without_context(text, speaker)[1]).strip()
    return speaker, "" if text.startswith(markers.INJECTED) or markers.SLASH_COMMAND.match(text) else text


def _without_context(text: str, speaker: Speaker) -> tuple[Speaker, str]:
    for opening, closing in markers.ENCLOSED:
        text = "".join(_outside(text, opening, closing))
    kept: list[str] = []
    lines = iter(_without_time(text).split("\n"))
    for line in lines:
        if (bare := line.strip()) in markers.TRAILERS:
            break
        if markers.CONTEXT_HEADING.fullmatch(bare):
            block = _block(lines)
            # Only at the start is it surely OpenClaw's: further down, anyone could have typed it.
            if bare.startswith(markers.SENDER_HEADINGS) and not kept:
                speaker = _described(speaker, parsed(block.encode(errors="replace")) or {})
        elif (bare or kept) and not markers.NOTE_LINE.match(bare):
            kept.append(line)
    return speaker, _without_time("\n".join(kept))


def _without_time(text: str) -> str:
    text = text.strip()
    return text[stamp.end() :] if (stamp := markers.TIME.match(text)) else text


def _outside(text: str, opening: str, closing: str) -> Iterator[str]:
    at = 0
    while (start := text.find(opening, at)) >= 0 and (end := text.find(closing, start)) >= 0:
        yield text[at:start]
        at = end + len(closing)
        if closing.startswith("<<<") and not closing.endswith(">>>"):  # an id follows
            at = max(at, text.find(">>>", at, at + 80) + 3)
    yield text[at:]


def _block(lines: Iterator[str]) -> str:
    """Takes the block under a heading from the lines."""
    if (first := next(lines, "").strip()) == "```json":
        return "\n".join(takewhile(lambda line: line.strip() != "```", lines))
    return "\n".join([first, *takewhile(str.strip, lines)]) if first else ""


def _described(speaker: Speaker, about: dict[str, Any]) -> Speaker:
    sender = about["sender"] if isinstance(about.get("sender"), dict) else about
    known = (about.get("sender_id"), sender.get("id"), sender.get("e164"))
    names = (sender.get("name"), sender.get("username"), sender.get("sender"))
    user_id, name = (
        next((str(value) for value in values if value and isinstance(value, str | int)), "")
        for values in (known, names)
    )
    if user_id in markers.OWN_CLIENTS:
        return speaker
    is_shared = speaker.is_shared or bool(about.get("is_group_chat") or about.get("group_subject"))
    return replace(speaker, id=speaker.id or user_id, name=speaker.name or name, is_shared=is_shared)


def _from_envelope(envelope: re.Match[str], body: str, speaker: Speaker) -> tuple[Speaker, str]:
    """A direct message's envelope names its sender. A group's names the group, and the body begins with the sender."""
    speaker = replace(speaker, channel=envelope["channel"].lower().replace(" ", ""))
    if speaker.is_shared or _GROUP.search(envelope["sender"]):
        if not (label := _LABEL.match(body)):
            return replace(speaker, is_shared=True), body
        user_id, name = speaker.id or label["id"] or "", speaker.name or label["name"]
        return replace(speaker, id=user_id, name=name, is_shared=True), body[label.end() :]
    found = _SENDER_ID.search(envelope["sender"])
    speaker = replace(speaker, id=speaker.id or (found[1] or found[2] if found else ""))
    return speaker, body.removeprefix("(self): ")


def _own_words(text: str) -> str:
    opening, *sections = markers.MEDIA_SECTION.split(markers.VOICE.sub(_spoken, text))
    words = [opening]
    for section in sections:
        parts = markers.MEDIA_PART.split(section)[1:]
        words += (said for kind, said in zip(parts[::2], parts[1::2], strict=True) if kind != "Description")
    return "\n".join(filter(None, map(str.strip, words)))


def _spoken(voice: re.Match[str]) -> str:
    with suppress(ValueError):
        return str(json.loads(voice[1]))
    return voice[1]
