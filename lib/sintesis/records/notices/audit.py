"""What an audit says of itself, and why it discards a verdict."""

from sintesis.records.notices import Wording


class Audit(Wording):
    READ = "The audit covers {entries:#entry/entries} and {messages:#message} of yours, from {start} to {end}."
    LEFT_OUT = (
        "Your history is longer than the audit's budget. The messages least likely to bear on an entry were left "
        "out ({dropped:,} of {messages:,}), and {shortened:,} were shortened. To read it all: sintesis audit --full"
    )
    NO_ENTRIES = "Memory is empty, so there is nothing to audit."
    NO_MESSAGES = "No message of yours was found, so memory was not checked."
    WILL_TAKE = "It takes {prompts:#prompt}."
    WILL_SWEEP = "It takes {prompts:#prompt} to collect your words, and then usually one more to judge them."
    SENDING = "Prompt {number} of {prompts}."
    JUDGING = "Judging: prompt {number} of {prompts}."
    ANSWERED = "{answered} of the audit's {prompts} prompts are answered."
    RESUMED = "This goes on with the audit of {day}. To start anew: sintesis audit --again"
    KEPT = "The audit keeps its {answers:#answer}: `sintesis audit` goes on from there, and --again starts anew."
    ELSEWHERE = "Another process is working on the audit."
    AGE_UNKNOWN = "Where an entry's age is unknown, your words are taken to be newer than it. Mind the quotes' dates."
    LOCAL_MISSES = "The local lane misses many changes that are reworded or only implied. A model's lane finds more."
    FIRST_REPORT = "This report looks at one week. To check memory against all that you have said: sintesis audit"
    SAID_BEFORE = "what it quotes is older than the entry, which was not written before {day}"
    UNKNOWN_VERDICT = "its verdict is not one of those that the prompt offers"
