"""The person's own words, out of the text that Claude Code stored for them."""

import re

from sintesis.agents.claude_code import markers
from sintesis.agents.echoes import without_echoes

# The program puts these at the start of a line. In the middle of one, the person is talking about the tag.
_INSERTED = re.compile(rf"(?:^[ \t]*+|(?<=>))<({'|'.join(markers.INSERTED)})>.*?(?:</\1>|\Z)", re.DOTALL | re.MULTILINE)
_PASTE = re.compile(r'\n{0,2}<pasted_content( id="[^"]{0,80}")>(.*?)(?:</pasted_content\1>\n{0,2} ?|\Z)', re.DOTALL)
_COMMAND = ("<command-name>", "<command-message>", "<command-args>")
_ARGUMENTS = re.compile(r"<command-args>(.*)</command-args>", re.DOTALL)
_NOTE = re.compile(r"<user-memory-input>(.*)</user-memory-input>", re.DOTALL)  # a line typed after "#"
_IMAGE = re.compile(r"\[Image #\d+\] ?")


def unwrap(text: str) -> str:
    """Empty if none of it was typed. A paste becomes a fenced block, which is how the rest of us knows one."""
    text = _INSERTED.sub("", _PASTE.sub(_fenced, text.replace("\r\n", "\n"))).strip()
    if text.startswith(markers.OPENINGS):
        return ""
    if text.startswith(_COMMAND):
        text = found[1] if (found := _ARGUMENTS.search(text)) else ""
    elif found := _NOTE.fullmatch(text):
        text = found[1]
    return without_echoes(_IMAGE.sub("", text)).strip()


def is_command(text: str) -> bool:
    return text.lstrip().startswith(_COMMAND)


def _fenced(paste: re.Match[str]) -> str:
    """Fences inside it are spelled the other way, or the first would close ours."""
    pasted = _INSERTED.sub("", without_echoes(paste[2])).replace("```", "~~~").strip("\n")
    return f"\n```\n{pasted}\n```\n" if pasted.strip() else "\n"
