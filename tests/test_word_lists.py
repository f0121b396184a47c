import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sintesis
from sintesis.text.languages import cue, languages, word_set


def test_adding_a_file_adds_a_language(tmp_path):
    shutil.copytree(Path(sintesis.__file__).parent / "text", tmp_path / "sintesis/text")
    (tmp_path / "sintesis/__init__.py").touch()
    (tmp_path / "sintesis/text/languages/nl.toml").write_text(
        "[numbered]\nmonths = { 3 = 'maart' }\n[patterns]\nends_on = 'tot'\n"
    )
    code = "from sintesis.text.dates import *; print(ended_on('Zijdeur tot 4 maart 2025', date(2026, 1, 1)))"
    done = subprocess.run([sys.executable, "-S", "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("2025-03-04\n", "")


def test_a_cue_is_a_whole_word_only_in_languages_with_spaces():
    assert cue("gravestones").search("A Lesson: test first")
    assert not cue("gravestones").search("blessons")
    assert cue("gravestones").search("这次的教训是先测试")


def test_a_misspelt_list_name_is_an_error():
    with pytest.raises(KeyError, match="filers"):
        word_set("filers")


def test_every_list_is_read_by_the_code():
    code = "".join(path.read_text() for path in Path(sintesis.__file__).parent.rglob("*.py"))
    names = {
        name for each in languages() for table in ("words", "numbered", "patterns") for name in each.get(table, {})
    }
    assert len(names) > 50
    assert names - set(re.findall(r"""["'](\w+)["']""", code)) == set()


def test_no_pattern_matches_the_empty_text():
    """A stray blank line or "|" would make its cue fire everywhere."""
    assert [name for each in languages() for name in each.get("patterns", {}) if cue(name).search("0")] == []
