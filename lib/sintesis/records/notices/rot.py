"""What code finds in memory by itself."""

from sintesis.records.notices import Wording


class Rot(Wording):
    EXPIRED = "Its own date, {day}, has passed."
    EXPIRED_NO_YEAR = "Its own date has passed: “{text}”"
    STAYS_IN_DOUBT = "This stays, but may have ended with it: “{text}”"
    GOES_WITH_IT = "This goes with it; if it is still true, keep it with --text: “{text}”"
    PAST_REVIEW = "It was to be reviewed after {day}."
    HOLDS_LESSON = "It holds a lesson, which would go with it: “{text}”"
    SILENT = "A status note from {day} or earlier."
    LOG_LINES = "A dated log. Only its last line, of {day}, is current."
    LOG_ENTRIES = "A dated log. Only its last entry, of {day}, is current."
    SAME = "Another entry says the same."
    COVERED = "Another entry says this, and more."
    ALIKE = "Another entry says nearly the same, with the same names and numbers."
    ONLY_HERE = "Only the entry that goes says: {words}"
    OPPOSITE = "Another entry says the opposite. Check which one is true."
    DEMOTION = "{store} is {share:.0%} full. It stays searchable in the archive."
    MAKES_ROOM = "Frees {chars:#character} of {store}. It stays searchable in the archive."
    LAST_RESORT = "It may be a rule, personal, or in use. Lesser entries would not free enough."
