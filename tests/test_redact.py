"""Every secret here is invented. Keys are assembled, so that no secret scanner takes them for real."""

import base64
import random
import string

import pytest

from bench.secrets.__main__ import is_missed
from bench.secrets.samples import made, read
from sintesis import limits
from sintesis.secrets.redact import MARK, redact
from support.deadline import in_linear_time

BODY = "Zk3Qv9Lm2Xc8Rt5Wb7Ny4Hd6Jf1Gs0PaUe"
PEM = "\n".join(base64.b64encode(random.Random(n).randbytes(48)).decode() for n in range(3))
BEGIN, END = (f"-----{edge} OPENSSH PRIVATE KEY-----" for edge in ("BEGIN", "END"))
PREFIXES = ["sk-", "sk-proj-", "sk-ant-api03-", "ghp_", "github_pat_", "glpat-", "xoxb-12-", "AIza", "hf_", "sk_live_"]

# The secret takes the place of "{}".
SECRETS = [
    *((f"use {{}}, please ({prefix})", prefix + BODY) for prefix in PREFIXES),
    ("我的密钥是{}谢谢", "sk-" + BODY),
    ("try {} now", "sk-" + "a" * 24),
    ("id {} here", "AKIA" + "Q7X2" * 4),
    ("and {} too", "wJalrXUtnFEMI/K7MDENG/" + "bPxRfiCY3k9Lq2Zx7a"),
    ("the bot is {}", "123456789:AA" + BODY),
    ("got {} back", "eyJhbGciOiJIUzI1NiJ9." + "eyJzdWIiOiIxIn0." + BODY),
    ("here you go {}", BODY),
    ("curl -H 'Authorization: Bearer {}' localhost", "abc123def456"),
    ("Authorization: Basic {}", "dXNlcjpwYXNz=="),
    ("X-Api-Key: {}", "0a1b2c3d4e5f"),
    ("Cookie: {}\nnext", "sid=abc123; theme=dark"),
    ("export OPENAI_API_KEY={} && run", "abcdefgh"),
    ("DB_PASSWORD={}\nPORT=80", "hunter"),
    ("PGPASSWORD='{}' psql", "two words"),
    ("SMTP_PASS={}", "p&ss!word"),
    ("  db_password: {}\n  port: 80", "swordfish"),
    ('{{"password": "{}", "user": "ana"}}', "hunter"),
    ('{{"client_secret":"{}"}}', "9f8e7d6c5b4a"),
    ("aws_secret_access_key = {}", "wJalrXUtnFEMI/K7MDENG"),
    ("postgres://ana:{}@db.example.org:5432/app", "hunter"),
    ("redis://:{}@localhost", "p@ss:w0rd"),
    ("https://example.org/a?access_token={}&page=2", "0a1b2c3d4e5f"),
    ("https://hooks.slack.com/services/{}", "T000/B000/" + "x" * 24),
    ("run --password {} --verbose", "hunter"),
    ("run --token={} --verbose", "0a1b2c3d4e5f"),
    ("mysql -u root -p{} app", "hunter"),
    ("sshpass -p {} ssh nas", "hunter"),
    ("curl -u ana:{} localhost", "hunter"),
    ("my password is {}", "hunter2"),
    ("My wifi password is {}, and I live in Porto.", "swordfish"),
    ("my password is {} and I live in Porto", "swordfish"),
    ("The password for the NAS admin account is {}.", "Tr0ub4dor&3"),
    ("the password to the router is {}", "swordfish"),
    ('the password is "{}" now', "open sesame"),
    ("I changed my password to {} yesterday", "Summer2026!"),
    ("log in as ana with password {} please", "hunter22"),
    ("Password: {}", "swordfish"),
    ("**Password:** {}", "swordfish"),
    ("password:\n{}", "hunter2"),
    ("user: ana, pass: {}", "hunter2"),
    ("my password's {}", "hunter2"),
    ("my password is {}", "4ever2gether"),
    ("my password is {}", "123456abc"),
    ("my password is {}", "123abc"),
    ("my password is {}", "P@ssw0rd.2026"),
    ("the master password of my password manager is {}", "hunter2"),
    ("my passphrase is {}.", "correct horse battery staple"),
    ("{} is my password", "hunter22"),
    ("use {} as the wifi password.", "Hunter2!"),
    ("the root password's been changed to {}", "Xk29dkq"),
    ("login: admin / {}", "S3cretPass99"),
    ("the shed laptop login is {} can you note it", "turnip-lane-41"),
    ("router creds: {}", "Tr0ub4dor&3"),
    ("credentials are admin:{}", "Passw0rd1"),
    ("api_key: {}", "abcdefghijklmnop"),
    ("ENV AWS_SECRET_ACCESS_KEY {}", "wJalrXUtnFEMI/K7MDENG"),
    ("CREATE USER ana IDENTIFIED BY '{}';", "hunter"),
    ("<password>{}</password>", "hunter"),
    ("我的密码是{}，别忘了", "hunter2"),
    ("password-nya adalah {}", "Rahasia!"),
    ("my card's PIN is {}.", "4821"),
    ("the door code is {}", "190455"),
    ("my API key for the weather service is {}", "0a1b2c3d4e5f6a7b"),
    ("passwordnya {} ya", "kucing123"),
    ("password wifi rumah {}", "kucing123"),
    ("kata sandi saya adalah {}", "kucingoren"),
    ("pw gue: {}", "rahasia99"),
    ("PIN ATM aku {}", "482193"),
    ("minha senha é {}", "abacaxi"),
    ("a senha do wi-fi de casa é {}, anota aí", "Gato#2026"),
    ("mudei a palavra-passe para {}", "gato2026"),
    *(("password: {}", word) for word in ("kucing", "butterfly", "blue.sky", "<3mycat2020", "Hunter(abc", "$(x9cat")),
    *(("my password is {}.", word) for word in ("Beijing", "John.Smith", "2024-summer", "me@home.now", "Hunter(x9!")),
    ("kata sandi saya adalah {}", "kucing"),
    ("Sandi: {}", "kucing"),
    ("akun ana Sandi: {}", "kucing123"),
    ("DB_PASSWORD={}", "Hunter(x9!"),
    ('connect(password="{}")', "Hunter(x9"),
    ("smtp://bob@example.org:{}@smtp.example.org:587", "Hunter2024"),
    ('psk="{}"', "Hunter2024!"),
    ("bob:{}@tcp(db:3306)/x", "Hunter@2024"),
    ("WIFI:S:x;P:{};;", "Hunter2024!"),
    ("WIFI:T:WPA;S:my home;P:{};H:false;;", r"two\;words"),
    ("https://example.org/weather?q=Porto&appid={}", "0a1b2c3d" * 4),
    ("my 2FA backup code is {}.", "8271-9934"),
    ("my backup code is {} if you need it", "8271 9934"),
    ("seed phrase: {}", "abandon ability able about above absent absorb abstract absurd abuse access accident"),
    ("my recovery phrase is {} and I live in Porto", "just spring above feed shame open end creek road again ice all"),
    ("seed phrase:\n{}", "\n".join(f"{n}. again" for n in range(1, 25))),
    ("my passphrase is {}", "the horse is in the garden now"),
    ("my passphrase is {} and I live in Porto", "correct horse battery in a staple"),
    ("before\n{}\nafter", f"{BEGIN}\n{PEM}\n{END}"),
    ("before\n{}\n\nwhy does it fail?", f"{BEGIN}\n{PEM}\nAb3="),
    ("before {}", f"{BEGIN}\n{PEM[:70]}"),
    ("before\n{}\nafter", f"{PEM}\nAb3=\n{END}"),
    ('"pem": "{}"', f"{BEGIN}\n{PEM}\n{END}".replace("\n", "\\n")),
]
ORDINARY = [
    "my password manager is Bitwarden",
    "My password manager is 1Password.",
    "type the passphrase at the keyboard",
    "The password is stored in Bitwarden.",
    "the password is wrong, and the token is expired",
    "My password is too short",
    "I forgot my password for server01 again",
    "The password reset link is broken",
    "Never ask for my password: use the keychain.",
    "the password prompt appears after 30s",
    "passwords are hashed with argon2id",
    "the key is consistency, and the secret is butter",
    "the primary key is customer_id",
    "My SSH key is ed25519, and the key is in ~/.ssh/id_ed25519",
    "max_tokens=4096 and token: string",
    "sorted(rows, key=lambda row: row[0])",
    "token = get_token()",
    'password = os.environ["DB_PASSWORD"]',
    "API_KEY=$OPENAI_API_KEY and PASSWORD=${DB_PASSWORD} and TOKEN=<your token>",
    "Authorization: Bearer $TOKEN",
    "the bearer of bad news",
    "commit 3f786850e387550fdab836ed7e6dc881de23001b",
    "id 550e8400-e29b-41d4-a716-446655440000",
    "/home/ana/Projects/MyApp2/src/Components/UserProfileSettingsPanel2026.tsx",
    "AbstractSingletonProxyFactoryBean2Configuration",
    "sk-learn-compatible-estimator-wrapper",
    "https://example.org:8443/users/@ana and git@example.org:ana/app.git",
    "https://docs.example.org/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit",
    "docker run -p 8080:80 app && mkdir -p a/b && mysql -u root -p app",
    "run pwd and then ls",
    "pin numpy to 2.1 and pin the 2026 plan",
    "my season pass is valid until 2027-03-01",
    "saya lupa password email kantor",
    "kata sandinya salah terus",
    "Sandi adalah kakak saya",
    "esqueci a senha do banco; a senha é muito fraca",
    "o site pediu senha e eu fiquei com medo, é normal?",
    "it wants my password and that is annoying",
    "KeePass2 is my password manager, and my password app is KeePass",
    "The password is changed every 90 days",
    "the key meeting is Q3-2026-review and the secret project is Falcon9-launch2027",
    "PRIMARY_KEY=user_id SORT_KEY=created",
    "first pass: cleanup, second pass: tests",
    "login: https://example.org/2fa",
    "my login is ana.silva92, and the other login is ana-silva",
    "login is done-by-oauth and the account is prod-eu-west-1",
    "a senha é sempre pedida",
    "Teman saya Sandi: dokter di Bandung.",
    "A senha é importante.",
    "A senha é indispensável.",
    "https://www.youtube.com/playlist?list=PL" + BODY,
    "git+ssh://git@example.org:ana/app.git@main",
    "password = read_secret(name, default) and PASSWORD=$(cat file) and password: {{ vault_password }}",
    "password = getpass(\n    prompt\n)",
    "password: <your password here>",
    "password: user.password",
    "Password: expired",
    "The password is 12-character minimum, and the password is emailed to new users",
    "the password was sent to ana@example.org",
    "my seed phrase is in the safe at home, and my passphrase is too long to type",
    "My recovery phrase is engraved on a steel plate that my sister keeps for me in her flat",
    "my passphrase is correct but it fails",
    "pin the 2025-2026 plan",
    "token: k7f3q9",
    '{"token": "k7f3q9", "candidates": []}',
]


@pytest.mark.parametrize(("sentence", "secret"), SECRETS, ids=[sentence[:40] for sentence, _ in SECRETS])
def test_the_secret_goes_and_the_words_round_it_stay(sentence, secret):
    assert redact(sentence.format(secret)) == sentence.format(MARK)
    assert redact(sentence.format(MARK)) == sentence.format(MARK)


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


def test_every_secret_of_the_development_set_goes():
    assert [sample.text for sample in read("dev-secrets") if is_missed(sample)] == []


def test_every_ordinary_text_of_the_development_set_stays():
    assert [sample.text for sample in read("dev-ordinary") if redact(sample.text) != sample.text] == []


def test_a_key_is_never_tried_at_its_vendor(monkeypatch):
    import requests

    calls = []
    monkeypatch.setattr(requests.Session, "request", lambda *given, **_: calls.append(given))
    keys = [made(kind, random.Random(0)) for kind in ("aws", "mailchimp", "telegram")]
    assert (redact(" ".join(keys)), calls) == (" ".join([MARK] * 3), [])


def test_a_card_number_with_a_wrong_digit_stays():
    card = made("visa", random.Random(0))
    other = card[:-1] + str((int(card[-1]) + 1) % 10)
    assert redact(f"{card} and {other}") == f"{MARK} and {other}"


def test_nearly_every_random_key_is_caught_with_no_word_to_announce_it():
    chance = random.Random(1)
    keys = ["".join(chance.choices(string.ascii_letters + string.digits, k=40)) for _ in range(1000)]
    assert sum(redact(key) == MARK for key in keys) >= 950


@pytest.mark.parametrize("seed", range(3))
def test_redacting_twice_is_redacting_once(seed):
    chance = random.Random(seed)
    pieces = [word for text in [*ORDINARY, *(s.format(secret) for s, secret in SECRETS)] for word in text.split(" ")]
    pieces += [MARK, "password", "token", "=", ":", '"', "is", "\n"] * 20
    for _ in range(1000):
        text = "".join(piece + chance.choice(["", " ", " "]) for piece in chance.choices(pieces, k=8))
        once = redact(text)
        assert redact(once) == once


@pytest.mark.parametrize(
    "piece",
    [
        *(
            "a",
            "aB3",
            " ",
            "a.",
            "-",
            "sk-",
            "eyJa-",
            "://a:",
            "://a:b@",
            "password ",
            "password=",
            'password="',
            "key:",
        ),
        *(
            "token=a&",
            "_key=$(",
            "bearer ",
            "cookie:a",
            "curl ",
            "mysql ",
            "--pass ",
            "pin is ",
            "pw is a-",
            "redis-cli ",
        ),
        *("://a@b:", "a:", "@tcp a:", "WIFI:S:", "WIFI:P:", "pw=a(b ", "passphrase is old ", "pin 123 ", "pw: a."),
        *("admin / ", "user a pass ", "echo a|", "<<< ", "backup codes: ", "backup codes: 111111 ", "4111 ", "密码"),
        *("|password|\n", "**a", "„", "password\n", "a1.", "eyJ1", "login: a:", "-----BEGIN PUBLIC KEY-----"),
        *(BEGIN, END, PEM + "\n"),
    ],
    ids=lambda piece: piece[:12],
)
def test_a_hostile_message_is_survived_and_its_secret_still_goes(piece):
    def redacted(size):
        return redact(f"private key {piece * (size // len(piece))}\n.\nmy password is hunter2")

    assert "hunter2" not in in_linear_time(redacted, limits.MESSAGE_BYTES // 50)


@pytest.mark.parametrize(
    "code", ["define('DB_PASSWORD', '{}')", "os.environ['API_KEY'] = '{}'", 'password: str = "{}"']
)
def test_a_secret_that_code_assigns_is_redacted(code):
    assert redact(code.format("Hunter2024x")) == code.format(MARK)


def test_a_list_of_variable_names_is_left_alone():
    assert redact("needs ['DB_PASSWORD', 'DB_HOST']") == "needs ['DB_PASSWORD', 'DB_HOST']"
