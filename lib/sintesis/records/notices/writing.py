"""Why a text can't be written, and why an entry was."""

from sintesis.records.notices import Wording


class Writing(Wording):
    MARKED = "it holds the redaction mark {mark} in place of a secret"
    SECRET = "it holds what looks like a secret"
    OWN_COMMENT = "it holds one of the comments that OpenClaw keeps for itself"
    CONTROL = "it holds a control character"
    DELIMITER = "it has a line with only §, which would split it into two entries"
    BLOCKED = "{agent}'s scanner would hide it from the agent because of “{words}”"
    COPY_LEFT = "{id} left its copy in {store}, which has changed since or can't take your words: “{text}”"
    COPY_OPEN = "{id}'s copy in {store} can't take those words. It stays open, and the next report asks about it."
    WORDED_OTHERWISE = "For another copy of this fact, you wrote: “{text}”"
    COPY_UNLISTED = "{id} left its copy in {store}, since that agent is no longer listed: “{text}”"
    DEAD_LINK = "its link led nowhere"
    OVERRULED = "you overruled a C"
    EDITED = "you edited it"
    RESTORED = "restored from the archive"
    ROLLED_BACK = "an interrupted change was rolled back"
    OVERTAKEN = (
        "Someone else has since changed the same part of {store}, and that stays. "
        "What the change took out is in the archive (`sintesis recall`)."
    )
    IN_DOUBT = (
        "It can't be known whether the change or someone else wrote to {store}, so both versions are kept: "
        "it stays as it is, and what it no longer holds is in the archive (`sintesis recall`)."
    )
    FOLDER_GONE = (
        "The folder {folder} is gone, so nothing there was rolled back. What the change may have taken out is in the "
        "archive. If the folder has moved: sintesis restore --trash NEW_PLACE"
    )
