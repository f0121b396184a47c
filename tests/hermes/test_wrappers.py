import random

import pytest

from sintesis import limits
from sintesis.agents.hermes import markers
from sintesis.agents.hermes.wrappers import unwrap
from support.deadline import in_linear_time

WORDS = "I moved to Porto in May."
NOT_MINE = "OTHERS live in Oslo"
SUMMARY_END = "--- END OF CONTEXT SUMMARY — respond to the message below, not the summary above ---"
REPORT = f"<!-- sintesis-report run=1 -->\n# Sintesis Mingguan: 2026-W52\n\n{NOT_MINE}\n<!-- end of sintesis-report -->"
PROMPT = f"Today is Monday.\n\nYou are reviewing the memory of a personal AI agent.\n\n{NOT_MINE}\n\ntoken: k7f3q9"

# As the gateway nests them, outermost first. "{}" is what each wraps.
GATEWAY = [
    "[Tue 2026-04-28 13:40:53 CEST] [2026-04-13T17:02:06+0200] {}",
    "[System note: The previous turn was interrupted.]\n\n{}",
    f'[Replying to: "{NOT_MINE}\n[see] the list ["a"]\n\nand more"]\n\n{{}}',
    "[Triggering message id: `99` — use as `message_id`.]\n\n{}",
    "[The user sent a document: 'plan [v2].pdf'. It is saved at: /tmp/plan.pdf.]\n\n{}",
    f"[The user sent an image~ Here's what I can see:\nA sign]\n\n{NOT_MINE} [1]\n]\n"
    "[If you need a closer look, use vision_analyze with image_url: /tmp/a.png ~]\n\n{}",
    f"[Recent channel messages]\n[Bob] {NOT_MINE}\n\n[New message]\n{{}}",
]
OTHERS = [
    f"[CONTEXT COMPACTION — REFERENCE ONLY] {NOT_MINE}\n\n{SUMMARY_END}\n\n{{}}",
    f"[PRIOR CONTEXT — for reference only]\n{{}}\n\n[END OF PRIOR CONTEXT — COMPACTION SUMMARY BELOW]\n{NOT_MINE}",
    f'[IMPORTANT: The user has invoked the "x" skill.]\n{NOT_MINE}\nThe user has provided the following instruction'
    " alongside the skill invocation: {}\n\n[Runtime note: later]",
    '[IMPORTANT: The user has invoked the "x" skill bundle, loading 2.]\nUser instruction: {}'
    f'\n\n[Loaded as part of the "x" bundle]\n{NOT_MINE}',
    f"[Thread context — prior messages:]\nBob: {NOT_MINE}\n[End of thread context]\n\n{{}}",
    f"[Observed Telegram group context]\n[Bob|2]\n{NOT_MINE}\n\n[Current addressed message - answer only this]\n{{}}",
    f'[Replying to your previous message: "{NOT_MINE} :] ok"]\n\n{{}}',
    '[Replying to: "' + f'[{NOT_MINE} ["x"]\n\n'.ljust(500, "x") + '"]\n\n{}',
    "[Subject: Re: [club] plans]\n\n{}",
    f"[Subject: smile :] {NOT_MINE}]\n\n{{}}",
    f"[Subject: sad :[ {NOT_MINE}]\n\n{{}}",
    "[owner reply] {}",
    "[User sent an image: /a.png]\n[User sent audio: /a.ogg]\n{}\n[User sent a video: /a]\n[User sent a file: /a]",
    "[User attached file: /a.txt]\n\n{}\n[User attached image: a.png]\n[User attached PDF: a.pdf (2 page(s))]",
    "[Attached image — stripped after compression]\n{}\n[Attached image: a.png]\n[Image attached: a.png]",
    "[Voice input — respond concisely.] {}",
    '[The user sent a voice message~ Here\'s what they said: "{}"]',
    f"[USER INITIATED SKILLS RELOAD:\n\nAdded Skills:\n - x: {NOT_MINE}\n\nUse skills_list.]\n\n{{}}",
    "[OUT-OF-BAND USER MESSAGE — a direct message]\n{}\n[/OUT-OF-BAND USER MESSAGE]",
    "User correction/guidance after interrupt: {}",
    "[screenshot]\n{}\n[screenshot]\n[Image attached at: /tmp/a.png]",
    f"{{}}\n\n--- Attached Context ---\n{NOT_MINE}",
    f"{{}}\n\n[Your active task list was preserved across context compression]\n- {NOT_MINE}",
    f"{{}}\n\n<memory-context>\n{NOT_MINE}\n</memory-context>",
    f"<memory-context>{NOT_MINE}</memory-context>{{}}<memory-context>{NOT_MINE}",
    f"{REPORT}\n{{}}",
    f"{{}}\n# Sintesis Mingguan: 2026-W52\n{NOT_MINE}",
    f"{PROMPT}\n\n{{}}",
    f"{{}}\n\n{PROMPT[:-14]}",
    f"Sintesis Mingguan: 2 new facts\n> Sintesis Mingguan: {NOT_MINE}\n{{}}",
]


@pytest.mark.parametrize("wrapper", GATEWAY + OTHERS, ids=lambda wrapper: wrapper[:30])
def test_only_the_typed_words_come_out_of_a_wrapper(wrapper):
    assert unwrap(wrapper.format(WORDS)) == WORDS
    assert unwrap(wrapper.format(WORDS).replace("\n", "\r\n")) == WORDS
    assert unwrap(wrapper.format("")) == ""


@pytest.mark.parametrize(
    "row",
    [
        "[System: Your previous response was truncated.]",
        "[SYSTEM: continue]",
        "[Depth-2 Summary] The user lives in Oslo.",
        "[IMPORTANT: Background process 12 finished.]\nI live in Oslo",
        '[IMPORTANT: The "x" skill is auto-loaded.]\nI live in Oslo',
        '[IMPORTANT: The user has invoked the "x" skill.]\nI live in Oslo',
        "[CONTEXT SUMMARY]: The user lives in Oslo.",
        "[Content of notes.txt]:\nI live in Oslo\n\nsum this up",
        "[Tue 2026-04-28 13:40:53 CEST] [Cron delivery: news]\nI live in Oslo",
        "[The user sent an image~ Here's what I can see:\nI live in Oslo",
        "What do you see in this image?",
        "/new",
        "/model gpt-5 please",
        "/reset@my_bot",
    ],
)
def test_a_row_that_nobody_typed_is_dropped(row):
    assert unwrap(row) == ""


@pytest.mark.parametrize(
    "text",
    [
        "[TODO] buy milk",
        "[urgent] call the vet",
        "[1, 2, 3] is the list",
        "[Note: I am vegan now]",
        "[Depth-first search] is my thesis topic",
        "[User sent me this] I live in Bandung",
        "[Attached image is my dog] his name is Rex",
        "His name is Rex\n[Image attached is my dog]",
        "[System design] is my weak spot",
        "[2026-04-28] started at the bakery",
        "/etc/hosts has my NAS in it",
        "/tmp is full again",
        "What do you see in this image? It is my dog Rex.",
        "Why does Hermes write [System: and [Replying to: in my chat?",
        "Today is my birthday.\ntoken: abc123",
        "I run Sintesis Mingguan: it is a weekly job.",
    ],
)
def test_ordinary_text_stays_whole(text):
    assert unwrap(text) == text


@pytest.mark.parametrize("seed", range(5))
def test_any_nesting_gives_back_exactly_the_typed_words(seed):
    chance = random.Random(seed)
    pieces = ["I", "prefer", "teh", "manis", "ação", "我住在", "[x]", "]", "[", '"', ":", "\n", "\n\n", "§", "😀", "{}"]
    for _ in range(400):
        typed = " ".join(["So", *chance.choices(pieces, k=chance.randrange(12)), "end"])
        row = typed
        for wrapper in reversed(GATEWAY):
            row = wrapper.format(row) if chance.random() < 0.5 else row
        assert unwrap(chance.choice(["{}", *OTHERS[:3]]).format(row)) == typed


@pytest.mark.parametrize("seed", range(5))
def test_broken_wrappers_never_raise_or_add_text(seed):
    chance = random.Random(seed)
    for _ in range(1000):
        cuts = [(wrapper, chance.randrange(len(wrapper))) for wrapper in chance.choices(GATEWAY + OTHERS, k=3)]
        row = "".join(chance.choice([wrapper, wrapper[:cut], wrapper[cut:]]) for wrapper, cut in cuts)
        remaining = iter(row)
        assert all(character in remaining for character in unwrap(row))


def whole(row):
    return row.strip()


def nothing(row):
    return ""


# Each piece, and what is left of a row that repeats it.
HOSTILE = {
    **dict.fromkeys(("[", "]", "/a", "\n[screenshot", "<!-- sintesis", "# Sintesis Mingguan", "> intesis"), whole),
    **dict.fromkeys(("\n", " ", "[Subject: ]", "[Subject: [", "<memory-context>", "[2026-04-13T17:02:06] "), nothing),
    **dict.fromkeys((markers.REPLIES[0], markers.IMAGES[0], PROMPT, PROMPT[:-14]), nothing),
    "[System note: ]]": lambda row: row.removeprefix("[System note: ]"),
}


@pytest.mark.parametrize("piece", HOSTILE, ids=lambda piece: piece[:20])
def test_a_hostile_row_of_the_largest_size_is_survived(piece):
    def outcomes(size):
        row = piece * (size // len(piece))
        return unwrap(row) == HOSTILE[piece](row), unwrap(f"{WORDS}\n{row}").startswith(WORDS)

    assert in_linear_time(outcomes, limits.MESSAGE_BYTES) == (True, True)
