"""Telling the owner's messages from other people's.

OpenClaw marks a message `senderIsOwner` only if its sender is under `commands.ownerAllowFrom`, or uses its own
clients. Without that setting the owner's own chat messages are marked false too. So false stands unless a setting
says whose they are: being the only one who has written proves nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sintesis.agents.openclaw.config import Config


@dataclass(frozen=True)
class Speaker:
    channel: str = ""
    id: str = ""
    name: str = ""
    is_shared: bool = False  # in a group or a channel
    is_owner: bool | None = None  # as OpenClaw marked it

    def __str__(self) -> str:
        who = f"{self.name} ({self.id})" if self.name and self.id else self.name or self.id
        return f"{who} on {self.channel}" if self.channel else who


class People:
    """Who writes to one OpenClaw. `peers` are the channel and id of those who have had a private chat with it."""

    def __init__(self, config: Config, owner: Sequence[str], peers: Iterable[tuple[str, str]]) -> None:
        self._config = config
        self._aliases = {_fold(alias) for alias in (*owner, *config.owners)} - {"", "*"}
        self._lists_ids = any(character.isdigit() for alias in owner for character in alias)
        self._private: dict[str, set[str]] = defaultdict(set)
        # The channels on which the owner's id is known, so that any other id is someone else's.
        self._settled = {alias.partition(":")[0] for alias in map(_fold, config.owners) if ":" in alias}
        for channel, user_id in (*peers, *config.allowed):
            self.meet(Speaker(channel, user_id))

    def meet(self, speaker: Speaker) -> None:
        """Note everyone in a reading before asking about any of them."""
        if speaker.id and not speaker.is_shared:
            self._private[speaker.channel].add(_bare(speaker))
        if speaker.id and (self._is_marked(speaker) or self._is_listed(speaker)):
            self._settled.add(speaker.channel)
            self._aliases.add(f"{speaker.channel}:{_bare(speaker)}")

    def is_owner(self, speaker: Speaker) -> bool | None:
        """None if that can't be told."""
        if self._is_marked(speaker) or self._is_listed(speaker):
            return True
        if not (speaker.id or speaker.is_shared):
            return self._unnamed_is_owner(speaker)
        if speaker.id and speaker.channel in self._settled:
            return False  # anyone can take a name, but not an id
        if speaker.name and _fold(speaker.name) in self._aliases:
            return True
        private = self._private[speaker.channel] if speaker.channel else set().union(*self._private.values())
        is_alone = private == {_bare(speaker)} and not self._lists_ids
        return (is_alone and (speaker.is_owner is None or self._lets_in_one(speaker.channel))) or None

    def _unnamed_is_owner(self, speaker: Speaker) -> bool | None:
        """The terminal has no sender. Nor has any direct message in 2026.7.35, where they share the main session."""
        if speaker.is_owner is None:
            return True
        if speaker.is_owner is False and self._config.owners:
            return False if speaker.channel in self._settled else None
        if self._config.is_open or any(len(ids) > 1 for ids in self._private.values()):
            return None
        return speaker.is_owner or self._lets_in_one(speaker.channel) or None

    def _lets_in_one(self, channel: str) -> bool:
        """Whether OpenClaw's settings name who may write there. The caller has seen that there is only one."""
        return not self._config.is_open and any(channel in ("", name) for name, _ in self._config.allowed)

    def _is_marked(self, speaker: Speaker) -> bool:
        return bool(speaker.is_owner) and "*" not in self._config.owners

    def _is_listed(self, speaker: Speaker) -> bool:
        return bool(speaker.id) and not self._aliases.isdisjoint(
            (_bare(speaker), f"{speaker.channel}:{_bare(speaker)}")
            if speaker.channel
            else (alias for alias in self._aliases if alias.rpartition(":")[2] == _bare(speaker))
        )


def _fold(name: str) -> str:
    return name.strip().removeprefix("@").casefold()


def _bare(speaker: Speaker) -> str:
    """Settings and session keys may put the channel or the kind of chat before an id."""
    return _fold(speaker.id.removeprefix(f"{speaker.channel}:").removeprefix("tg:").removeprefix("user:"))
