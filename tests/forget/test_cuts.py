"""What goes with a topic, and what is left. Every entry here is invented."""

from unittest.mock import ANY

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
        ("Merged the Zorbo branch. See `notes/may.md`.", ""),
        ("Zorbo. Tall. Left-handed.", "Tall. Left-handed."),
        ("Zorbo: nightly\nPort: 8080", ""),
        ("Zorbo: nightly. Allergic to nuts.", "Allergic to nuts."),
        ("Zorbo: nightly | Coffee: black", "Coffee: black"),
        ("- Zorbo: nightly\n- bins on Tuesday", "- bins on Tuesday"),
        ("## Zorbo\n- nightly\n\n## Home\n- bins on Tuesday", "## Home\n- bins on Tuesday"),
        ("## Zorbo and garden\n- Zorbo is slow\n- beans in May", "## garden\n- beans in May"),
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
        ("Has three tools (vim, Zorbo, git).", "Has three tools (vim, git)."),
        ("Prints wide covers on Fridays (never with the old Zorbo rig).", "Prints wide covers on Fridays."),
        ("Prefers pen and ink instead of Zorbo.", "Prefers pen and ink."),
        ("Vim + Git + Zorbo form the daily editing stack.", "Vim + Git form the daily editing stack."),
        ("Relays go out by chat (Zorbo/Signal).", "Relays go out by chat (Signal)."),
        ("The queue is the only way in — never Zorbo.", "The queue is the only way in."),
        ("Uses a ledger, accessed via Zorbo.", "Uses a ledger."),
        ("笔记用钢笔，Zorbo负责导出。", "笔记用钢笔。"),
        ("Reachable by day via Signal or Zorbo.", "Reachable by day via Signal."),
        ("Bored by tools like Zorbo and Blip Pro.", "Bored by tools like Blip Pro."),
        ("Prefers local Zorbo/Blip for exports.", "Prefers local Blip for exports."),
        ("Zorbo 2, Python 3, Git", "Python 3, Git"),
        ("Works at Zorbo and Ana stays at home.", ""),
        ("Keeps its code in src/zorbo", ""),
        ("工具：钢笔、Zorbo、墨水", "工具：钢笔、墨水"),
        ("Works at Zorbo and commutes by bike.", ""),
        ("His cat, Zorbo, sleeps all day.", ""),
        ("Flow: camera → Zorbo → press checks covers + prints spines + ships.", ""),
        ("Set up three roles — lead, writer, Zorbo — and acts as editor.", ""),
        ("When tired, use Zorbo.", ""),
        ("Pet: Zorbo, a beagle.", ""),
        ("Has to choose between vim and Zorbo.", ""),
    ],
)
def test_an_item_or_an_aside_goes_alone_only_if_the_rest_still_reads(text, rest):
    assert cut(text).rest == rest


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("Works at Zorbo and commutes by bike.", ["commutes by bike"]),
        ("Zorbo (bot): nightly. Bins go out on Tuesday.", ["Bins go out on Tuesday"]),
        ("Has Zorbo. It is slow. Is vegan.", ["It is slow"]),
        ("Cuts clips (ffmpeg; the slow old face tracker of the first Zorbo for tall shots).", ["ffmpeg", ANY]),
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


def test_what_would_open_the_entry_in_the_topic_s_place_is_pointed_out_unless_it_is_about_the_user(home):
    home.remember("memory", "The founder is Zorbo. Leads sales.", "Uses Zorbo. Lives in Leeds.")
    doubtful, plain = forget(home, topic="Zorbo")["candidates"]
    assert "“Leads sales”" in doubtful["warnings"][0]
    assert plain["warnings"] == []


def test_the_second_half_of_a_cut_sentence_is_pointed_out():
    assert cut("Is tall. Dislikes the word Zorbo; say pilot run.").stranded == "say pilot run"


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
