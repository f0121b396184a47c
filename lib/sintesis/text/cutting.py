"""Taking sentences, or items of a list, out of a text that otherwise stays the same to the character."""

import re
from collections.abc import Callable

from sintesis.text.languages import any_of, cue
from sintesis.text.markdown import opens_fence
from sintesis.text.words import sentences

Test = Callable[[str], bool]

_LEAD = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d{1,3}[.)]|#{1,6})[ \t]++(?:\[[ xX]\] )?)?")
_CONTINUES = cue("continues")
_AND = any_of("list_joints")
_JOINT = re.compile(rf"(, (?:{_AND} )?|; |[ _-](?:{_AND}|{any_of('bare_list_joints')}|[&+/]|vs\.?)[ _-])")
_CLOSED = re.compile(r"[.!?:;|。][\"')\]*]{0,3}$")
_LABELLED = re.compile(r"[\w* -]{1,25}:\W")
_WRAPPED_AT = 40  # nobody wraps prose at fewer columns, so a shorter line ends where it does on purpose
_LONGEST_ITEM = 5


def statements(text: str) -> list[str]:
    """The text's sentences, each on one line however it was wrapped."""
    return [sentence.replace("\0", " ") for line in _unwrapped(text) for sentence in sentences(line)]


def items(text: str) -> list[str]:
    return _JOINT.split(text)[::2]


def without_items(text: str, belongs: Test) -> str:
    """A list without the items that `belongs` picks. A label before a colon stays."""
    head, colon, listed = text.partition(": ") if ": " in text else ("", "", text)
    pieces = ["", *_JOINT.split(listed)]
    kept = [(joint, item) for joint, item in zip(pieces[::2], pieces[1::2], strict=True) if not belongs(item)]
    if belongs(head) or not kept:
        return ""
    return head + colon + kept[0][1] + "".join(joint + item for joint, item in kept[1:])


def cut(text: str, belongs: Test, is_item: Test = lambda _: False) -> str:
    """The text without the sentences that `belongs` picks. From a list, only items that `is_item` picks go."""
    if opens_fence(text) or text.lstrip().startswith("|"):  # a row or a line of code has no sentences
        return "\n".join(line for line in text.split("\n") if not belongs(line))
    lines, cutting = [], False
    for line in _unwrapped(text):
        lead = lead_of(line)
        body = line[len(lead) :]
        rest, cutting = _cut_line(body, belongs, is_item, cutting and bool(body) and not lead.strip())
        if rest.strip() or not body.strip():
            lines.append(lead + rest)
    kept = "\n".join(lines).replace("\0", "\n")
    if lead_of(text).strip() and not kept.startswith(lead_of(text)) and kept.startswith(" "):
        kept = lead_of(text) + kept.lstrip()  # an item that lost its first line is still an item
    return kept.strip("\n") if kept.strip() else ""


def lead_of(line: str) -> str:
    """The indent and the mark of a list item, quotation or heading."""
    return _LEAD.match(line)[0]  # type: ignore[index]  # it matches the empty string too


def _unwrapped(text: str) -> list[str]:
    """The text's lines, with those of a wrapped sentence joined by NUL, so that the breaks can be put back."""
    lines = text.split("\n")
    breaks, closes = [], False
    for line, following in zip(reversed(lines), ["", *reversed(lines)], strict=False):
        goes_on = following.strip() and not lead_of(following).strip(" \t>") and not _LABELLED.match(following)
        is_closed = bool(_CLOSED.search(line.rstrip()[-4:]))
        closes = closes or following.startswith(" ")
        wraps = bool(goes_on and closes and not is_closed and len(line) >= _WRAPPED_AT)
        breaks.append("\0" if wraps else "\n")
        closes = is_closed or wraps
    return "".join(line + end for line, end in zip(lines, reversed(breaks), strict=True))[:-1].split("\n")


def _cut_line(line: str, belongs: Test, is_item: Test, cutting: bool) -> tuple[str, bool]:
    kept = []
    for sentence in sentences(line):
        plain = sentence.replace("\0", " ")
        cutting = belongs(plain) or (cutting and bool(_CONTINUES.match(plain)))
        if not cutting:
            kept.append(sentence)
        elif shorter := _without_item(sentence, belongs, is_item):
            kept.append(shorter)
            cutting = False
    rest = "".join(kept)
    if cutting:  # the last sentence went, and what led up to it now ends the line
        rest = rest.rstrip()
        if rest.endswith(";"):
            rest = rest[:-1] + ("." if line.rstrip().endswith(".") else "")
    return rest, cutting


def _without_item(sentence: str, belongs: Test, is_item: Test) -> str:
    """In "Hobbies: chess, pottery, climbing", only the item goes. Empty if the sentence is no such list."""
    body = sentence.rstrip(" .;!?")
    plain = re.sub("\0 *+", " ", body)
    first, *others = listed = items(plain.partition(": ")[2] or plain)
    if not others or any(len(item.split()) > _LONGEST_ITEM for item in others):
        return ""
    if not all(is_item(item) for item in listed if belongs(item)) or (belongs(first) and ": " not in plain):
        return ""
    rest = without_items(plain, belongs)
    return rest + sentence[len(body) :] if rest and not belongs(rest) and rest != plain else ""
