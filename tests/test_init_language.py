"""`init` proposes the language of the person's messages, and takes it only with a yes. The messages are invented."""

import time

import pexpect
import pytest

from sintesis import Sintesis
from sintesis.setup.language import language_of
from support.claude_home import ClaudeHome
from support.home import SINTESIS

INDONESIAN = [
    "tolong ingetin aku besok pagi buat bayar listrik",
    "aku udah pindah ke Bandung sejak bulan lalu",
    "bisa bantu bikin daftar belanja untuk minggu ini?",
    "kenapa servernya mati lagi ya tadi malam",
    "anak saya alergi udang, jadi resepnya jangan pakai itu",
    "rapatnya diundur karena kantor sedang libur",
]
PORTUGUESE = [
    "me lembra de pagar a conta de luz amanhã cedo",
    "eu me mudei para Recife no mês passado",
    "você pode montar uma lista de compras pra semana?",
    "por que o servidor caiu de novo ontem à noite",
    "meu filho tem alergia a camarão, então não use na receita",
    "a reunião foi adiada porque o escritório está fechado",
]
SPANISH = [
    "recuérdame pagar la factura de la luz mañana temprano",
    "me mudé a Sevilla el mes pasado",
    "¿puedes hacer una lista de la compra para la semana?",
    "por qué se cayó el servidor otra vez anoche",
    "mi hijo es alérgico a las gambas, así que no las uses",
    "la reunión se aplazó porque la oficina está cerrada",
]
MALAY = [
    "tolong ingatkan saya esok pagi untuk bayar bil elektrik",
    "saya dah berpindah ke Ipoh sejak bulan lepas",
    "boleh tak awak buatkan senarai barang dapur minggu ini?",
    "kenapa pelayan itu rosak lagi malam semalam",
    "anak saya alah kepada udang, jadi jangan guna dalam resipi",
    "mesyuarat ditangguhkan kerana pejabat sedang bercuti",
]
TASKS = [
    f"{verb} the {what} and tell me what you find"
    for verb in ("check", "restart", "rewrite", "test", "profile", "document", "review", "measure", "trace", "time")
    for what in ("parser", "backup job", "login page", "build", "mail queue", "cache")
]
LOG = "\n```\n" + "Error: the connection to the server was refused by the remote host\n" * 20 + "```"


@pytest.mark.parametrize(
    ("messages", "code"),
    [
        (INDONESIAN, "id"),
        (PORTUGUESE + TASKS[:12], "pt"),
        ([text + LOG for text in INDONESIAN], "id"),
        (PORTUGUESE + TASKS, "en"),
        (INDONESIAN[:2] * 20, "en"),
        (SPANISH, "en"),
        (MALAY, "en"),
        (["ok", "👍", "", "/new"], "en"),
    ],
    ids=["plain", "among tasks", "with logs", "a few", "repeated", "Spanish", "Malay", "no prose"],
)
def test_a_language_is_proposed_only_if_much_is_written_in_it(messages, code):
    assert language_of(messages) == code


@pytest.fixture
def speaker(home):
    for number, text in enumerate(INDONESIAN):
        home.say(text, at=time.time() - 3600 + number)
    return home


def test_a_script_is_told_the_proposal_and_keeps_english(speaker):
    assert "sintesis init --language id" in speaker.cli("init").out
    assert Sintesis().language().code == "en"
    assert speaker.cli("init", "--language", "auto", "--json").json["proposed_language"] == "id"
    assert Sintesis().language().code == "id"


def test_a_named_language_is_written_and_then_left_alone(speaker):
    speaker.configure('# mine\nlane = "manual"\n[digest]\ndays = 9\n')
    assert "Brazilian Portuguese" in speaker.cli("init", "--language", "pt-BR").out
    assert "Indonesian" not in speaker.cli("init").out
    assert (Sintesis().language().code, Sintesis().lane()) == ("pt", "manual")


def test_an_unknown_language_sets_nothing_up(speaker):
    assert '"pt" (Brazilian Portuguese)' in speaker.cli("init", "--language", "es", expect=2).err
    assert not speaker.ours.exists()


def test_only_the_agents_that_are_being_listed_are_read(home, tmp_path):
    claude = ClaudeHome(tmp_path / "claude")
    for number, text in enumerate(PORTUGUESE):
        claude.say(text, at=time.time() - 3600 + 60 * number)
    assert Sintesis().proposed_language() == "en"
    assert Sintesis().proposed_language({"claude-code": claude.path}) == "pt"


@pytest.mark.parametrize(("answer", "code"), [("", "id"), ("n", "en")])
def test_a_terminal_is_asked_in_that_language(speaker, answer, code):
    flags = ["--lane", "local", "--no-agents", "--no-skill", "--audit-every", "0", "--schedule", "none"]
    terminal = pexpect.spawn(SINTESIS, ["init", *flags], env=speaker.env, encoding="utf-8", timeout=60)
    terminal.expect("bahasa Indonesia")
    terminal.sendline(answer)
    terminal.expect(pexpect.EOF)
    assert f'\nlanguage = "{code}"' in (speaker.ours / "config.toml").read_text()
