"""What real servers say when they won't answer, and what a schedule does about it. The replies follow each
provider's documentation and public bug reports; Ollama's were recorded from release 0.24.0."""

import time

import pytest

from support.home import empty_answer, monday
from support.model_server import ModelServer, Response, in_turn, refusal

KEY = "plain-words-as-a-key"
MINUTES_IN_A_DAY = 24 * 60


def error(status, message, **more):
    return Response(status, {"error": {"message": message, **more}})


def choice(finish_reason, message=(), **more):
    message = {"role": "assistant", "content": None, **dict(message)}
    return Response(200, {"choices": [{"finish_reason": finish_reason, "message": message, **more}]})


GEMINI_KEY = Response(400, [{"error": {"code": 400, "message": "API key not valid. Please pass a valid API key."}}])
NO_SCOPE = "You have insufficient permissions for this operation. Missing scopes: api.model.read."
TOO_LARGE = error(
    429,
    "Request too large for gpt-4o in organization org-x on tokens per min (TPM): Limit 30000, Requested 36278.",
    code="rate_limit_exceeded",
)
OLLAMA_CUT = Response(
    200,
    {
        "system_fingerprint": "fp_ollama",
        "choices": [{"message": {"role": "assistant", "content": "The text continues"}, "finish_reason": "length"}],
        "usage": {"prompt_tokens": 512, "completion_tokens": 12, "total_tokens": 524},
    },
)
# The reply, its cause and remedy as we word them, and the sends after ticks at 0, 10 and 20 minutes and a day later.
SOON, DAILY, ONCE = [1, 2, 3, 4], [1, 1, 1, 2], [1, 1, 1, 1]
REPLIES = {
    "ollama, cut prompt": (OLLAMA_CUT, "read only 512 tokens", "OLLAMA_CONTEXT_LENGTH", ONCE),
    "ollama, no model": (error(404, "model 'nope' not found", type="not_found_error"), "no model", "api.model", SOON),
    "openrouter, provider down": (
        choice("error", error={"code": 502, "message": "Provider disconnected"}),
        "Provider disconnected",
        "Check the server",
        [2, 2, 2, 2],
    ),
    "openrouter, too long": (
        choice(None, error={"code": 400, "message": "This endpoint's maximum context length is 8192 tokens."}),
        "context is too small",
        "total_chars",
        DAILY,
    ),
    "openrouter, moderation": (
        error(403, 'x/y requires moderation on Z. Your input was flagged for "violence".', code=403),
        "content filter",
        "another model",
        ONCE,
    ),
    "openrouter, no key": (error(401, "No auth credentials found", code=401), "API key", "Hermes's .env", SOON),
    "openai, refusal": (choice("stop", {"refusal": "I can't help."}), "declined", "another model", ONCE),
    "openai, filter": (choice("content_filter", {"content": '{"to'}), "content filter", "another model", ONCE),
    "openai, too large": (TOO_LARGE, "waiting won't help", "total_chars", DAILY),
    "openai, region": (error(403, "Country, region, or territory not supported"), "not permit", "region", SOON),
    "gemini, bad key": (GEMINI_KEY, "refused the API key (HTTP 400: API key not valid", "SINTESIS_API_KEY", SOON),
    "anthropic, low credit": (
        error(400, "Your credit balance is too low to access the Anthropic API.", type="invalid_request_error"),
        "out of credit",
        "Add credit",
        SOON,
    ),
    "azure, filter": (error(400, "The response was filtered.", code="content_filter"), "filter", "another model", ONCE),
    "a gateway's timeout": (Response(504, b"Gateway Time-out"), "while it had the prompt", "Check the server", ONCE),
    "a reply cut short": (Response(200, b'{"choices": [', {"Content-Length": 500}), "broke after", "log", ONCE),
}


@pytest.fixture
def server(home):
    home.say("I keep bees.")
    with ModelServer(empty_answer) as server:
        home.use_model(server)
        keep_key_in_hermes(home, KEY)
        yield server


@pytest.fixture
def tick(home, monkeypatch):
    def tick_after(minutes):
        monkeypatch.setattr(time, "time", lambda: monday().timestamp() + 3600 + 60 * minutes)
        monkeypatch.setattr(time, "sleep", lambda seconds: None)
        return home.cli("tick", expect=None)

    return tick_after


def keep_key_in_hermes(home, key):
    (home.hermes / ".env").write_text(f"SINTESIS_API_KEY={key}\n")


def key_check(home, **env):
    return next(check for check in home.cli("doctor", "--json", env=env).json["checks"] if check["name"] == "api key")


@pytest.mark.parametrize(("reply", "cause", "remedy", "sends"), REPLIES.values(), ids=REPLIES)
def test_each_reply_gets_its_cause_its_remedy_and_no_needless_resend(server, tick, reply, cause, remedy, sends):
    server.script = in_turn(reply)
    told, counts = zip(*[(tick(at).err, len(server.chats)) for at in (0, 10, 20, MINUTES_IN_A_DAY + 10)], strict=True)
    assert cause in told[0] and remedy in told[0]
    assert list(counts) == sends


def test_a_prompt_whose_repair_was_refused_has_arrived_and_is_not_sent_again(server, tick):
    server.script = in_turn("Just prose.", refusal(402, "No credit."))
    assert "out of credit" in tick(0).err
    tick(10)
    assert len(server.chats) == 2


def test_a_refused_key_is_tried_again_once_it_is_mended(home, server, tick):
    server.script = lambda request: empty_answer(request) if "mended" in str(request.headers) else GEMINI_KEY
    assert tick(0).code == 1
    keep_key_in_hermes(home, "the-mended-key")
    assert "Report:" in tick(10).out


def test_a_prompt_that_was_too_large_is_made_anew_as_soon_as_the_settings_change(home, server, tick):
    for number in range(10):
        home.say(f"Message {number} " + "runs on and on " * 15)
    server.script = lambda request: empty_answer(request) if request.prompt.count("Message ") < 10 else TOO_LARGE
    assert tick(0).code == 1
    home.use_model(server, "[digest]\ntotal_chars = 1000")
    assert "Report:" in tick(10).out


@pytest.mark.parametrize(
    ("listing", "status"), [(error(403, NO_SCOPE), 0), (error(401, NO_SCOPE), 0), (GEMINI_KEY, 1)], ids=str
)
def test_a_key_that_may_not_list_models_can_still_chat_and_a_bad_one_sends_nothing(home, server, listing, status):
    chat = server.answer
    server.answer = lambda request: listing if request.method == "GET" else chat(request)
    home.cli("doctor", expect=status)
    home.run(expect=status)
    assert len(server.chats) == 1 - status


def test_the_key_reaches_a_run_that_has_no_variable_from_hermess_env_or_the_config(home, server):
    server.key = KEY
    assert key_check(home) == {"name": "api key", "ok": True, "detail": "kept in Hermes's .env", "remedy": ""}
    assert home.run()["status"] == "reported"
    keep_key_in_hermes(home, "")
    home.configure((home.ours / "config.toml").read_text() + f'\nkey = "{KEY}"')
    assert key_check(home, SINTESIS_API_KEY=KEY)["detail"] == "kept in config.toml"


@pytest.mark.parametrize(("kept", "words"), [("", "no key"), ("an-older-key", "another key")])
def test_the_doctor_warns_of_a_key_that_only_the_shell_has(home, server, kept, words):
    keep_key_in_hermes(home, kept)
    check = key_check(home, SINTESIS_API_KEY=KEY)
    assert f"cron would run with {words}" in check["detail"] and "Hermes's .env" in check["remedy"]
