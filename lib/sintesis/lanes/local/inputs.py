"""How text is laid before the encoder, the same in training and in use."""

import re
from typing import NamedTuple

from sintesis.digest.shorten import CUT
from sintesis.lanes.local.encoder import END, START, Encoder
from sintesis.text.spans import Span, clauses, segments
from sintesis.text.words import is_unspaced

LONGEST_MESSAGE, LONGEST_ENTRY = 200, 64
_WORD = re.compile(r"\S+")
_CUT = re.compile(r"\[…[^\]]{0,40}\]")


class Tokens(NamedTuple):
    """A message's token ids, its typed words, and the place of each word among the ids."""

    ids: list[int]
    words: list[Span]
    places: list[slice]


def message_tokens(encoder: Encoder, text: str) -> Tokens:
    """A message as the encoder reads it. Pasted output becomes one word, so that its content has no say."""
    ids, words, places = [START], [], []
    for sentence in typed(text):
        if sentence.kind != "prose":
            ids += encoder.tokens("[log]")
            continue
        for word in _words(text, sentence):
            tokens = encoder.tokens(word.of(text))
            if tokens and len(ids) + len(tokens) < LONGEST_MESSAGE:
                words.append(word)
                places.append(slice(len(ids), len(ids) + len(tokens)))
            ids += tokens
    return Tokens([*ids[: LONGEST_MESSAGE - 1], END], words, places)


def typed(text: str) -> list[Span]:
    """The sentences of a digest's message. A mark that the digest put in counts as pasted."""
    spans, start = [], 0
    for first, last in [*(mark.span() for mark in _CUT.finditer(text)), (len(text), len(text))]:
        spans += [Span(start + span.start, start + span.end, span.kind) for span in segments(text[start:first])]
        if last - first > len(CUT):
            spans.append(Span(first, last, "log"))
        start = last
    return spans


def pair_tokens(encoder: Encoder, entry: str, text: str) -> tuple[list[int], int]:
    """An entry followed by a message, and the place where the message starts."""
    first = [START, *encoder.tokens(entry)[:LONGEST_ENTRY], END]
    return [*first, END, *message_tokens(encoder, text).ids[1:]], len(first)


def _words(text: str, sentence: Span) -> list[Span]:
    if is_unspaced(sentence.of(text)):
        return clauses(text, sentence)
    return [Span(*word.span()) for word in _WORD.finditer(text, sentence.start, sentence.end)]
