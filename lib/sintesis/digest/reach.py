"""Which memory a person's words can bear on. What is said in a project stays there, unless it is about the person."""

from sintesis.records import Entry, Message
from sintesis.text.bare import bare
from sintesis.text.personal import About, about
from sintesis.text.projects import names_project


def is_within(message: Message, entry: Entry) -> bool:
    """Whether they belong to the same project or to none, or one names the other's."""
    if (project := entry.owner.project) == message.project:
        return True
    if project:
        return names_project(f"{message.agent} {message.text}", project)
    return names_project(entry.text, message.project)


def surely_reaches(message: Message, words: str, entry: Entry, fact: str) -> bool:
    """For a lane with no model to say whether those words of the message are about the person."""
    return is_within(message, entry) or about([bare(fact), words], words, words, None) is About.PERSON
