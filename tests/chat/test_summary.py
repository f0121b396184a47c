"""What a tick prints for a report: enough to decide from, and only as text."""

import re

import pytest

from chat.rig import SAID, WEEK, last_reply
from chat.texts import UNRULY
from sintesis.agents.hermes.wrappers import unwrap
from sintesis.chat.inert import inert, restored
from support.home import new, stale

WRAPPED = (
    "Cronjob Response: sintesis\n(job_id: 0123456789ab)\n-------------\n\n{}\n\n"
    'To stop or manage this job, send me a new message (e.g. "stop reminder sintesis").'
)
PETS = ["alpaca", "budgie", "canary", "donkey", "ferret"]


def shown_in(message):
    return re.findall(r"^• (\w+)", message, re.MULTILINE)


def suggested_in(message):
    return re.findall(r"\b[A-S]\d+", last_reply(message))


def test_a_usual_week_fits_one_message_and_its_last_line_accepts_it(chat):
    summary = chat.week(diary="A week of moving house, of choir and of chores on the loans database. " * 6)
    assert len(WRAPPED.format(summary)) <= 1900 and all(f"“{text}”" in summary for text in SAID[1:4])
    assert "standup is at [09:30 → 09:00] on weekdays" in summary and "rowing" not in summary
    assert "the agent was busy" in summary and str(chat.ours) not in summary
    assert shown_in(summary) == ["A1", "A2", "A3", "A4", "B1", "B2", "B3", "B4", "D1"]
    assert suggested_in(summary) == shown_in(summary)[:-1]  # the diary was cut short
    assert shown_in(chat.send(re.search(r"Still open: D1 \(`(.*)`", chat.send(last_reply(summary)))[1])) == ["D1"]
    assert "Lives in a flat in Sheffield." in chat.entries("user") and "Drives a blue Fiat." not in chat.entries("user")


def test_a_long_week_comes_in_pages_that_each_suggest_only_what_they_show(chat):
    facts = [
        f"My {pet} is called {pet[::-1].title()}, and lives in the {pet[:3]} shed behind the old workshop"
        + ", just past the pond where the lane bends towards the village"
        for pet in PETS
    ]
    said = [f"{fact}, as you may recall." for fact in facts]
    page = chat.week([*(new(f"{fact}.", fact) for fact in facts), *WEEK[:4]], [*said, *SAID])
    seen = []
    while True:
        assert len(WRAPPED.format(page)) <= 1900 and set(suggested_in(page)) <= set(shown_in(page))
        seen += shown_in(page)
        if not (more := re.search(r"\d+ more: `/sintesis (.*)`", page)):
            break
        page = chat.send(more[1])
    assert " ".join(seen) == "A1 A2 A3 A4 A5 B1 B2 B3 B4" and len(seen) > len(shown_in(page))
    assert "that was all" in chat.send("more")
    first = shown_in(chat.send(""))
    chat.send(f"no {first[0]}")
    assert first + shown_in(chat.send("more")) == seen


def test_those_that_wait_for_a_place_can_be_fetched(chat):
    kit = [f"The {pet} tool is in drawer {pet[::-1]}{n}" for pet in PETS for n in range(3)]
    said = [f"{fact} is wrong now, it went." for fact in kit]
    chat.remember("memory", *(f"{fact}." for fact in kit))
    chat.week([stale(f"{fact}.", text) for fact, text in zip(kit, said, strict=True)], said)
    chat.send("no B1-B10")
    assert "3 more wait for a place: `/sintesis waiting`" in chat.send("")
    assert len(shown_in(chat.send("waiting"))) == 3


def test_a_candidate_with_a_check_line_is_shown_with_it_and_not_suggested(chat):
    summary = chat.week([WEEK[6], new("Has 12 hives in Whitby.", "I keep bees")], [SAID[6], "I keep bees."])
    assert re.search(r"• A2 .*\n“I keep bees.”\n⚠ Check: .*Whitby", summary)
    assert suggested_in(summary) == ["A1"] and "yes A2" not in chat.send("why A2")


def test_the_reply_leaves_out_what_would_make_it_fail(chat):
    chat.week()
    chat.remember("memory", "The loans database is gone.")
    chat.remember("user", *chat.entries("user")[:-1])
    listing = chat.send("")
    assert "Can't be accepted now: B3 B4. " in listing and "done." in chat.send(last_reply(listing))


def test_counts_only_holds_none_of_the_persons_text(chat):
    summary = chat.week(env={"SINTESIS_CHAT_SUMMARY": "counts"})
    assert "4 new, 4 stale" in summary and not shown_in(summary) and "Sheffield" not in summary
    assert "Sheffield" in chat.send(last_reply(summary))


def test_a_secret_in_a_quote_is_hidden(chat):
    said = "I am allergic to walnuts, and my password is hunter2-Xq9z by the way."
    summary = chat.week([WEEK[6]], [said])
    assert "by the way" in summary and "hunter2" not in summary + chat.send("why A1")


@pytest.mark.parametrize("deliver", ["telegram:-100123", "telegram:4711,discord:55"])
def test_a_shared_chat_gets_counts_until_it_is_listed(chat, deliver):
    chat.deliver_to(deliver)
    (chat.hermes / "channel_directory.json").write_text('{"platforms": {"discord": [{"id": "55", "type": "channel"}]}}')
    assert "Sheffield" not in chat.week() and "others may read" in chat.cli("doctor", "--lane", "manual").out


def test_a_listed_room_gets_the_words(chat):
    chat.deliver_to("telegram:-100123:7")
    assert "Sheffield" in chat.week(env={"SINTESIS_CHAT_ROOMS": "telegram:-100123"})


@pytest.mark.parametrize(
    "spoil",
    [
        lambda chat: chat.configure(""),
        lambda chat: chat.deliver_to("discord"),
        lambda chat: chat.deliver_to("local"),
        lambda chat: (chat.hermes / "config.yaml").unlink(),
        lambda chat: (chat.hermes / "plugins/sintesis/chat.py").unlink(),
    ],
    ids=["no owner", "another platform", "not delivered", "plugin off", "older plugin"],
)
def test_where_a_reply_cannot_work_the_shell_command_is_given(chat, spoil):
    spoil(chat)
    summary = chat.week([WEEK[6]], [SAID[6]])
    assert "`/sintesis" not in summary and f"\nReport: {chat.ours}" in summary
    chat.cli(*summary.partition("now: sintesis ")[2].splitlines()[0].split())
    assert "Allergic to walnuts." in chat.entries("user")


def test_slack_is_offered_the_prefix_that_works_there(chat):
    chat.cli("init", "--chat-owner", "slack:U1")
    chat.deliver_to("slack:D1")
    assert chat.week([WEEK[6]], [SAID[6]]).splitlines()[-1].startswith("`!sintesis yes A1 ")


def test_nothing_quoted_can_mention_anyone_and_plain_words_stay_as_they_are():
    assert not re.search(r"@|<[@#!]|(?<!\S)/", " ".join(map(inert, UNRULY)))
    assert [restored(inert(text)) for text in UNRULY] == UNRULY
    plain = "Ana (ana@example.org) works 3/4 time on snake_case & R&D, ~5 km away: x < 3 [sic] #2"
    assert inert(plain) == plain


def test_our_own_messages_and_commands_are_never_taken_for_the_persons_words(chat):
    summary = chat.week()
    for text in (summary, chat.send("why B2"), chat.send("yes B2")):
        kept = unwrap(f"What is this?\n{text}\nI play the oboe.")
        assert "I play the oboe." in kept and not re.search("Sheffield|walnuts|Kopi", kept)
    assert unwrap(f'[Replying to: "{summary[:500]}"]\n\nI play the oboe.') == "I play the oboe."
    assert unwrap("[Ana] /Sintesis@bot edit A1 Keeps ferrets\nand stoats") == ""
    assert unwrap("I play the oboe.\n/sintesis edit A1 Keeps ferrets") == "I play the oboe."
    assert unwrap("My notes:\n/sintesis/notes is where I keep them").endswith("keep them")


def test_a_light_week_shows_its_diary_whole_and_suggests_it(chat):
    summary = chat.week([WEEK[6]], [SAID[6]], diary="A week of reminders about an allergy to walnuts. " * 8)
    assert suggested_in(summary) == ["A1", "D1"] and "…" not in summary.partition("Other replies")[0]


def test_a_week_of_long_sentences_keeps_as_much_round_each_quote_as_fits(chat):
    said = [f"{text[:-1]}, and do tell me if that changes anything in what you have planned for us." for text in SAID]
    summary = chat.week(said=said, diary="A week of moving house, of choir and of chores. " * 9)
    assert len(WRAPPED.format(summary)) <= 1900 and len(suggested_in(summary)) == 8
    assert "I live in Sheffield now, after moving from Leeds" in summary
