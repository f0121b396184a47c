"""Why a text can't be written, and why an entry was."""

from sintesis.records.notices import Wording


class Writing(Wording):
    MARKED = "it holds the redaction mark {mark} in place of a secret"
    SECRET = "it holds what looks like a secret"
    CONTROL = "it holds a control character"
    DELIMITER = "it has a line with only §, which would split it into two entries"
    BLOCKED = "{agent}'s scanner would hide it from the agent because of “{words}”"
    DEAD_LINK = "its link led nowhere"
    OVERRULED = "you overruled a C"
    EDITED = "you edited it"
    RESTORED = "restored from the archive"
