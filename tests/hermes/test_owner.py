"""Whose words they are, on databases that real Hermes wrote."""

import pytest

from sintesis.agents.hermes.conversations import read_messages
from sintesis.records import DAY, Window
from support.real_hermes import VERSIONS, RealHermes

NOW = 1_780_000_000.0
THREAD = ("[Sari] I am vegan", "[Bob] I love steak", "[Sari] [TODO] buy tofu", "[Sari] /new")


def chat(source, *messages, earlier=(), **details):
    old = [(NOW - 10 * DAY + n, text) for n, text in enumerate(earlier)]
    return {"source": source, "messages": old + [(NOW + n, text) for n, text in enumerate(messages)], **details}


@pytest.fixture
def read(tmp_path):
    def write_and_read(*chats, owner=(), version=VERSIONS[0]):
        hermes = RealHermes(tmp_path / "hermes", version)
        hermes.write_sessions(
            {"id": f"s{n}", **one, "messages": [(time + 100 * n, text) for time, text in one["messages"]]}
            for n, one in enumerate(chats)
        )
        reading = read_messages(hermes.home / "state.db", Window(NOW - DAY, NOW + DAY), [], owner)
        return [message.text for message in reading.messages], reading.doubtful, reading.people

    return write_and_read


@pytest.mark.parametrize("version", VERSIONS)
def test_several_people_and_no_owner_leaves_the_doubtful_out_and_names_them(read, version):
    found = read(chat("discord", *THREAD), chat("cli", "[Bob] is my brother"), version=version)
    assert found == (["[Bob] is my brother"], 3, ["Bob on discord", "Sari on discord"])


@pytest.mark.parametrize("owner", ["Sari", "sari", "@Sari"])
def test_the_owners_name_picks_her_words_from_a_shared_chat(read, owner):
    found = read(chat("discord", *THREAD), chat("telegram", "hello", user_id="7"), owner=[owner])
    assert found[:2] == (["I am vegan", "[TODO] buy tofu", "hello"], 0)


@pytest.mark.parametrize(("owner", "expected"), [([], ([], 2)), (["7"], (["mine"], 0)), (["Sari"], ([], 2))])
def test_two_private_chats_on_one_platform_are_two_people(read, owner, expected):
    chats = chat("telegram", "mine", user_id="7"), chat("telegram", "his", user_id="8")
    assert read(*chats, owner=owner)[:2] == expected


def test_an_id_that_the_owner_did_not_list_is_doubtful_even_in_a_week_when_it_is_alone(read):
    assert read(chat("telegram", "his", user_id="8"), owner=["7"]) == ([], 1, ["8 on telegram"])


def test_one_persons_ids_and_names_on_different_platforms_are_one_person(read):
    found = read(
        chat("telegram", "a", user_id="7"),
        chat("discord", "b", user_id="900"),
        chat("discord", "[Sari] c", user_id="900", chat_type="thread", thread_id="1"),
        chat("slack", "[Sari Dewi] d", "[Sari Dewi] e", user_id="U1"),
    )
    assert found[:2] == (list("abcde"), 0)


@pytest.mark.parametrize(
    "messages",
    [
        ("[TODO] buy milk",),
        ("[TODO] buy milk", "[urgent] call the vet"),
        ("[Draft] Dear Ana", "[Idea] a blue door", "[JIRA-12] is mine", "[2026-05-01] ran 5 km"),
        ("[Garden] roses are in", "hello", "[kitchen] tiles are blue"),
        ("[Garden] roses are in",),
        ("[my blog](https://example.org) is up", "[my shop](https://example.org) too"),
    ],
)
def test_a_lone_users_tags_stay_whole(read, messages):
    assert read(chat("telegram", *messages, user_id="7"))[:2] == (list(messages), 0)


def test_in_a_chat_known_to_be_private_no_bracket_is_a_name(read):
    messages = ["[Alice] said yes", "[Bob] said no"]
    direct = chat("telegram", *messages, user_id="7", chat_type="dm")
    own = chat("discord", *messages, user_id="9", chat_type="group", session_key="agent:main:discord:group:5:9")
    assert read(direct, own)[:2] == (messages * 2, 0)


def test_names_are_found_inside_wrappers_and_after_a_voice_transcript(read):
    messages = [
        '[Replying to: "[Sari] hi"]\n\n[Recent channel messages]\n[Sari] x\n\n[New message]\n[Bob] I love steak',
        '"I love ribs"\n\n[Bob]',
        '[The user sent a voice message~ Here\'s what they said: "I am vegan"]\n\n[Sari] ',
        "[Sari] [Content of menu.txt]:\nI love steak",
        "nobody is named here",
    ]
    assert read(chat("discord", *messages, chat_type="thread"), owner=["Sari"])[:2] == (["I am vegan"], 1)


@pytest.mark.parametrize("owner", [["7"], ["7", "Sari"]])
def test_an_id_in_telegrams_prefix_outweighs_a_borrowed_name(read, owner):
    messages = "[Sari|7]\nI am vegan", "[Sari|8]\nI love steak"
    assert read(chat("telegram", *messages), owner=owner)[:2] == (["I am vegan"], 0)


def test_a_rotated_session_keeps_its_parents_user(read):
    chats = [
        chat("telegram", "his", user_id="8"),
        chat("telegram", "still his", parent_session_id="s0"),
        chat("telegram", "mine", user_id="7"),
    ]
    assert read(*chats, owner=["7"])[:2] == (["mine"], 0)


def test_a_guest_alone_in_the_owners_thread_is_not_the_owner(read):
    thread = chat("discord", "[Bob] I love steak", "[Bob] and ribs", user_id="900")
    tagged = chat("telegram", "[Garden] roses are in", user_id="7")
    assert read(thread, tagged, owner=["900", "7"])[:2] == (["[Garden] roses are in"], 2)


@pytest.mark.parametrize("version", VERSIONS)
def test_another_persons_private_chat_is_doubtful_in_a_week_when_the_owner_is_silent(read, version):
    chats = chat("telegram", earlier=["mine"], user_id="7"), chat("telegram", "his", user_id="8")
    assert read(*chats, version=version) == ([], 1, ["7 on telegram", "8 on telegram"])


@pytest.mark.parametrize(("owner", "doubtful"), [([], 1), (["1"], 1), (["Ana", "1"], 0)])
@pytest.mark.parametrize("since", [0, 60], ids=["she wrote last", "she only opened it"])
def test_a_guest_in_a_thread_is_not_the_owner_in_a_week_when_she_is_silent(read, owner, doubtful, since):
    earlier = ["[Ana] I am vegan", *(f"[Bob] news {n}" for n in range(since))]
    found = read(chat("discord", "[Bob] I am a pilot", earlier=earlier, user_id="1"), owner=owner)
    assert found == ([], doubtful, ["Ana on discord", "Bob on discord"])


@pytest.mark.parametrize("message", ["[urgent] call the vet", "[Project X] ships in May", "[Garden] roses", "hello"])
def test_a_lone_users_earlier_tags_and_chats_cost_her_nothing(read, message):
    chats = (
        chat("telegram", message, earlier=["[Kitchen] tiles", "hi", "[Car] tyres", "[Project Y] is done"], user_id="7"),
        chat("telegram", earlier=["an older chat"], user_id="7"),
        chat("discord", earlier=["elsewhere"], user_id="900"),
    )
    assert read(*chats)[:2] == ([message], 0)


def test_a_guests_earlier_thread_leaves_the_owners_private_chat_hers(read):
    thread = chat("telegram", earlier=["[Bob] hi"], user_id="8", chat_type="thread")
    assert read(thread, chat("telegram", "mine", user_id="7"))[:2] == (["mine"], 0)
