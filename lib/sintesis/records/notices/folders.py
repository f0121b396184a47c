"""What is said of the notes that agents load."""

from sintesis.records.notices import Wording


class Folders(Wording):
    SKIPPED = "Part of memory was left out. {problem}"
    CHARS = "{used:,} of {limit:,} characters"
    LINES = "{lines:,} of {line_limit:,} lines and {used:,} of {limit:,} characters"
    PAST_LIMIT = "{store} has {space}, so {agent} doesn't read lines {first:,} to {last:,}, from “{text}” on."
    MAY_BE_PAST_LIMIT = (
        "{store} has {space}. If {agent} loads this folder, it doesn't read lines {first:,} to {last:,}, "
        "from “{text}” on."
    )
    MORE_PAST_LIMIT = "{files:,} more files are longer than their agent reads. `sintesis doctor` lists them."
    COMPACT = "`sintesis compact` proposes ways to make room."
    MOVED = (
        "Makes room in {store}: {entries:#entry/entries} would move to {file}, word for word. "
        "A line that stays tells the agent to look there."
    )
    ARCHIVED = "Makes room in {store}: {entries:#entry/entries} would move to the archive, and stay searchable there."
    STILL_OVER = (
        "With everything accepted, {store} would still have {space}. What is left is pinned, was kept by you, or "
        "can't be moved in parts, so it needs shortening by hand."
    )
    OVERFULL = "It doesn't all fit: with everything accepted, {store} would have {space}."
    NEARLY_FULL = "{store} has {space}, but holds nothing that should go before it is full."
