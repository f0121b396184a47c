"""Finding, by their words alone, the few sentences of a history that may bear on each fact."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from sintesis.digest.reach import surely_reaches
from sintesis.digest.threads import takes_back
from sintesis.lanes.local.held import Held
from sintesis.lanes.local.inputs import typed
from sintesis.lanes.local.key_words import key_words
from sintesis.lanes.local.values import clauses_of
from sintesis.records import Message
from sintesis.text.framing import Frame, framing, tells_of_change
from sintesis.text.languages import cue
from sintesis.text.quoting import setting_of
from sintesis.text.spans import runs
from sintesis.text.words import words

_LONGEST_SENTENCE, _LONGEST_QUOTE, _SHORT_MESSAGE = 400, 160, 300  # characters
_NOT_ASSERTED = frozenset(Frame) - {Frame.DENIAL, Frame.PAST}
_THIS_ONCE, _REQUESTS, _DIGIT = cue("this_once"), cue("requests"), re.compile(r"\d")
_RARE, _RARE_SHARE = 6, 0.005  # of the sentences
_LASTING, _MOVES_TO, _RETURNS = map(cue, ("lasting", "moves_to", "returns"))


@dataclass(frozen=True)
class Mention:
    """A sentence of the user's that shares words with a fact, or may tell of its successor."""

    fact: Held
    message: Message
    sentence: str
    shared: set[str]
    rare: set[str]  # of the shared key words, those that the user seldom types

    @property
    def is_pointed(self) -> bool:
        return bool(self.shared & self.fact.names) or len(self.rare) > 1

    @cached_property
    def naming_clause(self) -> str:
        """The last clause that names all of one thing that the fact is about, if any does."""
        named = (c for c in clauses_of(self.sentence) if any(topic <= key_words(c) for topic in self.fact.topics))
        return ["", *named][-1]

    @cached_property
    def announces_change(self) -> bool:
        return announces_change(self.sentence, self.message)

    @property
    def passage(self) -> str:
        """As much of its message as a judge can weigh."""
        return self.message.text if len(self.message.text) <= _SHORT_MESSAGE else self.sentence

    @cached_property
    def quote(self) -> str:
        """From the clause that shares most words, or tells the change, as far as will stand in an entry."""
        clauses = clauses_of(self.sentence)
        nearest = max(clauses, key=lambda clause: len(key_words(clause) & self.shared))
        first = next(clause for clause in clauses if clause is nearest or _MOVES_TO.search(clause))
        rest = self.sentence[self.sentence.index(first) :]
        while len(clauses := clauses_of(rest)) > 1 and (len(rest) > _LONGEST_QUOTE or _REQUESTS.match(clauses[-1])):
            rest = rest[: rest.rindex(clauses[-1])].rstrip(" ,;:，；")
        return rest


def announces_change(sentence: str, message: Message) -> bool:
    opening = message.text[:_LONGEST_SENTENCE]
    return tells_of_change(sentence) or bool(_MOVES_TO.search(sentence) or _LASTING.search(opening))


def is_asserted(sentence: str, message: Message, about: Iterable[str] = ()) -> bool:
    """Whether what it says about those words isn't asked, supposed, planned, pasted, passing or about someone else."""
    setting = setting_of(sentence, message.text)
    framed = framing(" ".join(sorted(about)), setting, ends=True)
    return not (setting.borrowed or _THIS_ONCE.search(sentence) or (framed and framed.frame in _NOT_ASSERTED))


class History:
    """The sentences that the user typed, in time order, to be looked up by their key words."""

    def __init__(self, messages: Sequence[Message]) -> None:
        self._sentences = [(message, sentence) for message in messages for sentence in _sentences(message.text)]
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        self._words: dict[str, set[str]] = {}
        for place, (_, sentence) in enumerate(self._sentences):
            for word in key_words(sentence):
                self._holders[word].append(place)

    @cached_property
    def returns(self) -> list[tuple[Message, str]]:
        """The sentences in which the user goes back to something, or takes something back."""
        found = (each for each in self._sentences if _RETURNS.search(each[1]) or takes_back(each[1]))
        return [(message, sentence) for message, sentence in found if is_asserted(sentence, message)]

    def holding(self, words: set[str]) -> list[tuple[Message, str]]:
        """The sentences with any of the words, the latest first."""
        places = {place for word in words for place in self._holders.get(word, ())}
        return [self._sentences[place] for place in sorted(places, reverse=True)]

    def rare(self, words: set[str]) -> set[str]:
        most = max(_RARE, len(self._sentences) * _RARE_SHARE)
        return {word for word in words if len(self._holders.get(word, ())) <= most}

    def after(self, message: Message) -> list[tuple[Message, str]]:
        return self._sentences[bisect_right(self._sentences, message.time, key=lambda each: each[0].time) :]

    def words_of(self, message: Message) -> set[str]:
        """Its key words, and its words as they are, short numbers among them."""
        if message.ref not in self._words:
            self._words[message.ref] = key_words(message.text) | set(words(message.text))
        return self._words[message.ref]

    def namings(self, fact: Held, after: float) -> list[Mention]:
        """The later sentences that name all that a fact is about, however they frame it. The latest first."""
        about = set().union(*fact.topics)
        later = ((message, text) for message, text in self.holding(about) if message.time > after)
        naming = (each for each in later if about <= key_words(each[1]))
        return [Mention(fact, *each, about, set()) for each in naming if surely_reaches(*each, fact.entry, fact.text)]

    def mentions(self, fact: Held) -> Iterator[Mention]:
        """The latest first. Nothing said before an entry was written bears on it."""
        about = key_words(fact.text)
        for message, sentence in self.holding(about | fact.heralds):
            if message.time < (fact.entry.since or 0):
                return
            shared = key_words(sentence) & about
            mention = Mention(fact, message, sentence, shared, self.rare(shared))
            is_named = mention.is_pointed or len(shared) > 1 or mention.naming_clause
            may_be_news = mention.rare and (mention.announces_change or all(map(_DIGIT.search, (sentence, fact.said))))
            may_be_news = may_be_news or (fact.heralds & key_words(sentence) and mention.announces_change)
            is_near = (is_named or may_be_news) and surely_reaches(message, sentence, fact.entry, fact.text)
            if is_near and is_asserted(sentence, message, shared):
                yield mention


def _sentences(text: str) -> list[str]:
    prose = (sentence for sentence in typed(text) if sentence.kind == "prose")
    return [run.of(text) for sentence in prose for run in runs(text, sentence, _LONGEST_SENTENCE)]
