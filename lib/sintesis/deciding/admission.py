"""Who may use `/sintesis`, and where. Hermes lets anyone who may talk to it run a command."""

from sintesis.records.chat import Sender, is_listed
from sintesis.settings.chat import ChatSettings
from sintesis.translation import Phrase


def refusal(sender: Sender | None, settings: ChatSettings) -> str:
    """Empty if they may. It tells nobody more than their own id."""
    if not sender:
        return Phrase("I can't tell who sent this, so I won't answer. At a terminal, use: sintesis ratify")
    if not is_listed(sender.platform, sender.user, settings.owners):
        return Phrase(
            "only this memory's owner may use me. If that is you, run this on my machine: {command}",
            command=f"sintesis init --chat-owner {sender}",
        )
    if sender.rooms and not any(is_listed(sender.platform, room, settings.rooms) for room in sender.rooms):
        return Phrase(
            "others may read this chat, so nothing was done. Write to me in private, or add {room} to rooms under "
            "[chat] in config.toml.",
            room=f'"{sender.platform}:{sender.rooms[-1]}"',
        )
    return ""
