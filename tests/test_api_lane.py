"""The api lane against a scripted server on loopback."""

import threading
import time
from dataclasses import replace
from datetime import date
from email.utils import formatdate

import pytest

from sintesis.lanes.api import ApiLane
from sintesis.lanes.lane import Job, LaneError
from sintesis.records import Digest, TaskName
from sintesis.settings.schema import Settings
from support.model_server import MODEL, Completion, ModelServer, Response, in_turn, refusal

PROMPT = "Today is Monday.\r\nação 我\ntoken: k7f3q9"
ANSWER = '{"token": "k7f3q9", "candidates": []}\r\n'
KEY = "plain-words-as-a-key"


@pytest.fixture
def job(tmp_path):
    (tmp_path / "job").mkdir()
    (tmp_path / "job/prompt.txt").write_bytes(PROMPT.encode())
    return Job("k7f3q9", tmp_path / "job", Digest(date(2026, 6, 1)))


@pytest.fixture
def pauses(monkeypatch):
    asked = []
    sleep, ours = time.sleep, threading.current_thread()
    monkeypatch.setattr(time, "sleep", lambda s: (asked.append if threading.current_thread() is ours else sleep)(s))
    return asked


@pytest.fixture
def lane(tmp_path):
    return lambda server, **api: ApiLane(
        Settings(api={"base_url": server.base_url, "model": MODEL} | api), tmp_path, {}
    )


def failure(lane, job):
    with pytest.raises(LaneError) as caught:
        lane.submit(job)
    return caught.value


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_one_call_sends_the_prompt_and_a_later_process_finds_the_answer(lane, job, ending):
    with ModelServer(in_turn(ANSWER), key=KEY) as server:
        ticket = lane(server, key=f" {KEY}\r\n", base_url=server.base_url + ending).submit(job)
    assert [(chat.body["model"], chat.prompt) for chat in server.requests] == [(MODEL, PROMPT)]
    assert lane(server).poll(job, ticket) == lane(server).poll(job, None) == ANSWER


@pytest.mark.parametrize(("task", "waits"), [(TaskName.WEEKLY, [None, None]), (TaskName.AUDIT, [0, None])])
def test_after_a_kill_only_an_audits_prompt_may_go_again_and_only_once(lane, job, task, waits):
    with ModelServer() as server:
        for wait in waits:
            with pytest.raises(LaneError) as caught:
                lane(server).poll(replace(job, task=task), None)
            assert (caught.value.retry_after, server.requests) == (wait, [])


@pytest.mark.parametrize("second", [ANSWER, "Still prose."])
def test_an_unreadable_answer_is_kept_and_asked_for_once_more(lane, job, second):
    with ModelServer(in_turn("Just prose.", second)) as server:
        assert lane(server).poll(job, lane(server).submit(job)) == second
    first, again = server.chats
    assert again.messages[:2] == [*first.messages, {"role": "assistant", "content": "Just prose."}]
    assert "JSON" in again.prompt
    assert (job.folder / "answer-1.txt").read_text() == "Just prose."


def test_a_cut_off_answer_is_kept_and_never_passed_on(lane, job):
    with ModelServer(in_turn(Completion(ANSWER[:20], "length"))) as server:
        error = failure(lane(server), job)
    assert "cut off" in error.problem
    assert (job.folder / "answer-cut-off.txt").read_text() == ANSWER[:20]
    assert len(server.chats) == 1


def test_passing_faults_are_retried_with_backoff_that_honours_retry_after(lane, job, pauses):
    faults = refusal(503, "loading"), Response(200, {"error": {"code": 502}}), refusal(429, "slow", Retry_After=7)
    with ModelServer(in_turn(*faults, ANSWER)) as server:
        assert lane(server).poll(job, lane(server).submit(job)) == ANSWER
    assert pauses == [0.5, 1, 7]


@pytest.mark.parametrize("form", [lambda: 3600, lambda: formatdate(time.time() + 3600, usegmt=True)])
def test_a_long_retry_after_is_handed_on_and_not_waited_for(lane, job, pauses, form):
    with ModelServer(in_turn(refusal(429, "daily limit", Retry_After=form()))) as server:
        assert failure(lane(server), job).retry_after == pytest.approx(3600, abs=60)
    assert (len(server.chats), pauses) == (1, [])


@pytest.mark.parametrize("header", ["soon", "nan", "-5"])
def test_retries_end(lane, job, pauses, header):
    with ModelServer(in_turn(refusal(503, "out of memory", Retry_After=header))) as server:
        error = failure(lane(server), job)
    assert "out of memory" in error.problem
    assert (pauses, error.retry_after) == ([0.5, 1, 2], 0)


@pytest.mark.parametrize(
    ("response", "cause", "remedy"),
    [
        (refusal(401, f"Incorrect API key: {KEY}"), "refused the API key", "SINTESIS_API_KEY"),
        (refusal(404, 'model "scripted" not found, try pulling it first'), "has no model", "api.model"),
        (refusal(400, "This model's maximum context length is 4096 tokens."), "context is too small", "total_chars"),
        (refusal(500, "the request exceeds the available context size"), "context is too small", "total_chars"),
        (Response(429, {"error": {"code": "insufficient_quota"}}), "out of credit", "credit"),
        (Response(404, b"404 page not found"), "HTTP 404", "api.base_url"),
        (Response(200, b"<html>\x1b[31m" + b"x " * 9999), "not answer with a chat completion", "api.base_url"),
        (Response(200, {"choices": []}), "not answer with a chat completion", "api.base_url"),
        (Response(200, b"[" * 100_000), "not answer with a chat completion", "api.base_url"),
        (Response(200, b" " * 17_000_000), "more than", "api.base_url"),
        (Response(307, headers={"Location": "/v1/chat/completions"}), "HTTP 307", "api.base_url"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_lasting_fault_is_explained_once_without_the_key(lane, job, response, cause, remedy):
    with ModelServer(in_turn(response)) as server:
        error = failure(lane(server, key=KEY), job)
    assert cause in error.problem
    assert remedy in error.remedy
    assert KEY not in str(error)
    assert error.problem.isprintable() and len(error.problem) < 500
    assert len(server.chats) == 1


def test_a_key_repeated_in_an_answer_reaches_no_file(lane, job):
    with ModelServer(in_turn(f"You sent {KEY}")) as server:
        lane(server, key=KEY).submit(job)
    assert [KEY in path.read_text() for path in job.folder.iterdir()] == [False] * 3


def test_a_slow_server_runs_out_of_time(lane, job):
    with ModelServer(lambda request: time.sleep(2) or ANSWER) as server:
        assert "api.timeout_seconds" in failure(lane(server, timeout_seconds=0.2), job).remedy


def test_loopback_bypasses_the_proxy_variables(lane, job, monkeypatch):
    with ModelServer() as proxy, ModelServer(in_turn(ANSWER)) as server:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.port}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        lane(server).submit(job)
        lane(server, base_url=f"http://localhost:{server.port}/v1").submit(job)
    assert (len(server.chats), proxy.requests) == (2, [])


@pytest.mark.parametrize("models", [[MODEL], [f"{MODEL}:latest"], [], None])
def test_the_doctor_passes_without_sending_a_prompt(lane, models):
    with ModelServer(models=models) as server:
        checks = lane(server).doctor()
    assert [(check.ok, check.remedy) for check in checks] == [(True, "")] * 2
    assert [request.method for request in server.requests] == ["GET"]


@pytest.mark.parametrize(
    ("api", "ok", "remedy"),
    [
        ({"key": "wrong-words-as-a-key"}, False, "SINTESIS_API_KEY"),
        ({"key": None}, False, "SINTESIS_API_KEY"),
        ({"key": "chave-inválida"}, False, "SINTESIS_API_KEY"),
        ({"model": ""}, False, f"The server has: {MODEL}"),
        ({"model": "other"}, True, f"The server has: {MODEL}"),
        ({"base_url": "no address"}, False, "api.base_url"),
    ],
)
def test_the_doctor_names_the_remedy(lane, api, ok, remedy):
    with ModelServer(key=KEY) as server:
        last = lane(server, **{"key": KEY} | api).doctor()[-1]
    assert last.ok == ok
    assert remedy in last.remedy
    assert "words-as-a-key" not in last.detail


def test_a_server_that_hangs_up_fails_the_doctor_and_gets_the_prompt_once(lane, job, pauses):
    with ModelServer() as server:
        server.answer = lambda request: Response(200, b"{", {"Content-Length": 99})
        address = server.base_url.replace("//", "//ana:hunter2@")
        (check,) = lane(server, base_url=address).doctor()
        assert failure(lane(server), job).retry_after is None
    assert (check.ok, "Can't reach" in check.detail, "hunter2" in check.detail) == (False, True, False)
    assert len(server.chats) == 1


def test_a_server_that_is_down_may_be_tried_again(lane, job, pauses):
    with ModelServer() as server:
        pass
    assert (failure(lane(server), job).retry_after, pauses) == (0, [0.5, 1, 2])


def counted(usage, **more):
    return Response(200, {"choices": [{"message": {"content": ANSWER}}], "usage": usage, **more})


@pytest.mark.parametrize("text", ["I keep bees. " * 2000, "我养了两箱蜜蜂。" * 2000], ids=["spaced", "unspaced"])
def test_a_count_of_tokens_that_cannot_hold_the_prompt_refuses_even_a_good_answer(lane, job, text):
    job.prompt_file.write_text(text, encoding="utf-8")
    with ModelServer(in_turn(counted({"prompt_tokens": 4096}))) as server:
        error = failure(lane(server), job)
    assert "only 4,096 tokens" in error.problem and "OLLAMA_CONTEXT_LENGTH" in error.remedy


@pytest.mark.parametrize(
    "reply",
    [
        counted({"prompt_tokens": 6000}),
        counted(None),
        counted({"prompt_tokens": None}),
        counted({"prompt_tokens": 0}),
        counted({"prompt_tokens": 1}),  # an older Ollama, given the same prompt again
        counted({"prompt_tokens": 400, "prompt_tokens_details": {"cached_tokens": 7600}}),
        counted({"prompt_tokens": 400, "cache_read_input_tokens": 4000, "cache_creation_input_tokens": 3600}),
        counted({"prompt_tokens": 400, "prompt_tokens_details": None}, timings={"cache_n": 7600}),
    ],
)
def test_a_full_cached_or_missing_count_raises_no_alarm(lane, job, reply):
    job.prompt_file.write_text("I keep bees. " * 2000)
    with ModelServer(in_turn(reply)) as server:
        assert lane(server).poll(job, lane(server).submit(job)) == ANSWER


def test_the_count_of_a_repair_raises_no_alarm(lane, job):
    job.prompt_file.write_text("I keep bees. " * 2000)
    with ModelServer(in_turn("Just prose.", counted({"prompt_tokens": 400}))) as server:
        assert lane(server).poll(job, lane(server).submit(job)) == ANSWER
