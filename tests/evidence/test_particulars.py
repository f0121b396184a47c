from datetime import date

import pytest

from sintesis.text.claims import unsupported
from sintesis.text.particulars import Source, in_their_words, particulars

THURSDAY = date(2026, 3, 5)


def added(text, message):
    return [each.text for each in particulars(text, [Source(message, THURSDAY)]) if each.as_said is None]


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ("i stop at 6pm", "Stops at 18:00."),
        ("i stop at 18:00", "Stops at 6 pm."),
        ("dinner is at 7", "Dinner is at 19:00."),
        ("i start at quarter to nine", "Starts at 08:45."),
        ("it has 8GB", "Has 8 GB of RAM."),
        ("i make 62k", "Makes 62,000."),
        ("we have twenty-five staff", "Has 25 staff."),
        ("umur saya dua puluh lima", "Berumur 25."),
        ("uang saku 50rb", "Uang saku Rp50.000."),
        ("我有二十三本", "有23本。"),
        ("on python 3.12.1", "Uses Python 3.12."),
        ("we use postgres on k8s", "Uses PostgreSQL on Kubernetes."),
        ("i live in manchster", "Lives in Manchester."),
        ("i live in LA", "Lives in Los Angeles."),
        ("we host on google cloud platform", "Hosts on GCP."),
        ("choir is on thurs", "Choir is on Thursdays."),
        ("i quit yesterday", "Quit on 2026-03-04."),
        ("i start on monday", "Starts on 9 March 2026."),
        ("got engaged last month", "Engaged since February 2026."),
        ("off till the 20th", "Off until 2026-03-20."),
        ("moved here 3 years ago", "Moved in 2023."),
        ("notes are in ~/Notes/", "Notes are in ~/notes."),
    ],
)
def test_a_particular_in_another_form_is_no_addition(message, text):
    assert added(text, message) == []


@pytest.mark.parametrize(
    ("message", "text", "extra"),
    [
        ("gym is at 7am", "Gym is at 19:00.", ["19:00"]),
        ("it has 8GB", "Has 80 GB.", ["80"]),
        ("gaji 8 juta", "Gaji 8 ribu.", ["8 ribu"]),
        ("we have twenty-five staff", "Has 20 staff.", ["20"]),
        ("i have two cats", "Has three cats.", ["three"]),
        ("on python 3.12", "Uses Python 3.13.", ["3.13"]),
        ("we meet on tuesdays", "Meets on Thursdays.", ["Thursdays"]),
        ("i quit yesterday", "Quit on 2026-03-01.", ["2026-03-01"]),
        ("the lease ends 3 May 2027", "Lease ends 3 May 2028.", ["3 May 2028"]),
        ("i moved to austria", "Lives in Australia.", ["Australia"]),
        ("i drive a nissan", "Drives a Nissan Leaf.", ["Leaf"]),
        ("i bought a pot", "Lives in Porto.", ["Porto"]),
        ("the config is at home", "Config is /etc/app/a.yml.", ["/etc/app/a.yml"]),
    ],
)
def test_another_value_is_an_addition(message, text, extra):
    assert added(text, message) == extra


def test_a_claim_can_be_put_in_the_users_own_forms():
    text = "Backs up PostgreSQL at 18:00."
    assert in_their_words(text, particulars(text, [Source("postgres dump at 6pm")])) == "Backs up postgres at 6pm."


def test_a_rewording_of_memory_gets_no_benefit_of_the_doubt():
    assert unsupported("Calls Hannah at 19:00.", ["Calls Hanna at 7."]) == ["Hannah", "19:00"]
    assert unsupported("Calls at 19:00.", ["Calls at 7pm."]) == []
