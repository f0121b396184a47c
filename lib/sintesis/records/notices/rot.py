"""What code finds in memory by itself."""

from sintesis.records.notices import Wording


class Rot(Wording):
    EXPIRED = "Its own date, {day}, has passed."
    GOES_WITH_IT = "This goes with it; if it is still true, keep it with --text: “{text}”"
    PAST_REVIEW = "It was to be reviewed after {day}."
    HOLDS_LESSON = "It holds a lesson, which would go with it: “{text}”"
    SILENT = "A status note with no news since {day}."
    LOG_LINES = "A dated log. Only its last line, of {day}, is current."
    LOG_ENTRIES = "A dated log. Only its last entry, of {day}, is current."
    SAME = "Another entry says the same."
    COVERED = "Another entry says this, and more."
    OPPOSITE = "Another entry says the opposite. Check which one is true."
    DEMOTION = "{store} is {share:.0%} full. It stays searchable in the archive."
    MAKES_ROOM = "Frees {chars:#character} of {store}. It stays searchable in the archive."
    LAST_RESORT = "It may be a rule, personal, or in use. Lesser entries would not free enough."
