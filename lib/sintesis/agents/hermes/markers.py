"""What Hermes puts in rows with the role "user", and who writes through each source.

Checked against Hermes 0.19.0. Items marked "later" come from newer source or from plugins, and were not run.
"""

from typing import NamedTuple

BOT_ROOM = "bot_room"  # later: where agents talk to each other. It is a source, or a session's chat_type.
MACHINE_SOURCES = frozenset(
    {"cron", "subagent", "tool", "curator", "webhook", "msgraph_webhook", "homeassistant", "sintesis-probe"}
    | {"kanban", "a2a", BOT_ROOM}  # later
)
# Whoever types here sits at the owner's own machine.
LOCAL_SOURCES = frozenset({"cli", "tui", "desktop", "gui", "acp", "local", "oneshot"})
# Later: the source of every session at the owner's machine. Its created_source then says which it really is.
LOCAL = "local"
# Later: the other names under which the setting `sources` finds a source.
ALSO_NAMED = {
    **dict.fromkeys(("cli", "tui", "acp"), (LOCAL,)),
    "oneshot": ("cli", LOCAL),
    "gui": ("desktop", LOCAL),
    "desktop": ("gui", LOCAL),
    LOCAL: ("cli",),  # with no created_source
}

# Later: values of messages.display_kind.
MACHINE_KINDS = frozenset(
    {"hidden", "internal_notification", "model_switch", "personality_switch", "auto_continue"}
    | {"async_delegation_complete", "process_complete"}
)

MULTIMODAL = b"\0json:"


class Envelope(NamedTuple):
    """A row that starts with one of `openings` holds the user's words after `start`, up to `end` if that is there."""

    openings: tuple[str, ...]
    start: str
    end: str = ""
    last: bool = False  # others' words come first and could imitate `start`, so take its last occurrence
    own_line: bool = False  # `start` is only the beginning of a line, all of which is Hermes's


_SKILL = ("[IMPORTANT: The user has invoked the ",)
BUNDLE_SIGN = " skill bundle,"
BUNDLE = Envelope(_SKILL, "\nUser instruction: ", "\n\n[Loaded as part of the ")
ENVELOPES = (
    Envelope(_SKILL, "alongside the skill invocation: ", "\n\n[Runtime note:", last=True),
    Envelope(("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]:"), "--- END OF CONTEXT SUMMARY", last=True, own_line=True),
    Envelope(("[PRIOR CONTEXT",), "]", "[END OF PRIOR CONTEXT"),
    Envelope(("[/learn]",), "THE REQUEST:", "\n\nThe request is open-ended"),
    Envelope(
        (
            "[Recent channel messages]",
            "[Context around the replied-to message]",
            "[Messages prefixed with [unverified]",
        ),
        "\n[New message]\n",
        last=True,
    ),
    Envelope(("[Thread context",), "[End of thread context]", last=True),
    Envelope(("[Observed Telegram group context",), "[Current addressed message", last=True, own_line=True),
    Envelope(("[OUT-OF-BAND USER MESSAGE",), "]", "[/OUT-OF-BAND USER MESSAGE]"),
    Envelope(("User correction/guidance after interrupt:",), ":"),
    Envelope(("[New message]", "[owner reply]"), "]"),
    Envelope(("Gateway message origin (JSON data",), "\n\n"),  # later
)

# A skill that is bound to a chat stands before the first message. Its text ends with the footer, which any of the
# blocks (each an opening and an end) may follow.
AUTO_LOADED = '[IMPORTANT: The "'
AUTO_LOADED_SIGN = '" skill is auto-loaded'
SKILL_FOOTER = "then run them with the terminal tool using the absolute path."
SKILL_BLOCKS = (
    ("[Skill config (", "\n]\n"),
    ("[Skill setup note: ", "]\n"),
    ("[This skill has supporting files", "/scripts/foo.js`).\n"),
)

REPLIES = ('[Replying to: "', '[Replying to your previous message: "')
REPLY_END = '"]\n\n'
REPLY_CHARS = 500
VOICE = "[The user sent a voice message~ Here's what they said: \""  # up to 0.17
IMAGES = ("[The user sent an image", "[The user attached an image")
IMAGE_HINTS = ("[If you need a closer look", "[You can examine it")

# Bracketed notes that stand before the user's words.
NOTES = (
    *IMAGES,
    *IMAGE_HINTS,
    "[Triggering message id:",
    "[Slack app context:",
    "[Subject: ",
    "[System note:",
    "[Note: model was just switched",
    "[USER INITIATED SKILLS RELOAD:",
    "[Voice input",
    "[Voice channel now:",
    "[The user sent a document:",
    "[The user sent a text document:",
    "[The user sent an audio file attachment:",
    "[The user sent a video attachment:",
    "[The user sent a voice message",
)
# Notes on attachments, which take one line anywhere in the row.
ATTACHMENTS = (
    *(f"[User sent {kind}: " for kind in ("an image", "audio", "a video", "a file")),
    *(f"[User attached {kind}: " for kind in ("image", "file", "PDF")),
    "[Image attached at: ",
    "[Image attached: ",
    "[Attached image: ",
    "[Attached image — stripped after compression]",
    "[screenshot]",
    "[voice message could not be transcribed]",
)
# The user's words end where one of these begins a line.
TRAILERS = ("--- Attached Context ---", "--- Context Warnings ---", "[Your active task list was preserved")

# A row that starts with one of these holds nothing that can be told to be the user's.
INJECTED = (
    "[System:",
    "[SYSTEM:",
    "[system:",
    "[IMPORTANT:",
    "[Background process ",
    "[ASYNC DELEGATION",
    "[Continuing toward your standing goal]",
    "[Continuing toward this kanban task",
    "[The work looks complete",
    "work kanban task ",
    "[Cron delivery:",
    "[Delivered from ",
    "[Session was just handed off",
    "[Home Assistant]",
    "[CRITICAL — MESSAGE RECALLED]",
    "[This message was recalled",
    "Review the conversation above and ",
    "You've reached the maximum number of tool-calling iterations",
    "You just executed tool calls but",
    "Continue from the compressed conversation context",
    "[The user sent a sticker",
    "[The user sent an animated sticker",
    "[Content of ",  # a file's text and the caption follow with nothing between them
    # later
    "[STILL IN PROGRESS",
    "[Planning state preserved",
    "Cronjob Response:",
    "Your previous turn indicated a tool call",
    "[Recent Summary",
    "[Durable Summary",
    "[Session Arc Summary",
    *(f"[Depth-{digit}" for digit in range(10)),
    "[Current user objective preserved",
    "[kanban] ",
    "Message from 🤖",
)
# What stands in place of an answer to `clarify` when the person gave none.
NO_ANSWERS = ("[user did not respond", "[clarify prompt could not", "The user did not provide", "[oneshot mode:")
# Rows with the role "assistant" that Hermes wrote itself.
INTERRUPTED = "Operation interrupted"
SUMMARIES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]:", "[PRIOR CONTEXT")
# What Hermes stores when the user typed nothing.
PLACEHOLDERS = frozenset(
    {
        "(The user sent a message with no text content)",
        "What do you see in this image?",
        "the workflow we just went through in this conversation — review the steps taken and distill them into a "
        "reusable skill",
    }
)
