import time
from datetime import datetime, timedelta

import pytest

from sintesis.agents.hermes.config import load_config
from sintesis.errors import SintesisError

CONFIG = """\
timezone: Asia/Jakarta
memory:
  memory_char_limit: 3000
  user_char_limit: "900"
  user_profile_enabled: false
  provider: holographic
plugins:
  hermes-memory-store:
    db_path: $HERMES_HOME/other/facts.db
    default_trust: 0.8
    hrr_dim: 512
"""
ENV = '# camofox\nexport CAMOFOX_URL="http://127.0.0.1:9377"\nCAMOFOX_USER_ID=sari\n'


def offsets(zone):
    return [datetime(2026, month, 15, tzinfo=zone).utcoffset() / timedelta(hours=1) for month in (1, 7)]


def test_a_missing_home_gives_hermess_defaults(tmp_path):
    config = load_config(tmp_path / "nowhere")
    assert (config.memory_limit, config.user_limit, config.fact_trust, config.fact_dim) == (2200, 1375, 0.5, 1024)
    assert config.memory_enabled and config.user_enabled
    assert (config.fact_store, config.fact_store_active, config.env) == (None, False, {})


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_settings_are_read_however_the_files_were_saved(tmp_path, save):
    (tmp_path / "config.yaml").write_bytes(save(CONFIG).encode())
    (tmp_path / ".env").write_bytes(save(ENV).encode())
    (tmp_path / "other").mkdir()
    (tmp_path / "other/facts.db").touch()
    config = load_config(tmp_path)
    assert (config.memory_limit, config.user_limit, config.fact_trust, config.fact_dim) == (3000, 900, 0.8, 512)
    assert (config.memory_enabled, config.user_enabled, config.fact_store_active) == (True, False, True)
    assert config.fact_store == tmp_path / "other/facts.db"
    assert config.env == {"CAMOFOX_URL": "http://127.0.0.1:9377", "CAMOFOX_USER_ID": "sari"}
    assert offsets(config.zone) == [7, 7]


@pytest.mark.parametrize("text", ["", "# nothing\n", "memory:\nplugins: []\n", "memory:\n  memory_char_limit:\n"])
def test_empty_settings_are_defaults(tmp_path, text):
    (tmp_path / "config.yaml").write_text(text)
    assert load_config(tmp_path).memory_limit == 2200


def test_a_store_left_by_another_provider_is_found_but_not_active(tmp_path):
    (tmp_path / "memory_store.db").touch()
    config = load_config(tmp_path)
    assert (config.fact_store, config.fact_store_active) == (tmp_path / "memory_store.db", False)


def test_variables_and_the_tilde_expand(tmp_path):
    (tmp_path / "person/facts.db").touch()
    (tmp_path / ".env").write_text("BASE=4000\nnot an assignment\nLIMIT=${BASE}\n")
    (tmp_path / "config.yaml").write_text(
        "memory:\n  memory_char_limit: ${LIMIT}\nplugins:\n  hermes-memory-store:\n    db_path: ~/facts.db\n"
    )
    config = load_config(tmp_path)
    assert (config.memory_limit, config.fact_store) == (4000, tmp_path / "person/facts.db")


def test_the_zone_comes_from_env_file_then_variable_then_config(tmp_path, monkeypatch):
    (tmp_path / "config.yaml").write_text("timezone: Asia/Jakarta\n")
    monkeypatch.setenv("HERMES_TIMEZONE", "Asia/Tokyo")
    assert offsets(load_config(tmp_path).zone) == [9, 9]
    (tmp_path / ".env").write_text("HERMES_TIMEZONE=America/Sao_Paulo\n")
    assert offsets(load_config(tmp_path).zone) == [-3, -3]


@pytest.mark.parametrize("system", ["Europe/Berlin", ":Europe/Berlin", "CET-1CEST,M3.5.0,M10.5.0/3"])
@pytest.mark.parametrize("configured", ["", "Mars/Olympus", "../etc", "Europe"])
def test_without_a_known_zone_the_systems_follows_daylight_saving(tmp_path, monkeypatch, system, configured):
    (tmp_path / "config.yaml").write_text(f"timezone: {configured}\n")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", system)
        time.tzset()
        found = offsets(load_config(tmp_path).zone)
    time.tzset()
    assert found == [1, 2]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("config.yaml", b"model:\n\tapi_key: hunter2hunter2\n", "line 2"),
        ("config.yaml", b"api_key: 'hunter2hunter2\n", "not valid YAML"),
        ("config.yaml", b"since: 2026-13-45\n", "not valid YAML"),
        ("config.yaml", b"- " * 2000, "not valid YAML"),
        ("config.yaml", b"- a list\n", "the top level"),
        ("config.yaml", b"memory: plenty\n", "memory is not"),
        ("config.yaml", b"memory:\n  user_char_limit: lots\n", "memory.user_char_limit"),
        ("config.yaml", b"memory:\n  user_char_limit: -5\n", "positive"),
        ("config.yaml", b"memory:\n  memory_enabled: maybe\n", "true or false"),
        ("config.yaml", CONFIG.encode("utf-16"), "UTF-16"),
        ("config.yaml", b"#" * 1_000_001, "too large"),
        (".env", "NAME=João\n".encode("latin-1"), "line 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_named_with_its_cause_and_no_secret(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(SintesisError) as caught:
        load_config(tmp_path)
    assert str(tmp_path / name) in caught.value.problem
    assert cause in caught.value.problem
    assert caught.value.remedy
    assert "hunter2" not in str(caught.value)
