"""Where a quote stands in its message: in which sentence, and whether in quoted or pasted text."""

import re
from collections import Counter
from typing import NamedTuple

from sintesis.text.languages import any_of, cue
from sintesis.text.markdown import opens_fence
from sintesis.text.spans import Borrowed, Span, segments
from sintesis.text.words import is_unspaced, one_line, words

_QUOTATION = re.compile(
    r"""(?<![\w"])"(?=\S)[^"]{1,5000}+" | “[^“”]{1,5000}+” | «[^«»]{1,5000}+» | 「[^「」]{1,5000}+」 | „[^„“]{1,5000}+“
    | (?<![\w'])['‘](?=\w)(?>(?:[^'‘’\n]|['’](?=\w)){1,600})['’] | \"\"\"[^"]{1,5000}+\"\"\"""",
    re.VERBOSE,
)
_SHORTEST_QUOTATION = 4  # words; fewer are a name or a title
_SPEAKER = re.compile(r"^[\[(]?(?:[\d:/., -]{4,22}[\])]? ?)?\**([^\W\d][\w .]{0,24})\**[:：]\**\s*\S", re.MULTILINE)
_LETTER = re.compile(rf"^(?:{any_of('mail_headers')}:.|{any_of('salutations')}\b[^\n]{{0,30}},[ \t]*$)", re.I | re.M)
_HANDS_OVER, _POINTS_BACK, _INTRODUCES_SELF = cue("hands_over"), cue("points_back"), cue("introduces_self")
_LEAD_IN_END = re.compile(r"[:：](?=\s)|：|(?<=\S)[ \t]*(?=\n[ \t]*\n)")
_LONGEST_LEAD_IN, _LONGEST_REMARK = 200, 200
_CUT_BEFORE = re.compile(r"\[…[^\]]*\]\s*\Z")  # the digest's mark, where the sentence may have begun
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


class Setting(NamedTuple):
    """`before`, `quote` and `after` join to the sentences that the quote touches. `earlier` is the text before them."""

    earlier: str
    before: str
    quote: str
    after: str
    borrowed: Borrowed = ""

    @property
    def sentence(self) -> str:
        return self.before + self.quote + self.after

    @property
    def abridged(self) -> str:
        """The sentence to show. One that runs on keeps its start, its end and what adjoins the quote."""
        return one_line(_abridged(self.before, 200) + _abridged(self.quote, 400) + _abridged(self.after, 160))


def _abridged(text: str, most: int) -> str:
    return text if len(text) <= most + 20 else f"{text[: most // 2]} […] {text[-most // 2 :]}"


def setting_of(quote: str, text: str) -> Setting:
    """Of several places that hold the quote, the first in which the words are the writer's own."""
    places = list(re.finditer(rf"(?<![a-zA-Z]){re.escape(quote)}(?![a-zA-Z])", text))[:20]
    spans = segments(text)
    settings = [_setting(text, spans, Span(*place.span())) for place in places or re.finditer(re.escape(quote), text)]
    return min(settings, key=lambda setting: bool(setting.borrowed), default=Setting("", "", quote, ""))


def _setting(text: str, spans: list[Span], quote: Span) -> Setting:
    touched = [span for span in spans if span.start < quote.end and quote.start < span.end] or [quote]
    start, end = min(touched[0].start, quote.start), max(touched[-1].end, quote.end)
    # Of a log or a listing, the line will do.
    if touched[0].kind != "prose":
        start = max(start, text.rfind("\n", 0, quote.start) + 1)
    if touched[-1].kind != "prose":
        end = min(end, (text + "\n").find("\n", quote.end))
    if cut := _CUT_BEFORE.search(text, max(start - 60, 0), start):
        start = cut.start()
    is_pasted = all(_is_listing(text, span) for span in touched) or _is_pasted(text, quote)
    borrowed: Borrowed = "quoted" if _is_quoted(text, quote) else "pasted" if is_pasted else ""
    return Setting(text[:start], text[start : quote.start], quote.of(text), text[quote.end : end], borrowed)


def _is_quoted(text: str, quote: Span) -> bool:
    if text[text.rfind("\n", 0, quote.start) + 1 :].lstrip(" ").startswith(">"):
        return True
    for quotation in _QUOTATION.finditer(text):
        inside = min(quotation.end(), quote.end) - max(quotation.start(), quote.start)
        length = sum(0.7 if is_unspaced(word) else 1 for word in words(quotation[0]))
        if inside > 0.7 * (quote.end - quote.start) and length >= _SHORTEST_QUOTATION:
            return True
    return False


def _is_listing(text: str, span: Span) -> bool:
    """One line that is rich in paths or flags may well be typed."""
    return span.kind == "code" or (span.kind == "log" and "\n" in span.of(text))


def _is_pasted(text: str, quote: Span) -> bool:
    return _in_dialogue(text, quote) or _after_lead_in(text, quote) or _before_request(text, quote)


def _in_dialogue(text: str, quote: Span) -> bool:
    """A speaker comes back, which the label of a list doesn't."""
    turns = list(_SPEAKER.finditer(text))
    speakers = Counter(turn[1] for turn in turns)
    line = text.rfind("\n", 0, quote.start) + 1
    return len(speakers) > 1 and max(speakers.values()) > 1 and any(turn.start() == line for turn in turns)


def _after_lead_in(text: str, quote: Span) -> bool:
    """After the head of a letter, or after words that hand a text over, such as "translate this:"."""
    heads = [head.end() for head in _LETTER.finditer(text, 0, quote.start) if head.start() or ":" in head[0]]
    lead_ins = [end.end() for end in _LEAD_IN_END.finditer(text, 0, quote.start + 2) if _hands_over(text, end.start())]
    return any(start <= quote.start < _end_of_paste(text, start) for start in heads[-1:] + lead_ins[:20])


def _hands_over(text: str, end: int) -> bool:
    lead_in = text[max(end - _LONGEST_LEAD_IN, 0) : end].rpartition("\n")[2]
    last = segments(lead_in)[-1].of(lead_in) if lead_in.strip() else ""
    return bool(_HANDS_OVER.search(last)) and not _INTRODUCES_SELF.search(last)


def _end_of_paste(text: str, start: int) -> int:
    """What has marks of its own ends with them. Otherwise a short last paragraph may be the writer's again."""
    pasted = text[start:].strip()
    if pasted.startswith(">") or opens_fence(pasted) or _QUOTATION.match(pasted):
        return start
    first = text.index(pasted, start)
    breaks = [blank.start() for blank in _BLANK_LINE.finditer(text, first, first + len(pasted))]
    return breaks[-1] if breaks and len(text) - breaks[-1] <= _LONGEST_REMARK else len(text)


def _before_request(text: str, quote: Span) -> bool:
    """The text comes first, and "summarise the above" last."""
    body, _, request = text.rstrip().rpartition("\n")
    is_request = len(request) <= _LONGEST_REMARK and _HANDS_OVER.search(request) and _POINTS_BACK.search(request)
    return quote.end <= len(body) and bool(is_request)
