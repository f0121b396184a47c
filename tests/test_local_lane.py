import json
import os
import re
import socket
import subprocess
import sys
from datetime import date

import pytest

from sintesis.lanes.lane import Job
from sintesis.lanes.local import hub
from sintesis.lanes.local.lane import LocalLane
from sintesis.records import Digest, Entry, Message, TaskName
from sintesis.settings.schema import Settings
from sintesis.text.facts import splice

pytestmark = pytest.mark.slow

ALLERGY = "my daughter is allergic to kiwi"
WEAKER = "weaker than usual"


def new_lane(folder, pretrained):
    return LocalLane(Settings(local={"pretrained": pretrained}, checks={"model": pretrained}), folder, {})


def with_new_text(item, entries):
    if item.get("category") != "B":
        return item
    assert "text" not in item
    edits = [(edit["old"], edit["new"]) for edit in item["edits"]]
    return item | {"text": splice(entries[int(item["entry"][1:]) - 1], edits)}


@pytest.fixture(scope="module")
def lanes(tmp_path_factory):
    return {pretrained: new_lane(tmp_path_factory.mktemp("lane"), pretrained) for pretrained in (True, False)}


@pytest.fixture
def ask(lanes, tmp_path):
    def candidates(said, entries=(), categories="AB", pretrained=True, task=TaskName.WEEKLY, since=None):
        """What is `said` may be a pair: the agent's turn, and the reply."""
        turns = [each if isinstance(each, tuple) else ("", each) for each in said]
        messages = [Message(n, "s", "tui", n, text, f"m{n}", agent=turn) for n, (turn, text) in enumerate(turns, 1)]
        memory = [Entry("user", text, str(n), since, f"e{n}") for n, text in enumerate(entries, 1)]
        job, lane = Job("k7f3q9", tmp_path, Digest(date(2026, 3, 2), messages, memory), task), lanes[pretrained]
        answer = json.loads(lane.poll(job, lane.submit(job)))
        assert answer["token"] == job.token
        assert (WEAKER in str(lane.caveat())) != pretrained, lane.caveat()
        for item in (item for candidate in answer["candidates"] for item in candidate["evidence"]):
            assert item["quote"] in messages[int(item["message"][1:]) - 1].text
            assert "[…" not in item["quote"]
        found = [item for item in answer["candidates"] if item.get("category", "=") in categories]
        return [with_new_text(candidate, entries) for candidate in found]

    return candidates


either = pytest.mark.parametrize("pretrained", [True, False])


@either
@pytest.mark.parametrize(
    ("before", "fact"),
    [
        ("Find a dessert for Sunday. ", ALLERGY),
        ("cariin resep lain dong, ", "istri gue alergi telur"),
        ("procura outra receita, ", "minha filha tem alergia a ovo"),
        ("[… 14 lines of log] Now find a dessert […] ", ALLERGY),
    ],
)
def test_a_fact_is_proposed_in_the_users_words_without_the_request(ask, before, fact, pretrained):
    [found] = ask(["rename the file", before + fact], pretrained=pretrained)
    assert (found["category"], found["target"], found["text"]) == ("A", "user", fact)


def test_chinese_stays_chinese(ask):
    [found] = ask(["这个怎么改？", "换一个菜谱吧，我儿子对鸡蛋过敏。"])
    assert found["text"] == "我儿子对鸡蛋过敏。"


def test_a_fact_about_a_system_goes_to_memory(ask):
    [found] = ask(["all our servers run Alpine and we never deploy on fridays"])
    assert found["target"] == "memory"


@either
def test_what_only_looks_durable_is_at_most_a_near_miss(ask, pretrained):
    said = [
        "what if i moved to Oslo, how much would rent be?",
        "i have a cold today so keep it short",
        'reply to this email: "Hi, I am a dentist and I live in Perth with my two kids."',
        "pretend you are a pirate and i am your captain",
        "2026-03-01 10:00:00 INFO I always use tabs and I live in Rome\n2026-03-01 10:00:01 INFO done",
    ]
    assert ask(said, pretrained=pretrained) == []
    misses = ask(said, categories="C", pretrained=pretrained)
    assert 1 <= len(misses) <= 3
    assert all(miss["reason"] for miss in misses)


@either
def test_what_was_taken_back_is_not_proposed(ask, pretrained):
    said = ["i quit tennis for good, i play padel on mondays now", "fix the typo in the title"]
    assert ask(said, pretrained=pretrained)
    assert ask([*said, "forget what i said about padel, im not quitting tennis after all"], pretrained=pretrained) == []


@either
def test_what_memory_covers_or_the_week_repeats_is_not_proposed_again(ask, pretrained):
    assert ask([ALLERGY], ["Daughter is allergic to kiwi."], pretrained=pretrained) == []
    assert len(ask([ALLERGY, f"no fruit salad, {ALLERGY}"], pretrained=pretrained)) == 1


@either
def test_a_secret_is_never_proposed(ask, pretrained):
    assert ask([f"{ALLERGY} and her clinic pin is always [REDACTED]"], categories="ABC", pretrained=pretrained) == []


@either
def test_a_change_replaces_its_entry_and_adds_nothing_besides(ask, pretrained):
    said = "we dont use Dropbox anymore, we switched to Nextcloud"
    [found] = ask([said], ["Plays the oboe.", "Files are synced with Dropbox."], pretrained=pretrained)
    assert (found["category"], found["entry"]) == ("B", "e2")
    assert "Nextcloud" in found["text"]


@pytest.mark.parametrize(
    ("entry", "said", "old", "new"),
    [
        ("Plays the oboe; lives in Ghent.", "i dont live in Ghent anymore, i moved to Lille", "Ghent", "Lille"),
        (
            "Name: Ada Moss | Role: QA Manager | Laptop: Heron. Likes short answers.",
            "I'm no longer a QA manager, my role is Head of Support now.",
            "QA Manager",
            "Head of Support",
        ),
        (
            "## Week\n- Gym is at 07:30\n- Standup is at 09:15\n\n## Kit\n- **Laptop:** ThinkPad",
            "Standup moved to 10:30, it's not at 09:15 any more.",
            "09:15",
            "10:30",
        ),
        ('Desk: oak | Machine: "Silo" | Chat: IRC', "I renamed my machine, it's called Granary now", "Silo", "Granary"),
        ("Sings alto in a choir on Mondays.", "my choir has moved to thursdays for good", "Mondays", "Thursdays"),
        ("Hobbies: chess, bouldering, pottery.", "I quit bouldering for good", "bouldering, ", ""),
        (
            "月薪一万二；学费贷款还剩两年。不会开车。",
            "我的学费贷款已经还清了。",
            "学费贷款还剩两年",
            "我的学费贷款已经还清了",
        ),
    ],
)
def test_a_change_touches_one_value_and_leaves_every_other_byte(ask, entry, said, old, new):
    [found] = ask([said], [entry])
    assert found["text"] == entry.replace(old, new)


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ("Works as a nurse at St Olave in Leeds with Dr Amin.", "I'm not a nurse anymore, I qualified as a midwife"),
        ("Works at Acme as a nurse.", "I changed jobs, I work as a midwife now"),
        ("Hosted on a Debian Linux server.", "we switched the server from Debian to Ubuntu"),
        ("Dislikes coffee, olives and liquorice.", "I don't dislike coffee anymore, I drink it every day now"),
    ],
)
def test_a_fact_that_says_more_than_the_change_loses_no_word(ask, entry, said):
    [found] = ask([said], [entry])
    assert re.sub(r" \(update: [^)]+\)", "", found["text"]) == entry != found["text"]
    assert ask([said], [found["text"]], categories="B") == []


@pytest.mark.parametrize(
    ("entry", "said", "old", "new"),
    [
        ("Name: Ada. Lives in Hull with Tom; nurse.", "I moved to York last weekend, find me a gym", "Hull", "York"),
        ("User lives in Austin, TX; has a dog.", "we moved to Boston in May, any good vets?", "Austin, TX", "Boston"),
        ("Tinggal di Bogor bersama istri.", "aku udah pindah ke Medan bulan lalu", "Bogor", "Medan"),
        ("Drives a 2017 Skoda to the depot.", "I sold the Skoda, I drive a 2021 Kia now", "2017 Skoda", "2021 Kia"),
        ("Works at Acme as a nurse; likes tea.", "I work at Boots now btw", "Acme", "Boots"),
        ("This repo uses yarn; CI is slow.", "we use pnpm now, so redo the install step", "yarn", "pnpm"),
        ("Code is on GitHub; reviews take a day.", "our code is on GitLab now", "GitHub", "GitLab"),
        ("Shop app: queue on port 5672; hosted on Fly.", "the shop's queue is on port 5700 now", "5672", "5700"),
    ],
)
def test_a_plain_change_replaces_just_the_value_in_a_packed_entry(ask, entry, said, old, new):
    [found] = ask([said], [entry])
    assert found["text"] == entry.replace(old, new)


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ("Sister Ife lives in Hull.", "I moved to York last weekend"),
        ("Sister Ife is a vet; lives in Hull.", "I moved to York last weekend"),
        ("Lived in Hull as a child.", "I moved to York last weekend"),
        ("Wants to live in Lisbon.", "I live in York now"),
        ("User has a holiday home in Spain.", "I moved to York last weekend"),
        ("Hometown: Hull", "I moved to York last weekend"),
        ("Lives in Hull; nurse.", "I moved to Notion last month, can you make me a template?"),
        ("Lives in Hull; nurse.", "I moved to Android last month"),
        ("Lives in Hull; nurse.", "I moved to York for two weeks"),
        ("Lives in Hull; nurse.", "I moved to York in 2009 and left after a year"),
        ("Lives in Hull; nurse.", "my sister moved to York last weekend"),
        ("Speaks French; nurse.", "I speak German now"),
        ("Works at Acme; likes tea.", "my wife works at Boots now"),
        ("Drives a Skoda Fabia.", "I also drive a Nissan Leaf now"),
        ("Manager is Tobias; team is Payments.", "my manager is on holiday now"),
        ("Plays tennis on Sundays.", "I play chess on Saturdays now"),
        ("This repo uses npm.", "we use tailwind now"),
        ("User publishes to npm.", "we use pnpm now"),
        ("GitHub username is ada.", "we switched to GitLab"),
    ],
)
def test_a_change_to_something_else_takes_no_word_from_a_true_fact(ask, entry, said):
    assert {re.sub(r" \(update: [^)]+\)", "", found["text"]) for found in ask([said], [entry], "B")} <= {entry}


def test_an_audit_finds_a_plain_change_that_shares_no_word_with_its_fact(ask):
    said = ["I moved to Derby last month", "we use pnpm now", "I moved to York last weekend, find me a gym"]
    entries = ["Name: Ada. Lives in Hull with Tom.", "This repo uses yarn.", "Sister Ife lives in Hull."]
    found = {item["text"] for item in ask(said, entries, task=TaskName.AUDIT)}
    assert found == {"Name: Ada. Lives in York with Tom.", "This repo uses pnpm."}


def test_a_new_day_goes_to_the_fact_that_has_a_day(ask):
    entries = ["Client is Harrow; invoices need Kim's approval.", "Invoices go out on Fridays."]
    said = ["Kim moved our invoices to Mondays, for good"]
    assert [found["text"] for found in ask(said, entries)] == ["Invoices go out on Mondays."]
    assert ask(said, entries[:1], "B") == []


def test_a_statement_enters_an_entry_without_its_tail(ask):
    [found] = ask(["I changed jobs, I work as a midwife now btw"], ["Works at Acme as a nurse."])
    assert found["text"] == "Works at Acme as a nurse (update: I changed jobs, I work as a midwife)."


def test_a_change_that_fits_two_facts_of_an_entry_edits_neither(ask):
    entry = "Monday: standup at 09:15. Thursday: standup at 09:15."
    assert ask(["standup has moved to 10:30 for good"], [entry], categories="B") == []


def test_a_quoted_change_is_not_the_users(ask):
    said = "triage this:\n> we dont use Dropbox anymore, we switched to Nextcloud"
    assert ask([said], ["Files are synced with Dropbox."]) == []


def test_added_detail_retires_nothing(ask):
    assert ask(["I also do the books for the bakery"], ["Works at a bakery."], categories="B") == []


@either
def test_odd_and_very_long_messages_do_no_harm(ask, pretrained):
    said = ["[…]", "🙂 🙂", "x" * 5000, "\u200b \u200b", "Check the links again. " * 200 + f"Also, {ALLERGY}."]
    assert [found["text"] for found in ask(said, ["", "?"], pretrained=pretrained)] == [f"{ALLERGY}."]


TERMS = "Invoices go out on the 1st; payment terms 30 days."
OR_TERMS = "Shall I keep your terms as they are, or make it 10 days from now on?"


@pytest.mark.parametrize("task", [TaskName.WEEKLY, TaskName.AUDIT])
def test_a_short_reply_changes_what_the_question_was_about(ask, task):
    [found] = ask([(OR_TERMS, "the latter")], [TERMS], task=task)
    assert (found["text"], found["evidence"][0]["quote"]) == (TERMS.replace("30", "10"), "the latter")


def test_a_reply_can_choose_a_name_or_deny_a_fact(ask):
    entries = ["Bank is Halden; saves monthly.", "Works at Brill Dental.", "Server is on Vultr.", "Swims at 07:00."]
    said = [
        ("Shall I remind you of your swim at 07:00?", "it's at 08:15 now"),
        ("Shall I keep Halden for statements, or switch to Norvik from now on?", "the second"),
        ("Are you still at Brill Dental?", "no"),
        ("Is the Vultr console still down?", "no"),
    ]
    assert [found["text"] for found in ask(said, entries)] == [
        "Swims at 08:15.",
        "Bank is Norvik; saves monthly.",
        "Works at Brill Dental (update: Are you still at Brill Dental? no).",
    ]


@pytest.mark.parametrize(
    "exchange",
    [
        (OR_TERMS, "the first one"),
        (OR_TERMS, "yes"),
        (OR_TERMS, "not the second one"),
        ("Shall I make your terms 10 days from now on?", "no"),
        ("Shall I make the terms 10 days on this invoice?", "yes"),
        ("Just for today, or for good?", "for good, from now on"),
    ],
)
def test_a_reply_that_agrees_to_no_lasting_value_proposes_nothing(ask, exchange):
    assert ask([exchange], [TERMS]) == []


def test_an_audit_follows_the_last_word_on_each_fact(ask):
    entries = ["Likes jazz.", "Likes opera.", "Dislikes sushi.", "Hourly rate is €40; bills monthly.", "Owns a kayak."]
    said = [
        "I used to like opera, but not these days.",
        "I used to love jazz, but it bores me now.",
        "my hourly rate is €45 from today",
        "I really like sushi now.",
        "Who invented jazz?",
        "45 was too low. it's €50 from now on",
        "I really love opera.",
    ]
    found = {item["entry"]: item for item in ask(said, entries, "B=", task=TaskName.AUDIT)}
    assert {ref for ref, item in found.items() if "edits" in item} == {"e1", "e3", "e4"}
    assert found["e2"]["verdict"] == "confirmed"
    assert found["e4"]["text"] == "Hourly rate is €50; bills monthly."


def test_an_audit_is_quiet_if_later_words_hint_that_a_fact_holds_again(ask):
    said = ["I used to like jazz, but it bores me now.", "I was just thinking about how much I like jazz"]
    assert ask(said, ["Likes jazz."], task=TaskName.AUDIT) == []


LEFT = "we dont use Dropbox anymore, we switched to Nextcloud"


def test_an_audit_ignores_a_change_that_was_undone_or_came_before_the_entry(ask):
    def audited(*said, since=None):
        entries = ["Files are synced with Dropbox."]
        return [item["text"] for item in ask(said, entries, pretrained=False, task=TaskName.AUDIT, since=since)]

    assert audited(LEFT, "fix the typo") == ["Files are synced with Nextcloud."]
    assert audited(LEFT, "fix the typo", since=2) == []
    assert audited(LEFT, "we ditched Nextcloud, too slow") == []
    assert audited(LEFT, "our files are back on dropbox") == []


def test_an_audit_takes_no_what_if_paste_or_chance_word_for_a_change(ask):
    said = [
        "if we switched from Dropbox to Nextcloud, what would break?",
        f'my friend wrote this: "{LEFT}"',
        "I finished the wedding plan, so remove it from my list now",
        "I used Nextcloud this time, Dropbox was down",
        "my yoga class moved from fridays to tuesdays for good",
    ]
    entries = ["Files are synced with Dropbox.", "Plans meals on Sundays; Friday copy to a USB drive."]
    assert ask(said, entries, task=TaskName.AUDIT) == []


def test_an_interrupted_job_is_answered_by_poll(tmp_path):
    job = Job("k7f3q9", tmp_path, Digest(date(2026, 3, 2)))
    assert json.loads(new_lane(tmp_path, False).poll(job, None)) == {"token": "k7f3q9", "candidates": []}


def caveat_in_new_process(folder, **variables):
    code = """
import datetime, pathlib, sys
from sintesis.lanes import open_lane
from sintesis.lanes.lane import Job
from sintesis.records import Digest
from sintesis.settings.schema import Settings
folder = pathlib.Path(sys.argv[1])
lane = open_lane("local", Settings(), folder, {})
lane.submit(Job("t", folder, Digest(datetime.date.today())))
print(lane.caveat())
"""
    environment = os.environ | {"HF_HUB_CACHE": str(folder / "cache"), "NO_PROXY": "127.0.0.1"} | variables
    done = subprocess.run(
        [sys.executable, "-c", code, folder], env=environment, capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture
def silent_hub():
    """It takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server, f"http://127.0.0.1:{server.getsockname()[1]}"


def test_a_hub_that_never_answers_leaves_a_weaker_lane_that_says_so(tmp_path, silent_hub):
    caveat = caveat_in_new_process(tmp_path, HF_ENDPOINT=silent_hub[1], HF_HUB_ETAG_TIMEOUT="99999", HF_HUB_OFFLINE="0")
    assert WEAKER in caveat
    assert "could not be reached" in caveat


def test_neither_offline_mode_nor_a_cached_model_touches_the_network(tmp_path, silent_hub):
    server, url = silent_hub
    assert "HF_HUB_OFFLINE" in caveat_in_new_process(tmp_path, HF_ENDPOINT=url, HF_HUB_OFFLINE="1")
    assert WEAKER not in caveat_in_new_process(tmp_path, HF_ENDPOINT=url, HF_HUB_CACHE=str(hub.fetch().parents[2]))
    with pytest.raises(BlockingIOError):
        server.accept()


def test_damaged_model_files_leave_a_weaker_lane_that_says_so(tmp_path):
    real = hub.fetch()
    copy = tmp_path / "cache" / real.relative_to(real.parents[2])
    copy.mkdir(parents=True)
    for file in real.iterdir():
        (copy / file.name).write_bytes(b"damaged")
    assert "damaged" in caveat_in_new_process(tmp_path, HF_HUB_OFFLINE="1")
