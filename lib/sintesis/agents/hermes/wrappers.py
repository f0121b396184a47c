"""Taking from a stored row only the words that a person typed."""

import re

from sintesis.agents.echoes import before_our_command, without_echoes
from sintesis.agents.hermes import markers
from sintesis.agents.hermes.markers import Envelope

# Both bounds are far above real rows. They keep the time linear, however a row is nested.
_DEEPEST = 64
_LONGEST_NOTE = 20_000


def _any_of(texts: tuple[str, ...]) -> str:
    return "(?:" + "|".join(map(re.escape, texts)) + ")"


_OPENINGS = (
    *(opening for envelope in markers.ENVELOPES for opening in envelope.openings),
    *markers.REPLIES,
    *markers.NOTES,
    *markers.ATTACHMENTS,
    *markers.TRAILERS,
    *markers.INJECTED,
)
_TIMES = re.compile(
    r"(?>(?:\[(?:[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?: [\w+:/-]{1,32})?"
    r"|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[\d.:+Z-]{0,16})\]\s*+)+)"
)
_TRAILER = re.compile(r"\n" + _any_of(markers.TRAILERS))
_ATTACHMENT_LINE = re.compile(r"\n(?=" + _any_of(markers.ATTACHMENTS) + r")[^\n]*+(?<=\])")
_BRACKET = re.compile(r"[\[\]]")
_COMMAND = re.compile(r"/([A-Za-z][\w-]*+)(?:@\w++)?(?:\s|$)")
_ROOT_FOLDER = re.compile(r"bin|boot|data|dev|etc|home|lib|media|mnt|opt|proc|root|run|srv|sys|tmp|usr|var|Users")


def unwrap(content: str) -> str:
    """The typed words, or "" if there are none. In a shared chat they still begin with the speaker's `[Name]`."""
    text = without_echoes(content.replace("\r\n", "\n")).strip()
    for _ in range(_DEEPEST):
        inner = _peel(text)
        if inner is None:
            break
        text = inner.strip()
    else:
        return ""
    if "\n" in text:
        text = _ATTACHMENT_LINE.sub("", _TRAILER.split(text, maxsplit=1)[0]).strip()
    text = before_our_command(text).strip()
    return "" if text in markers.PLACEHOLDERS or _is_command(text) else text


def agent_words(content: str) -> str:
    """What the person saw of a row with the role "assistant"."""
    text = content.replace("\r\n", "\n").rpartition("</think>")[2].strip()
    if text.startswith(markers.INTERRUPTED):
        return ""
    return unwrap(text) if text.startswith(markers.SUMMARIES) else without_echoes(text).strip()


def _peel(text: str) -> str | None:
    """What is inside the outermost wrapper, or None if there is no wrapper."""
    if times := _TIMES.match(text):
        return text[times.end() :]
    if not text.startswith(_OPENINGS):
        return None
    if text.startswith(markers.BUNDLE.openings) and markers.BUNDLE_SIGN in text.partition("\n")[0]:
        return _inside(text, markers.BUNDLE)
    if text.startswith(markers.AUTO_LOADED) and markers.AUTO_LOADED_SIGN in text.partition("\n")[0]:
        return _after_skills(text)
    for envelope in markers.ENVELOPES:
        if text.startswith(envelope.openings):
            return _inside(text, envelope)
    if text.startswith(markers.REPLIES):
        return _after_reply(text + "\n\n")  # a reply with no words has lost its blank line
    if text.startswith(markers.VOICE):
        said, _, rest = text.removeprefix(markers.VOICE).partition('"]')
        # Hermes puts the speaker's name after the transcript; in quotes, as 0.18 stores it, it can be found there.
        return f'"{said}"{rest}' if rest.lstrip().startswith("[") else said + rest
    if text.startswith(markers.IMAGES):
        return _after_image(text)
    if text.startswith(markers.NOTES + markers.ATTACHMENTS):
        return _after_note(text, "]")
    return ""


def _inside(text: str, envelope: Envelope) -> str:
    _, found, words = text.rpartition(envelope.start) if envelope.last else text.partition(envelope.start)
    if not found:
        return ""
    if envelope.own_line:
        words = words.partition("\n")[2]
    return words.partition(envelope.end)[0] if envelope.end else words


def _after_skills(text: str) -> str:
    """Several skills can be loaded, and one may quote the footer, so only the last footer counts."""
    _, found, rest = text.rpartition(markers.SKILL_FOOTER)
    for opening, end in markers.SKILL_BLOCKS:
        if rest.lstrip().startswith(opening):
            rest = f"{rest}\n".partition(end)[2]
    return rest if found else ""


def _after_reply(text: str) -> str:
    cut = text.index('"') + 1 + markers.REPLY_CHARS
    if text.startswith(markers.REPLY_END, cut):  # a quote cut at the limit may leave a bracket open
        return text[cut + len(markers.REPLY_END) :]
    return _after_note(text, markers.REPLY_END)


def _after_image(text: str) -> str:
    """The text after an image's description. A description can hold anything, so its end is told by the hint."""
    hints = [at for hint in markers.IMAGE_HINTS if (at := text.find(f"]\n{hint}", 0, _LONGEST_NOTE)) >= 0]
    return text[min(hints) + 1 :] if hints else _after_note(text, "]")


def _after_note(text: str, end: str) -> str:
    """The text after a leading bracketed note. If its brackets don't pair up, it ends at one that ends a line."""
    depth, lead = 0, end.index("]")
    for bracket in _BRACKET.finditer(text, 0, _LONGEST_NOTE):
        depth += 1 if bracket[0] == "[" else -1
        start = bracket.start() - lead
        # A stray "]" in the middle of a note's line closes nothing.
        if depth <= 0 and text.startswith(end, start) and not _closes_later(text, bracket.end()):
            return text[start + len(end) :]
    return text.partition(end.rstrip("\n") + "\n")[2]


def _closes_later(text: str, position: int) -> bool:
    line = text[position : position + markers.REPLY_CHARS].partition("\n")[0]
    return line.endswith("]") and "[" not in line


def _is_command(text: str) -> bool:
    command = _COMMAND.match(text)
    return command is not None and not _ROOT_FOLDER.fullmatch(command[1])
