"""How a week's messages bear on each other: which say nothing new, and which correct an earlier one."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from sintesis.records import Message
from sintesis.text.languages import any_of, cue, word_set
from sintesis.text.words import stems, words

_ACKNOWLEDGEMENTS = word_set("acknowledgements")
_LONGEST_ACKNOWLEDGEMENT = 40
_CORRECTS_THE_LAST = re.compile(rf"\W{{0,3}}(?:{any_of('interjections')}[,.!]|{any_of('corrections')})", re.IGNORECASE)
_TAKES_BACK = cue("retractions")
_RARE = 8


def trivial(messages: Sequence[Message], answers: Collection[int] = ()) -> set[int]:
    """The indexes of bare acknowledgements, and of messages that are said again later: the last word counts.
    To say it to another agent, or in another project, is no repeat.

    An answer is neither, unless the same question got it again.
    """
    found, seen = set(), set()
    for index in reversed(range(len(messages))):
        said, question = _plain(messages[index].text), messages[index].agent if index in answers else ""
        told = messages[index].origin, messages[index].project
        bare = not question and len(said) <= _LONGEST_ACKNOWLEDGEMENT and _ACKNOWLEDGEMENTS.issuperset(words(said))
        if bare or (told, question, said) in seen:
            found.add(index)
        seen.add((told, question, said))
    return found


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".!")


def takes_back(text: str) -> bool:
    return bool(_TAKES_BACK.search(text))


def corrects_the_last(text: str) -> bool:
    return bool(_CORRECTS_THE_LAST.match(text))


def corrections(messages: Sequence[Message]) -> dict[int, int]:
    """For the index of each correction, that of the message that it most likely corrects."""
    retractions = {index for index, message in enumerate(messages) if takes_back(message.text)}
    holders: defaultdict[str, list[int]] = defaultdict(list)
    last_of_session: dict[tuple[str, str], int] = {}
    found = {}
    overruled_by: dict[str, int] = {}
    for index, message in enumerate(messages):
        own = sorted(stems(message.text)) if retractions else []
        shared: Counter[int] = Counter()
        if index in retractions:
            for earlier in (holders[stem] for stem in own if len(holders[stem]) <= _RARE):
                shared.update(dict.fromkeys(earlier, _RARE + 1 - len(earlier)))
        if shared:
            found[index] = max(shared, key=lambda other: (shared[other], other))
        elif message.conversation in last_of_session and (index in retractions or corrects_the_last(message.text)):
            found[index] = last_of_session[message.conversation]
        if index in found:
            overruled_by[_plain(messages[found[index]].text)] = index
        elif (said := _plain(message.text)) in overruled_by:  # to say it again takes the correction back
            found[index] = overruled_by[said]
        for stem in own:
            holders[stem].append(index)
        last_of_session[message.conversation] = index
    return found
