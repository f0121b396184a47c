"""What became of a change: it may have been taken back, or followed by another, in words that its fact doesn't have."""

from dataclasses import replace

from sintesis.digest.reach import surely_reaches
from sintesis.lanes.local.judge import Judge
from sintesis.lanes.local.key_words import key_words
from sintesis.lanes.local.mentions import History, announces_change, is_asserted
from sintesis.lanes.local.stance import Stance
from sintesis.lanes.local.statements import Statement
from sintesis.lanes.local.values import Swap, given_up, successor, swaps
from sintesis.text.words import fold, words

_SHARED_STEM = 0.2


def last_word(change: Stance, history: History, judge: Judge) -> Statement | None:
    """The statement that the fact should follow, or None if the change seems to have been undone."""
    fact, latest = change.fact, change.statement
    found = swaps(fact.said, fact.label, latest)
    current = _swapped(fact.said, found)
    for message, sentence in history.after(latest.message) if found else ():
        if any(set(words(value)) <= history.words_of(message) for _, value in found) and surely_reaches(
            message, sentence, fact.entry, fact.text
        ):
            passage = f"{message.text}\n{fact.text}"  # to name the new value is to speak of the fact
            later = replace(latest, message=message, passage=passage, text=sentence, is_reply=False)
            if (again := swaps(current, fact.label, later)) and _is_news(later):
                current, found, latest = _swapped(current, again), again, later
    is_restored = found and fold(current) == fold(fact.said)
    return None if is_restored or _is_undone(change._replace(statement=latest), history, judge) else latest


def _is_undone(change: Stance, history: History, judge: Judge) -> bool:
    """Whether the user later gives up what the change brought, or goes back on something like it."""
    fact, statement = change.fact, change.statement
    brought = key_words(successor(statement.text)) - key_words(fact.text)
    gives_up = (each for each in history.holding(brought) if brought <= given_up(each[1]))
    if any(message.time > statement.message.time and is_asserted(text, message) for message, text in gives_up):
        return True
    topic = history.rare(key_words(statement.text if statement.is_reply else statement.passage) | key_words(fact.text))
    returns = [(message, text) for message, text in history.returns if message.time > statement.message.time]
    [near] = judge.closeness([fact.text], [text for _, text in returns])
    return any(
        closeness + _SHARED_STEM * min(len(topic & history.words_of(message)), 2) >= judge.bars.same_topic
        for (message, _), closeness in zip(returns, near, strict=True)
    )


def _is_news(later: Statement) -> bool:
    return announces_change(later.text, later.message) and is_asserted(later.text, later.message)


def _swapped(text: str, found: list[Swap]) -> str:
    for span, new in sorted(found, reverse=True):
        text = text[: span.start] + new + text[span.end :]
    return text
