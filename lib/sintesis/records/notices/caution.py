"""Warnings that any report may carry."""

from sintesis.records.notices import Wording


class Caution(Wording):
    FALLBACK = "The {lane} lane failed, so the {fallback} lane took over: {problem}"
    FUTURE = "It is judged as of {day}, which is still to come. What it calls expired may not be yet."
    MUCH_RETIRED = "This would retire over a quarter of memory: {retired:,} of {entries:,} entries."
    OVERFULL = "It doesn't all fit: with everything accepted, {store} would be {over:#character} over."
    UNWRITABLE = "Give it other words before you accept it: {why}."
