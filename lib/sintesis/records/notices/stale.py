"""What is said of a change to an entry, and of a candidate that lapses."""

from sintesis.records.notices import Wording


class Stale(Wording):
    GOES_TOO = "This would go too, and may still be true: {facts}."
    SAID_LATER = "You have said more on this since: “{quote}”"
    OVERTAKEN = "you have said since, “{quote}”"
    REPLACED = "a newer candidate takes its place"
    TOO_OLD = "it has waited for {weeks} weeks"
