"""What the person says again is a message, and what Hermes stores again is not."""

import pytest

from sintesis.agents.hermes.conversations import read_messages
from sintesis.records import DAY, Window
from support.real_hermes import FULL, VERSIONS, RealHermes

END = 1_780_000_000.0
TABS, SPACES = "Use tabs.", "Use spaces."


def read(hermes, start=END - 7 * DAY):
    reading = read_messages(hermes.home / "state.db", Window(start, END), [], [])
    return [(message.time, message.text) for message in reading.messages]


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("pause", [1, 20, 600, 5 * DAY])
def test_the_last_word_comes_last(tmp_path, version, pause):
    hermes = RealHermes(tmp_path / "hermes", version)
    said = [(END - DAY - pause * n, text) for n, text in ((2, TABS), (1, SPACES), (0, TABS))]
    hermes.write_session("s", said)
    assert read(hermes) == [item for item in said if item[0] > END - 7 * DAY]


def test_a_repeat_counts_when_another_message_follows_at_once(tmp_path):
    hermes = RealHermes(tmp_path / "hermes")
    said = [(END - 900, TABS), (END - 600, SPACES), (END - 300, TABS), (END - 299, "I mean it.")]
    hermes.write_session("s", said)
    assert read(hermes) == said


def test_a_conversation_that_is_appended_to_itself_counts_once(tmp_path):
    hermes = RealHermes(tmp_path / "hermes")
    said = [(END - 900, TABS), (END - 600, SPACES), (END - 300, "Thanks.")]
    hermes.write_session("s", said + [(END - 100 + n / 100, text) for n, (_, text) in enumerate(said)])
    assert read(hermes) == said


@pytest.mark.real
@pytest.mark.parametrize("how", ["in place", "before the turn", "rotation", "branch", "resumed"])
def test_repeats_survive_the_real_compressor_and_branch_command_and_copies_do_not(tmp_path, how):
    hermes = RealHermes(tmp_path / "hermes", FULL)
    filler = [f"Fact number {n}. " + "More words. " * 400 + "End." for n in range(14)]
    texts = [TABS, *filler, SPACES, TABS, "Yes.", "Yes.", SPACES]
    said = [(END - 5 * DAY + 600 * n, text) for n, text in enumerate(texts)]
    hermes.write_session("s", said)
    session = hermes.python(
        """
        import time
        from unittest import mock
        from agent.context_compressor import SUMMARY_PREFIX, ContextCompressor
        from hermes_cli.cli_commands_mixin import CLICommandsMixin
        from hermes_state import SessionDB

        how, now, repeat = given
        db, result = SessionDB(home / "state.db"), "s"
        history = db.get_messages_as_conversation("s")
        for message in history[-2:] if how == "resumed" else history:
            del message["timestamp"]
        if how == "before the turn":
            history.append({"role": "user", "content": repeat})
        compressor = ContextCompressor("scripted", protect_last_n=14, quiet_mode=True, config_context_length=64_000)
        compressor._generate_summary = lambda *_, **__: SUMMARY_PREFIX + "\\nThe user lives in Oslo."
        compressed = compressor.compress(history, current_tokens=60_000)
        assert len(compressed) < len(history)
        stored, shift = db.message_count(), now - time.monotonic()
        with mock.patch("time.time", lambda: time.monotonic() + shift):
            if how == "rotation":
                db.end_session("s", "compression")
                db.create_session(result := "child", "cli", parent_session_id="s")
                db.replace_messages("child", compressed)
            elif how == "branch":
                shell = mock.Mock(conversation_history=history, _session_db=db, session_id="s", agent=None)
                shell.configure_mock(model="scripted", max_turns=9, reasoning_config=None)
                CLICommandsMixin._handle_branch_command(shell, "/branch other")
                result = shell.session_id
            else:
                db.archive_and_compact("s", compressed)
        assert db.message_count() > stored + 10
        """,
        [how, END - DAY, TABS],
    )
    hermes.write_session(session, [(END - 600, "Yes.")])
    since = [TABS, "Yes."] if how == "before the turn" else ["Yes."]
    found = read(hermes)
    assert found[: len(said)] == said
    assert [text for _, text in found[len(said) :]] == since
    assert [text for _, text in read(hermes, start=END - 2 * DAY)] == since
