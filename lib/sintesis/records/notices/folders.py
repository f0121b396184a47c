"""What is said of the notes that agents load."""

from sintesis.records.notices import Wording


class Folders(Wording):
    SKIPPED = "Part of memory was left out. {problem}"
    CHARS = "{used:,} of {limit:,} characters"
    LINES = "{lines:,} of {line_limit:,} lines and {used:,} of {limit:,} characters"
    PAST_LIMIT = (
        "{store} has {space}, so {agent} doesn't read {entries:#entry/entries} of it, in lines {first:,} to {last:,}. "
        "The first is “{text}”. `sintesis compact` makes room."
    )
    MAY_BE_PAST_LIMIT = (
        "{store} has {space}. If {agent} loads this folder, it doesn't read {entries:#entry/entries} of it, in lines "
        "{first:,} to {last:,}. The first is “{text}”. `sintesis compact` makes room."
    )
