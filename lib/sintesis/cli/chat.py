"""The command behind `/sintesis`."""

import sys

import click

from sintesis.cli.command import Call, command

_LONGEST_BYTES = 64_000


@command("echo 'yes B1' | sintesis chat --sender telegram:123456789")
@click.option("--sender", default="", metavar="PLATFORM:ID", help="Who sent it. Only an owner is answered.")
@click.option("--room", "rooms", multiple=True, metavar="ID", help="The group or channel, unless the chat is private.")
@click.option("--sent", type=float, metavar="SECONDS", help="When it was sent, as Unix time, since it may have waited.")
def chat(call: Call, sender: str, rooms: tuple[str, ...], sent: float | None) -> None:
    """Answer one `/sintesis` command, read from standard input. Our Hermes plugin runs this."""
    from sintesis.api import Sender
    from sintesis.chat.replies import reply

    platform, _, user = sender.partition(":")
    typed = sys.stdin.buffer.read(_LONGEST_BYTES + 1)
    if len(typed) > _LONGEST_BYTES:
        raise click.UsageError(f"Standard input is over {_LONGEST_BYTES:,} bytes, which no chat message is.")
    known = Sender(platform.lower(), user, rooms) if platform and user else None
    text = reply(call.sintesis, known, typed.decode(errors="replace"), sent)
    call.answer({"reply": text}, text)
