"""What goes with a topic, and what is left. Every entry here is invented."""

import pytest

from forget.folders import forget, ids, read, write
from sintesis.tasks.forget.cuts import cut_entry
from sintesis.tasks.forget.request import narrowed
from sintesis.tasks.forget.subject import Subject
from sintesis.text.topic import Topic, is_gravestone

MEMORY = ["The kiln timer pings.", "Zorbo runs nightly.", "Feeds the sourdough.", "Uses Google Calendar."]


def cut(text, topic="Zorbo"):
    return cut_entry(text, Subject(Topic(topic)))


def forgotten(home, files):
    """The report and the files that are left, once all is accepted."""
    notes = write(home.folder / "notes", files)
    report = forget(home, "--memory-dir", notes, topic="Zorbo")
    if ids(report):
        home.cli("ratify", *ids(report))
    return report, {path.name: read(path) for path in notes.glob("*.md")}


@pytest.mark.parametrize(
    ("request_", "topic"),
    [
        ("that whole kiln timer business", "kiln timer"),
        ("please forget everything about Zorbo", "Zorbo"),
        ("all that zorbo stuff", "zorbo"),
        ("my doomed kiln timer attempt from last spring", "kiln timer"),
        ("the Zorbo rigmarole", "Zorbo"),
        ("the sourdough project", "sourdough"),
        ("semua tentang Zorbo itu", "Zorbo"),
        ("那个窑炉的事", "窑炉"),
        ("Google Drive", "Google Drive"),
        ("sourdough business", "sourdough business"),
        ("the egg timer", "the egg timer"),
        ("internet of things", "internet of things"),
        ("stuff", "stuff"),
    ],
)
def test_a_request_is_read_without_its_padding_but_never_as_another_topic(request_, topic):
    assert narrowed(request_, MEMORY) == topic


def test_the_report_says_when_it_is_about_only_some_of_the_words_and_remembers_those(home):
    home.remember("memory", *MEMORY)
    report = forget(home, topic="my doomed kiln timer attempt")
    assert "so this is about “kiln timer”" in home.cli("report").out
    home.cli("ratify", *ids(report))
    assert "pings" not in home.cli("recall", "pings").out.replace("“pings”", "")


@pytest.mark.parametrize(
    ("topic", "text", "is_in"),
    [
        ("news", "Has a new laptop.", False),
        ("new", "Reads the news.", False),
        ("training", "Takes the train.", False),
        ("market", "Works in marketing.", False),
        ("price bot", "Keeps a price list, chat bot and diary.", False),
        ("dev_shop", "Lives at shop.dev.example.", False),
        ("NAS", "Trabalha nas férias.", False),
        ("the NAS", "Backs up to the NAS.", True),
        ("hobbies", "Has one hobby.", True),
        ("migration", "Is migrating the wiki.", True),
    ],
)
def test_a_shared_stem_is_not_always_the_topic(topic, text, is_in):
    assert Topic(topic).is_in(text) == is_in


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Proj Zorbo (price bot): Python; cron at six. Users: 40.", ""),
        ("**Zorbo** — exports covers. Slow on Mondays.", ""),
        ("[Zorbo] Exports covers. Slow on Mondays.", ""),
        ("Zorbo skill at ~/.skills/zorbo. Needs a token.", ""),
        ("Zorbo exports: nightly. Watchdog: watch.sh. Slow on Mondays.", ""),
        ("Zorbo. Tall. Left-handed.", "Tall. Left-handed."),
        ("Zorbo exports: nightly. User-made covers go last.", ""),
        ("Zorbo: nightly\nPort: 8080", ""),
        ("Zorbo: nightly. Allergic to nuts.", "Allergic to nuts."),
        ("Zorbo: nightly | Coffee: black", "Coffee: black"),
        ("- Zorbo: nightly\n- bins on Tuesday", "- bins on Tuesday"),
        ("## Zorbo\n- nightly\n\n## Home\n- bins on Tuesday", "## Home\n- bins on Tuesday"),
        ("## Zorbo and garden\n- Zorbo is slow\n- beans in May", "## garden\n- beans in May"),
        ("Zorbo posts to the attic Pi. The attic Pi runs Debian.", "The attic Pi runs Debian."),
        ("Zorbo runs nightly. Bins go out on Tuesday.", "Bins go out on Tuesday."),
        ("Export all three Zorbo layouts. Never only one of them.", ""),
        ("Uses Zorbo for covers. Key in .env. Swims daily.", "Swims daily."),
    ],
)
def test_what_stands_under_the_topic_or_leans_on_it_goes_too_and_nothing_else(text, rest):
    assert cut(text).rest == rest


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Ines P. Works on: binding, Zorbo exports (covers, spines). Is tall.", "Ines P. Works on: binding. Is tall."),
        ("Uses Zorbo, vim and git.", "Uses vim and git."),
        ("Has some tools (vim, Zorbo, git).", "Has some tools (vim, git)."),
        ("Projects: Zorbo, tax sheet", "Projects: tax sheet"),
        ("Works on Zorbo, a price bot for vegetables.", ""),
        ("Prints wide covers on Fridays (never with the old Zorbo rig).", "Prints wide covers on Fridays."),
        ("Relays go out by chat (Zorbo/Signal).", "Relays go out by chat (Signal)."),
        ("Reachable by day via Signal or Zorbo.", "Reachable by day via Signal."),
        ("Bored by tools like Zorbo and Blip Pro.", "Bored by tools like Blip Pro."),
        ("Prefers local Zorbo/Blip for exports.", "Prefers local Blip for exports."),
        ("Tools: Zorbo, vim", "Tools: vim"),
        ("Uses Zorbo for covers and spines.", ""),
        ("Is tall. Owns a Zorbo, which she built in May.", "Is tall."),
        ("Zorbo 2, Python 3, Git", "Python 3, Git"),
        ("工具：钢笔、Zorbo、墨水", "工具：钢笔、墨水"),
    ],
)
def test_an_item_or_an_aside_goes_alone_only_if_the_rest_still_reads(text, rest):
    assert cut(text).rest == rest


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("Zorbo (bot): nightly. Bins go out on Tuesday.", ["Bins go out on Tuesday"]),
        ("Has Zorbo. It is slow. Is vegan.", ["It is slow"]),
        ("Is vegan; uses Zorbo.", []),
    ],
)
def test_any_other_fact_that_would_go_is_named(text, others):
    assert cut(text).others == others


@pytest.mark.parametrize(
    ("text", "is_lesson"),
    [
        ("Lesson: test in the cold.", True),
        ("## Lessons", True),
        ("We learned that damp kills it.", True),
        ("Solar was rejected because of the shade.", True),
        ("Guitar lessons on Tuesdays.", False),
        ("Routine (learned March 2025): wages first.", False),
        ("Learned Spanish at school.", False),
        ("| 1 | Rejected | Wrong logo |", False),
        ("Orders a takeaway on Fridays.", False),
        ("Doesn't work on Fridays.", False),
    ],
)
def test_only_a_real_lesson_is_a_gravestone(text, is_lesson):
    assert is_gravestone(text) == is_lesson


@pytest.mark.parametrize(
    "text",
    [
        "Works at Zorbo and commutes by bike.",
        "Works at Zorbo and Ana stays at home.",
        "Works at Zorbo, Berlin.",
        "Uses Zorbo for covers and vim for code.",
        "Prefers pen and ink instead of Zorbo.",
        "His cat, Zorbo, sleeps all day.",
        "Day: mornings Zorbo, rest reading.",
        "Has three tools (vim, Zorbo, git).",
        "Runs two bots: Zorbo and Blip.",
        "Pays the stall by Blip Pay/Zorbo on market days.",
        "Note: Blip and Zorbo conflict.",
        "Note: Zorbo and Blip conflict.",
        "Has to choose between vim and Zorbo.",
        "Flow: camera → Zorbo → press checks covers + prints spines + ships.",
        "Set up three roles — lead, writer, Zorbo — and acts as editor.",
        "Old invoices from the spring market stall sit behind the blue Zorbo crate.",
        "笔记用钢笔，Zorbo负责导出。",
        "| vim | 9 | quicker than Zorbo |",
    ],
)
def test_a_mention_among_other_facts_is_not_cut(text):
    assert cut(text).rest == text


@pytest.mark.parametrize(
    "text",
    [
        "The founder is Zorbo. Leads sales.",
        "Has a sister called Zorbo. She lives in Leeds.",
        "Is tall. Dislikes the word Zorbo; say pilot run.",
        "Merged the Zorbo branch. See `notes/may.md`.",
        "Is tall. Exports covers with Zorbo. Covers take an hour.",
        "1. Log in\n2. Export to Zorbo\n3. Log out",
        "- Zorbo is slow\n- Both need a restart",
    ],
)
def test_a_fact_is_not_cut_if_the_next_may_lean_on_it(text):
    assert cut(text).rest == text


def test_every_mention_that_is_not_cut_is_listed_with_what_to_do(home):
    long = "Sends the weekly " + "long and dull " * 12 + "letter by Zorbo to the printer."
    home.remember("memory", f"The founder is Zorbo. Leads sales. {long}", "Uses Zorbo. Lives in Leeds.")
    report = forget(home, topic="Zorbo")
    assert [candidate["text"] for candidate in report["candidates"]] == ["Lives in Leeds."]
    founder, letter = report["warnings"]
    assert "`sintesis edit`" in founder
    assert "“The founder is Zorbo.”" in founder
    assert "by Zorbo to the printer" in letter


def test_a_script_is_told_of_mentions_even_when_nothing_is_proposed(home):
    home.remember("memory", "Works at Zorbo and commutes by bike.")
    said = forget(home, topic="Zorbo")
    assert said["status"] == "quiet"
    assert "commutes by bike" in said["notes"][-1]


def test_a_description_and_an_index_line_that_keep_the_topic_are_listed(home):
    hook = "What sells at the fair, and why nobody there ever asks about Zorbo"
    files = {"fair.md": f"---\ndescription: {hook}\n---\nCups sell.\n", "MEMORY.md": f"- [Fair](fair.md) — {hook}\n"}
    said = home.cli("forget", "Zorbo", "--memory-dir", write(home.folder / "notes", files)).out
    assert "fair.md still names" in said
    assert "MEMORY.md still names" in said


def test_a_model_s_quote_settles_a_doubtful_cut_and_what_it_strands_is_pointed_out():
    subject = Subject(Topic("Zorbo"), quotes=["dislikes the word zorbo"])
    found = cut_entry("Is tall. Dislikes the word Zorbo; say pilot run.", subject)
    assert (found.rest, found.stranded) == ("Is tall. say pilot run.", "say pilot run")


def test_a_small_cut_does_not_count_as_retiring_its_entry(home):
    home.remember("memory", "Uses Zorbo, vim and git.")
    assert forget(home, topic="Zorbo")["warnings"] == []


def test_a_topic_in_capitals_is_found_though_it_is_a_filler_in_lower_case(home):
    home.remember("memory", "Is vegan. Backs up to the NAS.", "Trabalha nas férias.")
    assert [candidate["text"] for candidate in forget(home, topic="NAS")["candidates"]] == ["Is vegan."]


def test_a_lesson_shields_the_topic_only_if_it_is_about_it():
    assert cut("Tried Zorbo for sync. Lesson: never trust clocks.").is_lesson
    assert cut("Lesson: never trust clocks. Is vegan. Uses Zorbo.").rest == "Lesson: never trust clocks. Is vegan."


TABLE = "| Tool | Speed |\n|---|---|\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"Tea.\n\n{TABLE}| Zorbo | 3 |\n| vim | 9 |\n", f"Tea.\n\n{TABLE}| vim | 9 |\n"),
        (f"Tea.\n\n## Tools\nAs timed:\n\n{TABLE}| Zorbo | 3 |\n", "Tea.\n"),
        (f"## Zorbo\n{TABLE}| a | 3 |\n\n---\n\n## Tea\nGreen.\n", "## Tea\nGreen.\n"),
        ("Tea is green. For Zorbo do this:\n- log in\n- export\n", "Tea is green.\n"),
        ("Tea is green. Installed tools:\n- Zorbo\n", "Tea is green.\n"),
        ("Tea.\n\n## Zorbo\nSlow.\n\nSee also [[tea]]\n", "Tea.\n\n\nSee also [[tea]]\n"),
    ],
)
def test_no_heading_list_or_table_is_left_without_its_other_half(home, before, after):
    _, left = forgotten(home, {"misc.md": before})
    assert left["misc.md"].strip() == after.strip()


def test_a_file_of_the_topic_s_results_goes_whole(home):
    results = f"---\ndescription: Results of the Zorbo trial\n---\n{TABLE}| a | Rejected |\n"
    assert forgotten(home, {"timings.md": results, "tea.md": "Green.\n"})[1] == {"tea.md": "Green.\n"}


@pytest.mark.parametrize(
    "text", ["| | Zorbo | vim |\n|-|-|-|\n| speed | 3 | 9 |\n", "```\nrun(\n  zorbo,\n  vim)\n```\n"]
)
def test_a_mention_that_no_clean_cut_takes_is_left_and_named(home, text):
    notes = write(home.folder / "notes", {"misc.md": text})
    said = home.cli("forget", "Zorbo", "--memory-dir", notes).out
    assert "notes/misc.md still names the topic" in said
    assert "Nothing in memory speaks" not in said


@pytest.mark.parametrize("index", ["- Zorbo runs nightly.\n- Tea.\n", "- Tea.\n"])
def test_subfolders_that_were_not_read_are_named(home, index):
    notes = write(home.folder / "notes", {"MEMORY.md": index})
    for name in ("daily", ".git"):
        write(notes / name, {"today.md": "Set up Zorbo.\n"})
    assert "were not read: daily/." in home.cli("forget", "Zorbo", "--memory-dir", notes).out
