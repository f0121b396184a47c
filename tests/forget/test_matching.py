"""The fine points of what belongs to a topic, on values rather than through the command."""

import pytest

from sintesis.agents.folder.notes import Note
from sintesis.records import MEMORY, Entry, StoreId, fingerprint
from sintesis.tasks.forget.search import Search
from sintesis.text.topic import Topic

TOPIC = "beehive sensor"


def in_entry(text, topic=TOPIC):
    return Search(Topic(topic), [], {}).find({Entry(MEMORY, text, fingerprint(text)): text})


def in_file(name, content):
    note = Note(StoreId(f"/notes/{name}"), content)
    return Search(Topic(TOPIC), [], {note.entry(): note}).find({})


@pytest.mark.parametrize(
    ("topic", "text"),
    [
        (TOPIC, "Ordered two Bee-Hive Sensors."),
        (TOPIC, "The sensor for the beehive is late."),
        (TOPIC, "See BeehiveSensor."),
        ("bee hive sensor", "The beehive weight sensor drifts."),
        ("migração", "As migracoes param."),
        ("the falcon project", "Falcon ships in May."),
        ("C++", "Learning C++ at night."),
        ("東京", "来年は東京に引っ越す。"),
    ],
)
def test_a_topic_is_found_in_its_variants(topic, text):
    assert [candidate.action for candidate in in_entry(text, topic)] == ["remove"]


@pytest.mark.parametrize(
    ("topic", "text"),
    [
        (TOPIC, "Has a beehive. The door sensor is Zigbee."),
        ("falcon", "Reads about falconry."),
        ("meal plan", "Eats her main meal at noon."),
        ("C++", "Takes vitamin C."),
        ("東京", "京都の東に住む。"),
    ],
)
def test_a_similar_word_is_not_the_topic(topic, text):
    assert in_entry(text, topic) == []


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Hobbies: beehive sensor, chess.", "Hobbies: chess."),
        ("Likes chess, pottery and the beehive sensor.", "Likes chess, pottery."),
        ("Is vegan; builds a beehive sensor.", "Is vegan."),
        ("Has a beehive sensor. It runs on solar. Is vegan.", "Is vegan."),
        ("Has a beehive sensor. This year she moved to Bogor.", "This year she moved to Bogor."),
        ("uses vim\nbeehive sensor is on the pi\nlikes tea.", "uses vim\nlikes tea."),
        ("the beehive sensor is wired up to the old pi in the attic\nlikes tea", "likes tea"),
    ],
)
def test_what_shares_an_entry_with_the_topic_stays(text, rest):
    assert [candidate.text for candidate in in_entry(text)] == [rest]


def test_a_sentence_that_joins_the_topic_to_something_else_is_not_proposed():
    assert in_entry("Builds a beehive sensor and teaches piano.") == []


@pytest.mark.parametrize(
    "text", ["Is building Zorbo, a chess engine.", "Zorbo, the price bot, runs on the NAS.", "Pet: Zorbo, a beagle."]
)
def test_words_that_say_what_the_topic_is_go_with_it(text):
    assert [candidate.action for candidate in in_entry(text, "Zorbo")] == ["remove"]


@pytest.mark.parametrize("lead_in", ["- **Beehive sensor.**", "**Beehive sensor**."])
def test_a_bold_lead_in_labels_what_follows(lead_in):
    assert [candidate.action for candidate in in_entry(f"{lead_in} Runs nightly and mails a summary.")] == ["remove"]


def test_a_topic_that_is_itself_about_lessons_is_no_gravestone():
    assert [candidate.action for candidate in in_entry("Has piano lessons on Monday.", "piano lessons")] == ["remove"]


@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("beehive_sensor_and_taxes.md", ""),
        ("misc.md", "name: Beehive sensor, taxes"),
        ("beehive_sensor.md", "description: The beehive sensor and taxes"),
        ("misc.md", "description: Mostly about the beehive sensor"),
    ],
)
def test_a_label_that_names_the_topic_among_others_does_not_doom_the_file(name, head):
    found = in_file(name, f"---\n{head}\n---\nThe beehive sensor is blue.\n\nTaxes are due in March.\n")
    retired = [entry.text for candidate in found for entry in candidate.retired]
    assert "The beehive sensor is blue." in retired
    assert not any("due in March" in text for text in retired)


def test_the_reason_that_follows_a_lesson_stays_with_it():
    found = in_file("beehive_sensor.md", "It is blue.\n\nSolar was rejected.\n\n**Why:** the stand is in shade.\n")
    assert [entry.text for candidate in found for entry in candidate.retired] == ["It is blue."]


def test_a_code_block_loses_only_the_line_that_names_the_topic():
    found = in_file("cron.md", "```\n0 6 * * * water\n0 7 * * * beehive_sensor.py\n```\nBoth run as root.\n")
    assert [candidate.text for candidate in found] == ["```\n0 6 * * * water\n```"]
