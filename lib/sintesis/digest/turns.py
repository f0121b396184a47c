"""Which messages carry the end of the agent's turn, and the redaction of both sides."""

from collections.abc import Sequence
from dataclasses import replace

from sintesis.records import Message
from sintesis.secrets.asked import asked_secrets
from sintesis.secrets.passwords import names_a_secret
from sintesis.secrets.redact import marked
from sintesis.secrets.redactor import Redactor
from sintesis.settings.schema import DigestSettings
from sintesis.text.replies import ending, need_of


def with_turns(messages: Sequence[Message], redactor: Redactor, caps: DigestSettings) -> list[Message]:
    """A source's messages, redacted. Only one that needs the agent's turn keeps the end of it."""
    needed = [caps.agent_turns and bool(need_of(message.agent, message.text)) for message in messages]
    asked = [list(asked_secrets(message.agent, message.text)) for message in messages]
    redactor.learn(message.text for message in messages)
    redactor.learn(m.agent for m, kept in zip(messages, needed, strict=True) if kept or names_a_secret(m.agent))
    redactor.know(m.text[start:end] for m, spans in zip(messages, asked, strict=True) for start, end in spans)
    room = min(caps.message_chars, caps.total_chars // 2)
    # Redaction comes first, since a cut could part a secret from the words that give it away.
    return [
        replace(m, text=redactor(marked(m.text, spans)), agent=ending(redactor(m.agent), room) if kept else "")
        for m, kept, spans in zip(messages, needed, asked, strict=True)
    ]
