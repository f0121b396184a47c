import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from sintesis import limits
from sintesis.lanes.answer import UnreadableAnswer, read_answer

ANSWER = {"token": "k7f3q9", "candidates": [{"text": 'braces } and ``` and "quotes", ] </think>'}]}
BODY = json.dumps(ANSWER, indent=1)
DRAFT = '{"token": "k7f3q9", "candidates": []}'
SEEDED = settings(database=None, deadline=None, max_examples=200)
texts = st.text(st.characters(categories=["L", "N", "P", "S"], include_characters=" \n\t"))
answers = st.fixed_dictionaries(
    {"token": st.just("k7f3q9"), "candidates": st.lists(st.dictionaries(texts, texts, max_size=3), max_size=3)}
)
prose = st.text(st.characters(exclude_characters="<{\x1b"))


@pytest.mark.parametrize(
    "text",
    [
        f"Sure! Here {{it}} is:\n```json\n{BODY}\n```\nHope that helps.",
        f'<think>A draft: {DRAFT} and a broken one {{"token": 1}}</think>{BODY}',
        f"thinking with no opening tag {DRAFT}</think>\n{BODY}",
        f"{BODY}<think>{DRAFT}</think>",
        BODY.replace("\n ]", ",\n ],"),
        BODY.replace("k7f3q9", " K7F3Q9"),
        BODY.replace(" ", "\u00a0"),
        "\n".join(f"\x1b[32m{line}\x1b[0m" for line in BODY.split("\n")),
        json.dumps({"note": "first", **ANSWER}),
    ],
)
def test_an_answer_is_found_in_prose_fences_and_think_tags(text):
    found = read_answer(text)
    assert (found["token"], found["candidates"]) == ("k7f3q9", ANSWER["candidates"])


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I can't help with that.",
        f"<think>{DRAFT}",
        f"{DRAFT} Better: {BODY[:-9]}",
        '{"token": "x"}',
        '{"token":' * 9999,
    ],
)
def test_an_unreadable_answer_is_never_an_empty_success(text):
    with pytest.raises(UnreadableAnswer):
        read_answer(text)


@seed(1)
@SEEDED
@given(answers, prose, prose, st.booleans())
def test_any_answer_survives_any_prose_around_it(answer, before, after, escaped):
    assert read_answer(before + json.dumps(answer, ensure_ascii=escaped) + after) == answer


@seed(2)
@SEEDED
@given(answers, st.data())
def test_no_cut_off_answer_passes(answer, data):
    text = json.dumps(answer)
    with pytest.raises(UnreadableAnswer):
        read_answer(text[: data.draw(st.integers(0, len(text) - 1))])


@seed(3)
@SEEDED
@given(st.lists(st.sampled_from([*'{}[]",:\\ ', '"token"', '"candidates"', "<think>", "</think>", "1", DRAFT])))
def test_any_text_is_an_answer_or_a_clear_error(pieces):
    try:
        assert isinstance(read_answer("".join(pieces))["candidates"], list)
    except UnreadableAnswer as error:
        assert "poll --answer" in error.remedy


@pytest.mark.parametrize("bad", ['{"token": "TOKEN", "candidates": [{"cat', '{"token": "a2a2a2", "candidates": []}'])
def test_a_bad_answer_exits_1_is_kept_and_can_be_replaced(home, bad):
    home.say("I keep bees.")
    token = home.run("--lane", "manual", expect=42)["token"]
    error = home.cli("poll", "--answer", "-", stdin=bad.replace("TOKEN", token), expect=1).err
    (kept,) = home.ours.glob("jobs/*/refused-answer-*")
    assert str(kept) in error and kept.read_text() == bad.replace("TOKEN", token)
    assert len(home.digest()["messages"]) == 1
    assert home.answer(token, [])["status"] == "reported"


def test_a_pasted_answer_may_have_a_bom_and_crlf_but_not_another_encoding_or_any_size(home):
    home.say("I keep bees.")
    text = json.dumps({"token": home.run("--lane", "manual", expect=42)["token"], "candidates": []}, indent=1)
    path = home.folder / "my answer #1?.txt"
    for data, cause in ((text.encode("utf-16"), "UTF-16"), (b" " * (limits.ANSWER_BYTES + 1), "too large")):
        path.write_bytes(data)
        error = home.cli("poll", "--answer", path, expect=1).err
        assert str(path) in error and cause in error
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    home.cli("poll", "--answer", path)
