"""Which memory a person's words can bear on. What is said in a project stays there, unless it is about the person."""

from sintesis.records import Entry, Message
from sintesis.text.bare import bare
from sintesis.text.languages import word_set
from sintesis.text.personal import About, about
from sintesis.text.projects import names_project
from sintesis.text.words import words

_OWN_TITLES = word_set("own_titles")


def is_within(message: Message, entry: Entry) -> bool:
    """Whether they belong to the same project or to none, or one names the other's."""
    if (project := entry.owner.project) == message.project:
        return True
    if project:
        return names_project(f"{message.agent} {message.text}", project)
    return names_project(entry.text, message.project)


def surely_reaches(message: Message, quote: str, entry: Entry, fact: str) -> bool:
    """For a lane with no model to say whether the message's quote is about the person."""
    if is_within(message, entry):
        return True
    # In another project's note, "Lives in Leeds" may be about whomever the note is named for.
    is_own = not entry.owner.project or not _OWN_TITLES.isdisjoint(words(f"{_name(entry)} {fact}"))
    return is_own and about([bare(fact), quote], quote, quote, None) is About.PERSON


def _name(entry: Entry) -> str:
    """Of its note, or in an index of the note that it leads to."""
    return entry.text.removesuffix(bare(entry.text)) if "](" in entry.text else entry.target.replace("_", " ")
