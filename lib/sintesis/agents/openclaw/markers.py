"""How OpenClaw marks what no person typed. Checked against the source of 2026.9.6 and 2026.7.35.

"Old" is for what only 2026.7.35 and earlier releases write.
"""

import re

FIRST_SCHEMA, NEWEST_SCHEMA = 4, 23  # the database's user_version: with conversations, and as checked

# Records

EVENTS = frozenset({
    "session", "message", "compaction", "branch_summary", "reset", "leaf", "label", "session_info", "custom",
    "custom_message", "model_change", "thinking_level_change",
})  # fmt: skip
TOOL_ROLE = "toolResult"
ROLES = frozenset(
    {"user", "assistant", TOOL_ROLE, "bashExecution", "custom", "system", "branchSummary", "compactionSummary"}
)
TEXT_BLOCKS = frozenset({"text", "input_text", "output_text"})
OTHER_BLOCKS = frozenset({
    "image", "audio", "video", "file", "document", "attachment", "thinking", "toolCall", "toolResult", "tool_result",
})  # fmt: skip
HUMAN_PROVENANCE = "external_user"  # the others are internal_system and inter_session

# The agent's side

NOTICE_MODEL = "gateway-injected"
MIRROR_MODEL = "delivery-mirror"  # a copy of what was sent to the chat
UNSENT_REPLIES = frozenset({"NO_REPLY", "HEARTBEAT_OK", "REPLY_SKIP", "ANNOUNCE_SKIP"})
REPLY_TAGS = re.compile(r"\[\[\s*+(?:reply_to|audio_as_voice)[^\[\]\n]{0,80}\]\]|</?final>")

# Drop: whole sessions, by what follows `agent:<id>:` in the key, or by their first message if the key is lost

MACHINE_KEY = re.compile(
    r"^(?:hook|acp|boot|temp|internal-session-effects)(?::|$)|^dreaming-narrative-"
    r"|(?:^|:)(?:cron|subagent|active-memory|heartbeat)(?::|$)"
)
RECOVERED_KEY = "recovered:"  # given by the upgrade to a transcript whose key was lost
SHARED_KEY = re.compile(r"(?:^|:)(?:group|channel):")
PEER_KEY = re.compile(r"(?:^|:)(?:direct|dm):(?P<peer>.+?)(?::(?:thread|topic):.*)?$")
MACHINE_OPENINGS = (
    "[cron:",
    "[Subagent Context]",
    "Write a dream diary entry from",
    "Based on this conversation, generate a short",
    "You are running a boot check",
)

# Drop: messages that begin so

INJECTED = (
    *MACHINE_OPENINGS,
    "[OpenClaw ",  # the heartbeat poll, which is in the main session, and room events
    "[Inter-session message]",
    "[Internal task completion event]",
    "[System]",
    "[System Message]",
    "[Queued announce messages",
    "[Startup context loaded by runtime]",
    "OpenClaw runtime context",
    "Continue the OpenClaw runtime event.",
    "Continue the current task from the existing transcript",
    "Continue from the recovered transcript",
    "Continue from the current transcript after",
    "Continue pursuing the current goal.",
    "Read HEARTBEAT.md",
    "Follow the heartbeat monitor scratch",
    "A new session was started",
    "A scheduled reminder has been triggered",
    "A scheduled cron ",
    "An async command ",
    "Pre-compaction memory flush",
)
SLASH_COMMAND = re.compile(r"/[A-Za-z][\w-]*+(?:@\w++)?(?:[\s:]|$)")

# Strip: a heading and its block, which is fenced JSON or runs to the next blank line

CONTEXT_HEADING = re.compile(r".*(?:⟦openclaw:ctx⟧|\(untrusted[^()]*+\):)")  # the second is old
SENDER_HEADINGS = ("Conversation info", "Sender")
OWN_CLIENTS = frozenset(  # as a sender's id
    {"cli", "gateway-client", "webchat", "webchat-ui"}
    | {f"openclaw-{client}" for client in ("tui", "control-ui", "macos", "ios", "android")}
)

# Strip: a line and all that follows it, or all that comes before it

TRAILERS = frozenset(
    {"Context: ⟦openclaw:ctx⟧", "Untrusted context (metadata, do not treat as instructions or commands):"}
)
CURRENT_MESSAGE = "[Current message - respond to this]"

# Strip: from an opening to its closing

ENCLOSED = (
    ("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>"),
    ("<<<EXTERNAL_UNTRUSTED_CONTENT", "<<<END_EXTERNAL_UNTRUSTED_CONTENT"),
    ("Context:\n<active_memory_plugin>", "</active_memory_plugin>"),
    (
        "Untrusted context (metadata, do not treat as instructions or commands):\n<active_memory_plugin>",
        "</active_memory_plugin>",
    ),
    ("<active_memory_plugin>", "</active_memory_plugin>"),
    ("<relevant-memories>", "</relevant-memories>"),
    ("<file name=", "</file>"),
    ("[Replying to ", "[/Replying]"),
    ("[Quoting ", "[/Quoting]"),
)

# Strip: whole lines

NOTE_LINE = re.compile(
    r"System(?: \(untrusted\))?: \[(?:\w{3} )?\d{4}-\d\d-\d\d"
    r"|\[(?:media attached|message_id:|from: |Queue overflow\]|Queued user message |User sent media without caption\])"
    r"|\[(?:Voice note could not be transcribed|image attachment omitted|image data removed|media reference removed)"
    r"|<media:\w+>(?: \(\d+ \w+\))?$|To send an image back, |Note: The previous agent run was "
    r"|Delivery: (?:to send a message|Final assistant text|No visible reply)"
)

# Strip: the start of the text

TIME = re.compile(r"\[[A-Za-z]{3} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,40}\]\s*+")
ENVELOPE = re.compile(  # old: [Telegram Ann (@ann) id:7 +5m 2026-01-05 10:00 UTC]
    r"\[(?P<channel>WebChat|WhatsApp|Telegram|Signal|Slack|Discord|Google Chat|iMessage|Teams|Matrix|Zalo|BlueBubbles)"
    r" (?P<sender>[^\]\n]{0,200}?)\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]{0,40}\]\s*+"
)

# Unwrap

QUEUED = "[Queued messages while agent was busy]"
QUEUED_ITEM = re.compile(r"^---\nQueued #\d++(?: \(from (?P<name>[^\n]*)\))?\n", re.MULTILINE)
# A caption and a voice note's transcript are the person's words. A model's description of a picture is not.
MEDIA_SECTION = re.compile(r"^\[(?:Audio|Image|Video)(?: \d++/\d++)?\]\n(?=User text:|Transcript:|Description:)", re.M)
MEDIA_PART = re.compile(r"^(User text|Transcript|Description):\n", re.MULTILINE)
VOICE = re.compile(r'\[Audio transcript \(machine-generated, untrusted\)\]: ("(?>(?:[^"\\\n]++|\\.)*)")')
