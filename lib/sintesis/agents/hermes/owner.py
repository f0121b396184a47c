"""Telling the owner's messages from other people's.

Hermes records no author. A session has one user id, and in a chat that several people share each message begins with
`[Name] `. People begin messages with brackets too, so where Hermes doesn't say that a chat is shared we infer it.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from sintesis.agents.hermes import markers
from sintesis.agents.hermes.sessions import Session
from sintesis.agents.hermes.wrappers import unwrap
from sintesis.records import Message
from sintesis.text.languages import any_of

# A voice message's transcript stands in quotes before the name.
_LABEL = re.compile(r'(?:"(?P<said>[^\n]*?)"\n\n)?\[(?P<label>(?:[^\[\]\n]|\[[^\[\]\n]{0,20}\]){1,140})\](?:\s++|$)')
# Telegram's `Name|7`, and later Slack's `Name | Slack user <@U7>`. The id comes last, where a name can't imitate it.
_WITH_ID = re.compile(r"(?P<name>.*)\|(?:(?P<number>\d+)| Slack user <@(?P<slack>\w+)>)")
_TAG = re.compile(rf"{any_of('tags')}|.|[\d\W]+|[a-z]+-\d+|[pqv]\d[\d.]*", re.IGNORECASE)
_Chat = list[tuple[Session, Message]]


@dataclass(frozen=True)
class Attribution:
    messages: list[Message]
    doubtful: int
    people: list[str]


@dataclass(frozen=True)
class Past:
    """Who wrote before the window. Without it, a guest would pass for the owner in a week when she is silent."""

    sessions: list[Session]
    texts: list[tuple[Session, str]]


@dataclass(frozen=True)
class _Speaker:
    """What is known of a message's author: in a shared chat, often only a name, and sometimes nothing."""

    source: str
    user_id: str = ""
    name: str = ""
    shared: bool = False
    guessed: bool = False  # the name is one bracket in a chat not known to be shared: it may be a tag after all

    def __str__(self) -> str:
        who = f"{self.name} ({self.user_id})" if self.name and self.user_id else self.name or self.user_id
        return f"{who} on {self.source}"


@dataclass
class _Platform:
    """Who appears on one source. Ids and names mean nothing across sources."""

    private_ids: set[str] = field(default_factory=set)
    ids: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    owner_ids: set[str] = field(default_factory=set)
    owner_names: set[str] = field(default_factory=set)


def attribute(
    said: Iterable[tuple[Session, Message]], past: Past, owner: Sequence[str], unlabelled: Collection[object] = ()
) -> Attribution:
    """Keep the owner's messages, without the name before them, and count those that might be another's.

    `unlabelled` are the ids of messages that Hermes never puts a name before, so that its absence shows nothing.
    """
    aliases = {_fold(alias) for alias in owner} - {""}
    chats: dict[tuple[str, str], _Chat] = defaultdict(list)
    for session, message in said:
        chats[session.root, session.source].append((session, message))
    earlier: dict[tuple[str, str], list[str]] = defaultdict(list)
    for session, text in past.texts:
        label = _LABEL.match(text)
        earlier[session.root, session.source].append(label["label"] if label else "")
    spoken = []
    seen = {(one, _Speaker(one.source, one.user_id, one.user_name)) for one in past.sessions if not one.shared}
    seen |= {(one, _Speaker(one.source)) for one in past.sessions if one.shared}
    for key, chat in chats.items():
        labelled = [item for item in chat if item[1].id not in unlabelled]
        before = _earlier_names(labelled, earlier[key], aliases)
        found = _with_speakers(labelled, before, aliases) if labelled else []
        spoken += found
        is_shared = bool(before) or any(speaker.shared and not speaker.guessed for _, speaker, _ in found)
        spoken += [(one, _unnamed(one, is_shared), message) for one, message in chat if message.id in unlabelled]
        seen |= {(chat[0][0], _named(chat[0][0], label)) for label in before}
    seen |= {(session, speaker) for session, speaker, _ in spoken}
    platforms: dict[str, _Platform] = defaultdict(_Platform)
    for session, speaker in seen:
        _note(platforms[speaker.source], session, speaker, aliases)
    speakers = {speaker for _, speaker, _ in spoken}
    verdicts = {speaker: _is_owner(speaker, platforms[speaker.source], aliases) for speaker in speakers}
    return Attribution(
        messages=[message for _, speaker, message in spoken if verdicts[speaker]],
        doubtful=sum(verdicts[speaker] is None for _, speaker, _ in spoken),
        people=sorted({str(speaker) for _, speaker in seen if speaker.user_id or speaker.name}),
    )


def _fold(name: str) -> str:
    return name.strip().removeprefix("@").casefold()


def _earlier_names(chat: _Chat, earlier: list[str], aliases: set[str]) -> list[str]:
    """The earlier labels that are people. A tag now and then, over the months, doesn't make a chat shared."""
    if any(session.shared for session, _ in chat):
        return list(filter(None, earlier))
    labels = (_LABEL.match(message.text) for _, message in chat)
    if not all(label and not _TAG.fullmatch(label["label"]) for label in labels):
        return []
    names = [label for label in earlier if label and not _TAG.fullmatch(label)]
    certain = any(_has_id(label) or _fold(label) in aliases for label in names)
    return names if certain or 2 * len(names) > len(earlier) else []


def _with_speakers(chat: _Chat, before: list[str], aliases: set[str]) -> list[tuple[Session, _Speaker, Message]]:
    if chat[0][0].source in markers.LOCAL_SOURCES:
        return [(session, _Speaker(session.source), message) for session, message in chat]
    labels = [None if session.shared is False else _LABEL.match(message.text) for session, message in chat]
    known_shared = any(session.shared for session, _ in chat)
    names = _names([label["label"] if label else "" for label in labels] + before, known_shared, aliases)
    spoken = []
    for (session, message), label in zip(chat, labels, strict=True):
        speaker = _Speaker(session.source, session.user_id, session.user_name)
        if label and label["label"] in names:
            speaker = _named(session, label["label"])
            if not (known_shared or speaker.user_id or len(chat) > 1 or before or _fold(speaker.name) in aliases):
                speaker = replace(speaker, guessed=True)
            else:
                words = [label["said"], unwrap(message.text[label.end() :])]
                message = replace(message, text="\n\n".join(filter(None, words)))
        elif names:
            speaker = _Speaker(session.source, shared=True)
        if message.text:
            spoken.append((session, speaker, message))
    return spoken


def _unnamed(session: Session, chat_is_shared: bool) -> _Speaker:
    if session.source in markers.LOCAL_SOURCES:
        return _Speaker(session.source)
    if session.shared or chat_is_shared:
        return _Speaker(session.source, shared=True)
    return _Speaker(session.source, session.user_id, session.user_name)


def _named(session: Session, label: str) -> _Speaker:
    if found := _WITH_ID.fullmatch(label):
        return _Speaker(session.source, found["number"] or found["slack"], found["name"].strip(), shared=True)
    return _Speaker(session.source, name=label, shared=True)


def _has_id(label: str) -> bool:
    return bool(_WITH_ID.fullmatch(label))


def _names(labels: list[str], known_shared: bool, aliases: set[str]) -> set[str]:
    """Which of one chat's leading brackets are people. There is one label for each message, "" if it has none."""
    found = set(labels) - {""}
    if known_shared:
        return found
    certain = {label for label in found if _has_id(label) or _fold(label) in aliases}
    possible = {label for label in found if not _TAG.fullmatch(label)}
    likely = {label for label in possible if not label.islower() and not label.isupper()}
    # Hermes names the speaker of every message in a shared chat, while a person tags only some.
    always = all(label in possible for label in labels)
    return certain | possible if certain or len(likely) > 1 or (always and (likely or len(labels) > 1)) else set()


def _note(platform: _Platform, session: Session, speaker: _Speaker, aliases: set[str]) -> None:
    if speaker.user_id and not speaker.shared:
        platform.private_ids.add(_fold(speaker.user_id))
    for pair in ((session.user_id, session.user_name), (speaker.user_id, speaker.name)):
        user_id, name = map(_fold, pair)
        if name and speaker.shared:
            platform.names.add(name)
        platform.ids |= {user_id} - {""}
        if user_id in aliases or name in aliases:
            platform.owner_ids |= {user_id} - {""}
            platform.owner_names |= {name} - {""}


def _is_owner(speaker: _Speaker, platform: _Platform, aliases: set[str]) -> bool | None:
    """Whether the speaker is the owner, or None if that can't be told."""
    user_id, name = _fold(speaker.user_id), _fold(speaker.name)
    if not (user_id or speaker.shared):
        return True
    alone = len(platform.ids) <= 1 and len(platform.names) <= 1 if speaker.shared else len(platform.private_ids) == 1
    if not aliases:
        return alone or None
    if user_id and platform.owner_ids:
        return user_id in (platform.ids & aliases or platform.owner_ids)  # anyone can take a name, but not an id
    if speaker.shared and name and platform.owner_names:
        return name in platform.owner_names
    if speaker.shared:
        return True if alone and speaker.guessed and platform.owner_ids else None
    # The setting names nobody here. If it holds only names it can't speak of an id; if it holds ids, it omits this one.
    lists_ids = any(character.isdigit() for alias in aliases for character in alias)
    return True if alone and not lists_ids and not (name and platform.owner_names) else None
