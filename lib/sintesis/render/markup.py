"""Other people's text in Markdown, where it has to stay text."""

import re
from collections.abc import Sequence

from sintesis.text.difference import Piece
from sintesis.text.facts.outline import lead_of
from sintesis.text.words import one_line, printable

_MARKUP = re.compile(r"[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])|~(?=~)|(?<=~)~|&(?=#?\w{1,32};)")
_LOOKS = {"kept": "{}", "elided": "", "cut": "~~{}~~", "added": "**{}**"}
_OPENS_A_BLOCK = re.compile(r"\A(\d{1,9}(?=[.)]( |\Z))|(?=[-+#>=|:]))")


def as_text(text: str, most: int | None = None) -> str:
    """On one line, and with nothing that Markdown or HTML would act on."""
    line = _MARKUP.sub(lambda mark: "\\" + mark[0], one_line(text, most))
    return line.replace("<", "&lt;")


def fenced(text: str, label: str, most: int | None = None) -> str:
    """The fence is longer than any in the text, so the text can't end it."""
    text = printable(text if most is None or len(text) <= most else text[:most] + " […]").strip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{label}\n{text}\n{fence}"


def struck(pieces: Sequence[Piece]) -> str:
    """A line of its own, with cut words struck through and added ones in bold. A slash stands for a line's end."""
    line = ""
    for position, (kind, text) in enumerate(pieces):
        first, *rest = text.split("\n")
        lines = [first if position else first.removeprefix(lead_of(first))]
        text = " / ".join(lines + [each[len(lead_of(f"{each} ")) :] for each in rest])
        # Markdown takes no mark that stands between a letter and punctuation, so joiners stay outside.
        words = text.strip(" ,;").removeprefix(". ").removeprefix("/ ").removesuffix(" /").strip() or text.strip()
        before, _, after = text.partition(words) if words else (text, "", "")
        escaped = re.sub(r"\\.|~", lambda found: found[0].rjust(2, "\\"), as_text(words, 600))
        line += "\0" if kind == "elided" else before + (_LOOKS[kind].format(escaped) if words else "") + after
    line = " ".join(
        re.sub(r"(?<![\s,;./])[\s,;./]*+\0", "… ", re.sub("( / )+", " / ", line)).replace("~~**", "~~ **").split()
    )
    return _OPENS_A_BLOCK.sub(r"\1\\", printable(line))
