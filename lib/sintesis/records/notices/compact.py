"""What `compact` says, and why it discards a rewrite."""

from sintesis.records.notices import Wording


class Compact(Wording):
    SHORTER = "Shorter, with every name, number, date, path and negation kept."
    CLAUSE_GONE = "No word is left of “{text}”"
    ARCHIVED = "The originals go to the archive, word for word."
    MOVES = "it would move a fact out of its file"
    HEADING = "it would rewrite a heading"
    LINK = "an index line has to stay one line, with its own link"
    SECRET = "an entry holds a secret, which a rewrite would lose"
    NO_SHORTER = "it is no shorter"
    LOSES = "it loses {particulars}"
    ADDS = "it adds {particulars}"
    ADDS_NEGATION = "it adds a negation"
    ENTRY_GONE = "nothing is left of “{text}”"
