"""Why a model's proposal was discarded."""

from sintesis.records.notices import Wording


class Refusal(Wording):
    NOT_AN_OBJECT = "it is not a JSON object"
    TOO_MANY = "the answer has {extra:#item} past the limit of {limit}"
    NOT_TEXT = 'its "{field}" is not text'
    TOO_LONG = 'its "{field}" is longer than {limit:,} characters'
    NO_ENTRY = "it names no entry"
    UNKNOWN_ENTRY = "there is no entry {ref}"
    UNKNOWN_MESSAGE = "there is no message {ref} in this digest"
    UNKNOWN_TARGET = "there is no target “{target}”"
    UNKNOWN_CATEGORY = "its category is not A, B or C"
    UNKNOWN_VERDICT = "its verdict is not about, mentions or lesson"
    NO_QUOTE = "it has no quote"
    FALSE_QUOTE = "the quote “{quote}” is not in {ref}"
    AGENTS_WORDS = "the quote “{quote}” is the agent's, not yours"
    SHORT_QUOTE = "the quote “{quote}” is too short to support anything"
    NOT_QUOTES = "its evidence is not a list of quotes"
    NOTHING_SAID = "it quotes none of your messages"
    NO_EVIDENCE = "it has no quote from you or from another entry, and no date in the entry has passed"
    NO_TEXT = "it has no text"
    SAME_TEXT = "its new text is the same as the old"
    NOT_EDITS = 'its "edits" are not a list of old and new words'
    BAD_EDIT = "its edit can't be made: {why}"
    PINNED = "you pinned its entry"
    HELD = "{store} already holds it"
    ENTRY_CHANGED = "its entry has changed since the prompt was made"
    FORGOTTEN = "it is about a topic that you chose to forget"
    REJECTED = "you rejected it before, and haven't said it anew"
    ASKED = "another open report asks for the same change"
    REPEATS = "it repeats another candidate"
    WITNESS_GOES = "the entry that it rests on would go too"
