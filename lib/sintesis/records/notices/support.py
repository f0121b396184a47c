"""Check lines on how far a user's words support a claim."""

from sintesis.records.notices import Wording


class Support(Wording):
    QUOTED = "The quote stands in quoted text, so these may be someone else's words."
    PASTED = "The quote seems to stand in pasted text, so these may be someone else's words."
    PRETENCE = "Your message has “{words}”, so it may be role-play or a joke."
    CONDITION = "Your sentence has “{words}”, so it may be only a what-if."
    QUESTION = "Your sentence seems to ask this rather than state it."
    DENIAL = "Your sentence has “{words}”, and the text leaves that negation out."
    HEARSAY = "Your sentence has “{words}”, so it may be what someone else believes."
    PAST = "Your sentence has “{words}”, so it may no longer be true."
    PLAN = "Your sentence has “{words}”, so it may not have happened."
    OTHER_PERSON = "Your sentence has “{words}”, so it may be about someone else."
    ONE_OFF = "Your sentence has “{words}”, so it may hold for one occasion only."
    NOT_ASKED = "This comes from what the agent said, and not from the question that you answered."
    NOT_ANSWERED = "This comes from the agent's words, and your message may not be an answer to them."
    NOT_ENTAILED = "The checking model doubts that “{fact}” follows from your words."
    NO_COMMON_WORD = "Your sentence has no key word in common with “{fact}”. See that it is about this."
    STILL_ENTAILED = "The checking model reads your words as agreeing with “{fact}”, which would go."
    MODEL_UNUSABLE = "This week's Check lines were made without the checking model: {why}."
