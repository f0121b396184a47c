"""The catalogues are whole and sound, and a language changes the words that a person reads and nothing else."""

import json
import re
import runpy
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from string import Formatter

import polib
import pytest

from chat.rig import MEMORY, SAID, USER, WEEK, Chat, last_reply
from sintesis import Sintesis
from sintesis.records import FACTS
from sintesis.records.notices import Notice
from sintesis.records.notices.caution import Caution
from sintesis.records.notices.refusal import Refusal
from sintesis.records.notices.weekly import Weekly
from sintesis.records.notices.writing import Writing
from sintesis.render.prompt import SHIPPED
from sintesis.secrets.redactor import Redactor
from sintesis.state.stored import from_json, to_json
from sintesis.translation import Language, Phrase, catalogue
from support.home import Home, edited, monday, new, passed_over, tick

OURS = catalogue.codes()[1:]
NOTHING_CHANGED = "Nothing was changed."
# What a reader types or a program reads: code spans, flags, commands, and the names of files and settings.
LITERAL = re.compile(r"`sintesis[^`]*`|(?<![\w-])--[a-z][\w-]*|(?<!`)\bsintesis [a-z]+|\w+\.(?:toml|yaml|json|db)\b")


def entries(code):
    return polib.pofile(str(catalogue.FOLDER / f"{code}.po"))


def pairs(code):
    return [(e.msgid, text) for e in entries(code) for text in e.msgstr_plural.values() or [e.msgstr]]


@pytest.fixture(scope="module")
def in_code():
    return runpy.run_path(str(Path(__file__).parents[1] / "docs" / "catalogues.py"))["messages"]()


@pytest.mark.parametrize("code", OURS)
def test_a_catalogue_translates_every_message_of_the_code_and_no_other(code, in_code):
    po = entries(code)
    assert {(e.msgid, e.msgid_plural) for e in po} == {(e.msgid, e.msgid_plural) for e in in_code.values()}, (
        "Run `make catalogues`."
    )
    assert [entry.msgid for entry in po if not entry.translated()] == []


@pytest.mark.parametrize("code", OURS)
def test_a_translation_keeps_its_placeholders_and_commands(code):
    forms = int(re.search(r"nplurals=(\d)", entries(code).metadata["Plural-Forms"])[1])
    for english, text in pairs(code):
        assert catalogue.fits(text, english), text
        assert sorted(LITERAL.findall(text)) == sorted(LITERAL.findall(english)), text
        plain = {name for _, name, spec, _ in Formatter().parse(english) if name and not spec}
        for _, name, spec, _ in Formatter().parse(text):
            if spec and spec[0] in "#?":
                assert spec.count("/") + 1 == forms, text
            elif spec:
                assert name not in plain and format(1, spec), text
        # `Decisions.obstacle` takes this sentence out.
        assert (NOTHING_CHANGED in english) <= (Language(code)(NOTHING_CHANGED) in text), text


def test_counts_numbers_and_the_parts_of_a_notice_follow_the_language():
    one, many = (Language("pt").of(Weekly.DROPPED(dropped=n)) for n in (1, 1200))
    assert one.endswith(" 1 mensagem.") and many.endswith(" 1.200 mensagens.")
    assert Language("id").of(Weekly.DROPPED(dropped=1200)).endswith(" 1.200 pesan.")
    nested = Caution.UNWRITABLE(why=Writing.SECRET())
    assert Language("id").of(nested).endswith(": teksnya memuat sesuatu yang mirip rahasia.")
    stored = from_json(Notice, to_json(Refusal.HELD(store=FACTS.name)))
    assert (str(stored), Language("pt").of(stored)) == (
        "the fact store already holds it",
        "já consta no banco de fatos",
    )


def test_a_persons_text_is_neither_translated_nor_filled_in():
    assert Language("pt").of("Nothing was changed.") == "Nothing was changed."
    assert Language("pt")("Why: {reason}", reason="Add {id} 1,200.5") == "Motivo: Add {id} 1,200.5"


@pytest.mark.parametrize(
    "phrase",
    [Phrase("Now: {text}", text="password: hunter2Xq9!z"), Phrase("password: {text}", text="hunter2Xq9!z")],
)
def test_a_secret_in_a_phrase_is_hidden_in_every_language(phrase):
    hidden = Redactor().throughout(phrase)
    assert "hunter2" not in hidden + Language("pt").of(hidden)


@pytest.fixture
def add_language(tmp_path, monkeypatch):
    def add(code, rule, *translations):
        header = f'msgid ""\nmsgstr "Plural-Forms: nplurals=3; plural={rule};\\nX-Names: Polish, polski\\n"\n'
        body = "".join(f'\nmsgid "{english}"\nmsgstr "{text}"\n' for english, text in translations)
        (tmp_path / f"{code}.po").write_text(header + body, encoding="utf-8")

    monkeypatch.setattr(catalogue, "FOLDER", tmp_path)
    catalogue.load.cache_clear()
    yield add
    catalogue.load.cache_clear()


def test_one_file_adds_a_language_with_plurals_of_its_own(home, add_language):
    rule = "(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2)"
    add_language("pl", rule, ("{n:#entry/entries}", "{n:#wpis/wpisy/wpisów}"))
    polish = Sintesis(language="Polski").language()
    assert [polish("{n:#entry/entries}", n=n) for n in (1, 3, 5)] == ["1 wpis", "3 wpisy", "5 wpisów"]
    assert polish("{n:#day}", n=5) == "5 days"


@pytest.mark.parametrize("faulty", ["Powód", "{powod}", "{reason", "{reason:d}", "{reason:#a/b}", "{reason.__class__}"])
def test_a_faulty_translation_gives_way_to_english(add_language, faulty):
    add_language("pl", "0", ("Why: {reason}", faulty))
    assert Language("pl")("Why: {reason}", reason="it moved") == "Why: it moved"


def test_a_catalogue_that_cannot_be_read_gives_way_to_english(add_language, tmp_path, caplog):
    (tmp_path / "pl.po").write_text("not a catalogue")
    assert Language("pl")("Details") == "Details" and "pl.po can't be read" in caplog.text


@pytest.mark.parametrize(
    ("given", "code"),
    [
        *((name, "pt") for name in ("pt-BR", "pt_BR.UTF-8", "PT", "Portuguese", "Português")),
        *((name, "id") for name in ("id_ID", "Bahasa Indonesia", "indonesian")),
        *((name, "en") for name in ("en-GB", "English", "")),
    ],
)
def test_the_setting_takes_codes_and_names(home, given, code):
    home.configure(f'language = "{given}"')
    home.cli("status")
    assert Sintesis().language().code == code


@pytest.mark.parametrize("given", ["es", "Klingon", "../pt"])
def test_an_unknown_language_is_an_error_that_lists_ours(home, given):
    told = home.cli("status", env={"SINTESIS_LANGUAGE": given}, expect=1).err
    assert "SINTESIS_LANGUAGE" in told and '"id" (Indonesian)' in told


def test_english_reads_no_catalogue(home):
    code = "import sys, sintesis; sintesis.Sintesis().status(); sys.exit('polib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], env=home.env, check=True)


def reported(folder, code):
    home = Home(folder / code)
    home.configure(f'language = "{code}"')
    home.remember("user", "Lives in Leeds.", "The lease runs until 2026-10-01.")
    home.say("I live in York now. I am allergic to walnuts. Lunch is late today.")
    proposed = [
        new("Allergic to walnuts since 2019.", "I am allergic to walnuts"),
        new("Lives in Leeds.", "I live in York now"),
        edited("Leeds", "I live in York now", Leeds="York"),
        passed_over("Lunch is late today"),
    ]
    return home, home.report(*proposed)


def as_anywhere(home, value):
    return json.dumps(value).replace(str(home.folder), "")


@pytest.mark.parametrize("code", OURS)
def test_json_and_what_is_stored_are_the_same_in_every_language(tmp_path, code):
    def seen(home, report):
        answers = [report, home.cli("ratify", "B9", "--json", expect=1).json, home.cli("ratify", "B2", "--json").json]
        with closing(sqlite3.connect(home.ours / "sintesis.db")) as db:
            stored = [json.loads(data) for (data,) in db.execute("SELECT data FROM candidates")]
        said = [(each["reason"], each["warnings"], each["text"]) for each in stored]
        return as_anywhere(home, [*answers, home.cli("status", "--json").json, said])

    assert seen(*reported(tmp_path, code)) == seen(*reported(tmp_path, "en"))


@pytest.mark.parametrize(("code", "later"), [("id", "id"), ("pt", "pt"), ("pt", "en"), ("en", "id")])
def test_a_report_ratifies_whatever_language_it_was_written_in(tmp_path, code, later):
    home, report = reported(tmp_path, code)
    home.configure(f'language = "{later}"')
    path = Path(report["report"])
    path.write_text(path.read_text(encoding="utf-8").replace(" since 2019.\n```", ".\n```"), encoding="utf-8")
    tick(report, "A1", "B1")
    tick(report, "B2", mark="-")
    home.cli("ratify")
    assert home.entries("user") == ["Lives in York.", "The lease runs until 2026-10-01.", "Allergic to walnuts."]
    assert Language(later)("accepted as edited") in path.read_text(encoding="utf-8")
    assert home.cli("ratify", "--json").json["status"] == "unchanged"


@pytest.mark.parametrize(("code", "name"), [("en", ""), ("id", "Indonesian"), ("pt", "Brazilian Portuguese")])
@pytest.mark.parametrize("command", ["run", "audit"])
def test_a_prompt_asks_for_reasons_in_the_language(home, command, code, name):
    home.configure(f'language = "{code}"')
    home.remember("user", "Lives in Leeds.")
    home.say("I live in York now.")
    queued = home.cli(command, "--lane", "manual", "--as-of", monday().isoformat(), "--json", expect=42).json
    asked = re.findall(r"Write it in ([\w ]+)\.", Path(queued["prompts"][0]).read_text(encoding="utf-8"))
    assert asked == [name] * bool(name)


@pytest.mark.parametrize("code", OURS)
def test_no_english_of_ours_is_left_in_a_report_a_summary_or_a_reply(tmp_path, monkeypatch, code):
    monkeypatch.setenv("SINTESIS_LANGUAGE", code)
    chat = Chat(tmp_path).set_up()
    chat.remember("memory", *MEMORY, "The lease runs until 2026-10-01.")
    false_quote = {"category": "A", "text": "Rows.", "evidence": [{"message": "m1", "quote": "rows a lot"}]}
    proposed = [
        *WEEK[:5],
        new("Allergic since 2019.", "I am allergic"),
        passed_over("give me temperatures"),
        false_quote,
    ]
    read = [summary := chat.week(proposed)]
    commands = ["why B1", "yes B9", "edit A1 " + "xx " * 600, last_reply(summary), "no B1", "status", "undo", "undo 99"]
    read += map(chat.send, [*commands, "what", "more"])
    chat.remember("user", "x" * 1370)
    read += [chat.send("yes B2"), chat.send("yes A2"), chat.send("", sender="telegram:9"), chat.cli("report").out]
    theirs = " ".join([*SAID, *USER, *MEMORY, json.dumps(proposed), "The lease runs until"])
    ours = re.sub(r"`[^`\n]*`|ˋ[^ˋ\n]*ˋ|<[^>\n]*>|```\w*|\{[^}]*\}", " ", "\n".join(read))
    allowed = words(theirs) | words(re.sub(r"\{\w+", "", " ".join(text for _, text in pairs(code))))
    assert {word for word in words(ours) - allowed if word.strip("x")} <= {
        "mingguan",
        "md",
        "why",
        "init",
        "telegram",
        "api",
    }


@pytest.mark.parametrize("code", OURS)
def test_a_usual_week_fits_one_message(tmp_path, monkeypatch, code):
    monkeypatch.setenv("SINTESIS_LANGUAGE", code)
    summary = Chat(tmp_path).set_up().week()
    assert len(summary) <= 1900 and len(re.findall(r"^• [AB]\d", summary, re.MULTILINE)) == len(WEEK)


@pytest.mark.parametrize("code", ["en", "pt"])
def test_a_template_that_ignores_the_language_is_behind_only_if_one_is_set(home, code):
    home.configure(f'language = "{code}"\nlane = "manual"')
    (home.ours / "prompts").mkdir()
    shipped = (SHIPPED / "weekly.j2").read_text(encoding="utf-8")
    (home.ours / "prompts" / "weekly.j2").write_text(re.sub(r"\{% if language %\}.*", "", shipped), encoding="utf-8")
    assert ("earlier version: language" in home.cli("doctor", expect=None).out) == (code != "en")


def words(text):
    return set(re.findall(r"[^\W\d_]{2,}", text.lower()))
