"""Removing memory that comes back inside a message: what Hermes recalled, and our own pasted output.

Left in, it would be proposed again as if the user had said it.
"""

import re

_RECALLED = re.compile(r"<memory-context>.*?(?:</memory-context>|\Z)", re.DOTALL | re.IGNORECASE)
_REPORT = re.compile(
    r"(?:<!-- ?sintesis-report|#[ \t]Sintesis Mingguan:).*?(?:<!-- ?end of sintesis-report ?-->|\Z)", re.DOTALL
)
_SUMMARY = re.compile(r"^(?:[ \t>]*+|(\[[^\[\]\n]{1,100}\] ))Sintesis Mingguan:[^\n]*+\n?", re.MULTILINE)
# The lines in which a summary or an answer to /sintesis shows memory: see chat/lines.py.
_REST = r'(?>(?:(?!"\]\n\n)[^\n])*)\n?'  # of a line, short of the end of a quoted message
_CHAT_LINES = re.compile(rf"^[ \t>]*+(?:• [A-Z]\d++ |↳ ){_REST}(?>(?:[ \t>]*+(?:“|⚠ ){_REST})*)", re.MULTILINE)
# Hermes passes a command on to a busy agent, and may join it to what was typed just before.
_OUR_COMMAND = re.compile(r"^(?:\[[^\[\]\n]{1,140}\] )?[ \t>]*+[/!]sintesis(?![\w./-])", re.I | re.M)
_PROMPT_FIRST = "Today is "
_PROMPT_SIGN = re.compile(r"You are (?:review|audit)ing the memory of a personal AI agent\.")
_PROMPT_LAST = re.compile(r"^[ \t>]*+token: \w{6}[ \t]*+$", re.MULTILINE)
_PROMPT_LEAD_CHARS = 300


def without_echoes(text: str) -> str:
    if "<" in text:
        text = _RECALLED.sub("", text)
    if "personal AI agent" in text:
        text = _without_prompts(text)
    if "•" in text or "↳" in text:
        text = _CHAT_LINES.sub("", text)
    if "intesis" in text:
        text = _SUMMARY.sub(r"\1", _REPORT.sub("", text))
    return text


def before_our_command(text: str) -> str:
    """For text that is out of its wrappers. An edit's words may run over several lines, so all that follows goes."""
    command = _OUR_COMMAND.search(text)
    return text[: command.start()] if command else text


def _without_prompts(text: str) -> str:
    kept, position = [], 0
    while found := _PROMPT_SIGN.search(text, position):
        sign = found.start()
        first = text.rfind(_PROMPT_FIRST, max(position, sign - _PROMPT_LEAD_CHARS), sign)
        kept.append(text[position : first if first >= 0 else sign])
        last = _PROMPT_LAST.search(text, sign)
        position = last.end() if last else len(text)
    return "".join([*kept, text[position:]])
