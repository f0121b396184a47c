"""The separate facts of an entry: finding them, cutting or changing some, and comparing two wordings."""

from sintesis.text.facts.comparing import changed, lost, parts
from sintesis.text.facts.editing import splice, without
from sintesis.text.facts.finding import facts, label_of, standalone

__all__ = ["changed", "facts", "label_of", "lost", "parts", "splice", "standalone", "without"]
