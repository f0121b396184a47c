"""Check lines on what a candidate rests on."""

from sintesis.records.notices import Wording


class Doubt(Wording):
    NOT_SAID = "Not in your words: {particulars}."
    NOT_SAID_OR_HELD = "Not in your words or the old entry: {particulars}."
    NOT_SUMMED_UP = "Not in what it sums up: {particulars}."
    RELATIVE_DATE = "“{words}” won't mean the same later. Put a date in its place, or drop it."
    FLIPPED = "A negation may be flipped: the text and your words disagree on a “not”."
    MAYBE_HISTORY = "{day} has passed, but it may record history rather than an end. Old is not stale."
