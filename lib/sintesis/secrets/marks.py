"""Putting an entry's secrets back into a new wording that was made from its redacted text."""

from sintesis.secrets.redact import MARK
from sintesis.text.rewording import hunks


def with_secrets(new: str, shown: str, stored: str) -> str:
    """Each mark that stands unchanged from `shown` takes its value from `stored`. Any other stays a mark."""
    if MARK not in new or (values := _values(shown, stored)) is None:
        return new

    def unmarked(start: int, end: int) -> str:
        first, *others = shown[start:end].split(MARK)
        return first + "".join(
            value + text for value, text in zip(values[shown.count(MARK, 0, start) :], others, strict=False)
        )

    text, position = "", 0
    for hunk in hunks(shown, new):
        text, position = text + unmarked(position, hunk.start) + hunk.text, hunk.end
    return text + unmarked(position, len(shown))


def _values(shown: str, stored: str) -> list[str] | None:
    """What each mark hides, or None if the two texts don't line up."""
    first, *others = shown.split(MARK)
    if not (others and stored.startswith(first) and stored.endswith(others[-1])):
        return None
    values, position = [], len(first)
    for text in others[:-1]:
        if not text or (end := stored.find(text, position + 1)) < 0:
            return None
        values.append(stored[position:end])
        position = end + len(text)
    return [*values, stored[position : len(stored) - len(others[-1])]]
