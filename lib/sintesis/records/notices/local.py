"""The local lane's reasons and limits."""

from sintesis.records.notices import Wording


class Local(Wording):
    OVERTURNS = "What you wrote seems to overturn this entry."
    OVERTURNS_SECRET = f"{OVERTURNS} Part of the text is a secret, so check that nothing still true is lost."
    OVERTURNS_PART = "What you wrote seems to overturn part of this entry."
    OVERTURNS_SOMEHOW = f"{OVERTURNS_PART} It is unclear how much, so your words are added: cut what no longer holds."
    OVERTURNS_ALL = f"{OVERTURNS} All of it would be replaced: add back any part that still holds."
    TAKEN_BACK = "You took it back later in the week."
    COVERED = "Memory already says this."
    UNSURE = "It may be durable, but the classifier was not sure enough."
    TASK = "It seems meant for one task only."
    TRANSIENT = "It seems true only for a day or a week."
    HYPOTHETICAL = "It reads as a what-if or an undecided plan."
    ROLEPLAY = "It reads as role-play or example text."
    PASTED = "It reads as someone else's words."
    SARCASM = "It reads as sarcasm."
    THIRD = "It seems to be about someone outside your life."
    MISSES = (
        "The local lane quotes your own sentences, and tends to miss facts that are only implied or spread over "
        "several messages, and changes that don't name what they replace."
    )
    WEAKER = MISSES + " It was weaker than usual, without its pretrained model: {why}."
