"""What a weekly report says of the run itself."""

from sintesis.records.notices import Wording


class Weekly(Wording):
    READ = "Read {messages:#message} of yours, from {start} to {end}."
    NOTHING_CUT = "The digest left out nothing."
    DROPPED = "The digest left out {dropped:#message}."
    SHORTENED = "The digest shortened {shortened:#message}."
    DROPPED_AND_SHORTENED = "The digest left out {dropped:#message} and shortened {shortened:#message}."
    PROMISING_CUT = "The caps cut promising text from {messages:#message}. To read it all: sintesis run --again --full"
    NEAREST_SHOWN = "Of {entries:,} entries in the fact store and folder, the {shown:,} nearest were shown."
    DAYS_SKIPPED = "The days from {start} to {end} were skipped: a run looks back {days} days at most."
    STILL_OPEN = "{candidates:#earlier candidate} still to decide: sintesis ratify"
    UNFILTERED = (
        "C is empty while A is not: nothing was turned down, so the model may not have filtered. Read A with care."
    )
    DIARY = "The week, as the model summed it up."
    DIARY_MERGE = "The diary is past its size, so older weeks become one narrative. Their paragraphs go to the archive."
