"""What a source could not read."""

from sintesis.records.notices import Wording


class Unread(Wording):
    OTHERS = (
        "Left out {messages:#message} that may be someone else's. These people appear: {people}. "
        "List your ids and names as owner under [digest] in config.toml, then: sintesis run --again"
    )
    UNNAMED = (
        "Left out {messages:#message} to OpenClaw that may be someone else's, since it did not note the sender. "
        "List your ids under commands.ownerAllowFrom in openclaw.json, so that it marks your messages from now on."
    )
    DAMAGED = "Skipped {rows:#damaged row} of {agent}'s database."
    OVERSIZED = "Skipped {messages:#message} of over {limit:,} bytes."
    UNFINISHED = (
        "Skipped {rows:#half-written line} in {agent}'s transcripts. A line that gets finished is read next time."
    )
    UNKNOWN = "Skipped {rows:#unknown or damaged record} in {agent}'s transcripts."
    CLOSED = "Could not open {rows:#transcript} of {agent}."
