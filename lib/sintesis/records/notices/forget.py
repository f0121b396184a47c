"""What `forget` says."""

from sintesis.records.notices import Wording


class Forget(Wording):
    WHOLE_FILE = "The whole file is about it."
    WHOLE_ENTRY = "Each of its sentences speaks of the topic."
    MENTION = "It only mentions the topic, so the rest stays."
    ABOUT = "It is about the topic."
    GOES_TOO = "This would go too, and may tell of other things: {facts}. To keep a part, accept it with --text."
    STRANDED = "This follows what would go. See that it still makes sense alone: “{fact}”"
    NARROWED = "Nothing in memory has all of “{request}”, so this is about “{topic}”."
    SUBFOLDERS = "These subfolders were not read: {names}. To search one, name it with --memory-dir."
    LEFT = "{store} still names the topic where no cut is safe. Use `sintesis edit` or a model lane: “{text}”"
    JUDGED = "{reason} The model judged so; the topic's own words are not in it."
    SAYS_MORE = "A sentence that goes may tell of other things too. To keep a part, accept it with --text."
    SILENT_ENTRIES = (
        "{silent:,} of its {entries:#entry/entries} would go without naming the topic. The last is “{text}”"
    )
    STAYS = (
        "A gravestone: it records a lesson or a reason, and stops the same mistake being made again. Its text stays."
    )
    SECRET = "It holds the secret, or its label. Whatever else it says stays."
    SAME_WORD = "The secret is an ordinary word, and stands here without its label. Reject this if it is only the word."
    GRAVESTONE = "The gravestone you asked for."
    PARTLY_SEEN = "The model saw part of memory; words were searched in all. --full shows it all."
    OUT_OF_REACH = (
        "Out of reach: the agent's own transcripts, our history, archive and earlier reports (--purge erases ours), "
        "and any chat site's copy of earlier prompts."
    )
