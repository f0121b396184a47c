"""What counts as speaking of the topic in one entry: the topic's own words, or words that a model quoted."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from sintesis.agents.folder.notes import is_link_list, without_links
from sintesis.text.topic import Topic, is_gravestone
from sintesis.text.words import UNSPACED, fold, length_in_words, stem, stems, words

_SHORTEST_INSIDE_A_QUOTE = 20
_LONGEST_TITLE = 4  # words beside the topic's own
_BRACKETS = re.compile(r"[(（][^()（）]*+[)）]")
_PIECE = re.compile(rf"[{UNSPACED}]++|[^\s{UNSPACED}]++")


@dataclass(frozen=True)
class Subject:
    topic: Topic
    quotes: Sequence[str] = ()  # folded
    staying: Collection[str] = ()  # the names of the files that stay

    def is_in(self, text: str) -> bool:
        """A link to a file that stays says nothing, whatever that file is called. Lists of links are cleaned apart."""
        if self.topic.is_in(text):
            return not is_link_list(text) and self.topic.is_in(without_links(text, self.staying))
        folded = fold(text).strip(" .;") if self.quotes else ""
        is_long = len(folded) > _SHORTEST_INSIDE_A_QUOTE
        return any(quote in folded or (is_long and folded in quote) for quote in self.quotes)

    def is_title(self, label: str) -> bool:
        """Whether a label or heading is of the topic, and doesn't merely name it late or in brackets."""
        if not (self.is_in(label) and self.topic.is_in(label)):
            return self.is_in(label)
        name = _BRACKETS.sub("", label)
        is_chief = self.topic.is_in(name) and (self.opens(name) or self.size_beyond(name) <= _LONGEST_TITLE)
        return is_chief and self.topic.is_title(label)

    def is_summed_up_by(self, summary: str) -> bool:
        """As by "Results of the kiln trial" or "Kiln timings at cone 6": the topic comes before anything else."""
        opening = takewhile(lambda word: not self.beyond(word), summary.split())
        return self.topic.is_in(" ".join(opening)) and self.topic.is_title(summary.partition(" — ")[0])

    def opens(self, text: str, after: int = 0) -> bool:
        """Whether the topic comes before anything else is named, or `after` at most so many other words."""
        pieces = _PIECE.findall(text)
        sizes = accumulate(length_in_words(" ".join(self.beyond(piece))) for piece in pieces)
        return self.is_in(" ".join(pieces[: len(list(takewhile(lambda size: size <= after, sizes)))]))

    def size_beyond(self, text: str) -> float:
        """Numbers and versions don't count."""
        return length_in_words(" ".join(word for word in self.beyond(text) if not word[-1].isdigit()))

    def unnamed(self, text: str) -> list[str]:
        """The words of the text, fillers too, that the topic's name lacks."""
        return [word for word in words(text) if word not in words(self.topic.name)]

    def beyond(self, text: str) -> list[str]:
        """The words of the text that say something else."""
        quoted = {word for quote in self.quotes for word in stems(quote)}
        return [word for word in self.topic.beyond(text) if stem(word) not in quoted]

    def is_lesson(self, text: str) -> bool:
        return is_gravestone(text, self.topic.name)
