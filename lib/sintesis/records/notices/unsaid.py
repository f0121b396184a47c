"""Why a fact that someone else wrote into memory is offered for removal."""

from sintesis.records.notices import Wording


class Unsaid(Wording):
    NO_SUPPORT = (
        "Your agent or someone else wrote {facts}, and none of your words support it. {searched} "
        "If it is true, reject this: it stays, and isn't offered again."
    )
    WITH_ALL = "Searched: that week's {messages:#message}, uncut, and the {earlier:#other} on record."
    WITH_INDEX = "Searched: that week's {messages:#message}, uncut, and all others on record by key word."
    WITH_SOME = "Searched: that week's {messages:#message}, uncut, and only {earlier:#other}."
    BY_CODE_ALONE = "Code alone searched, and it can miss what you said in quite other words."
    SAID_SINCE = "you have since said something like it"
