"""Reading a set of samples. Keys and card numbers are made here, so that no file holds one that looks real."""

import base64
import random
import re
import string
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from stdnum import luhn

_SECRET = re.compile("⟦(.*?)⟧", re.DOTALL)
_MADE = re.compile(r"\{\{([a-z][a-z0-9 -]*)\}\}")
_ALNUM = string.ascii_letters + string.digits
_HEX = "0123456789abcdef"
_CARDS = {"visa": ("4", 16), "mastercard": ("53", 16), "amex": ("37", 15), "unionpay": ("62", 19)}


@dataclass(frozen=True)
class Sample:
    text: str
    secrets: list[str]


def read(name: str) -> list[Sample]:
    chance = random.Random(name)
    lines = Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines()
    texts = [_MADE.sub(lambda kind: made(kind[1], chance), line) for line in lines if not line.startswith("# ")]
    texts = [text.replace("¶", "\n") for text in texts]
    return [Sample(_SECRET.sub(r"\1", text), _SECRET.findall(text)) for text in texts]


def made(kind: str, chance: random.Random) -> str:
    def run(length: int, letters: str = _ALNUM) -> str:
        return "".join(chance.choices(letters, k=length))

    def encoded(length: int, lead: bytes = b"") -> str:
        return base64.b64encode(lead + chance.randbytes(length)).decode()

    brand, _, style = kind.partition(" ")
    if brand in _CARDS:
        prefix, length = _CARDS[brand]
        body = prefix + run(length - len(prefix) - 1, string.digits)
        number = body + luhn.calc_check_digit(body)
        groups = [number[:4], number[4:10], number[10:]] if length == 15 else re.findall(".{1,4}", number)
        return {"": "", "spaced": " ", "dashed": "-"}[style].join(groups)
    makers: dict[str, Callable[[], str]] = {
        "age": lambda: "age1" + run(58, "qpzry9x8gf2tvdw0s3jn54khce6mua7l"),
        "anthropic": lambda: "sk-ant-api03-" + run(95),
        "aws": lambda: "AKIA" + run(16, string.ascii_uppercase + "234567"),
        "azure": lambda: encoded(64),
        "bitcoin": lambda: "1" + run(33, re.sub("[0OIl]", "", _ALNUM)),
        "discord": lambda: f"M{run(25)}.{run(6)}.{run(38)}",
        "fingerprint": lambda: encoded(32).rstrip("="),
        "github": lambda: "ghp_" + run(36),
        "gitlab": lambda: "glpat-" + run(20),
        "gitlab runner": lambda: "glrt-" + run(20),
        "google": lambda: "AIza" + run(35),
        "huggingface": lambda: "hf_" + run(34, string.ascii_letters),
        "jwt": lambda: f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{run(43)}",
        "mailchimp": lambda: run(32, _HEX) + "-us14",
        "openai": lambda: f"sk-proj-{run(40)}T3BlbkFJ{run(40)}",
        "public pem": lambda: "¶".join(
            ["-----BEGIN PUBLIC KEY-----", encoded(48), encoded(43), "-----END PUBLIC KEY-----"]
        ),
        "sendgrid": lambda: f"SG.{run(22)}.{run(43)}",
        "sha1": lambda: run(40, _HEX),
        "sha256": lambda: run(64, _HEX),
        "slack": lambda: f"xoxb-{run(12, string.digits)}-{run(12, string.digits)}-{run(24)}",
        "square": lambda: "sq0csp-" + run(43),
        "ssh-ed25519": lambda: "ssh-ed25519 " + encoded(32, b"\0\0\0\x0bssh-ed25519\0\0\0 "),
        "ssh-rsa": lambda: "ssh-rsa " + encoded(260, b"\0\0\0\x07ssh-rsa"),
        "stripe": lambda: "sk_live_" + run(24),
        "stripe public": lambda: "pk_live_" + run(24),
        "telegram": lambda: f"{run(10, '123456789')}:AA{run(33)}",
        "twilio": lambda: "SK" + run(32, _HEX),
        "uuid": lambda: str(uuid.UUID(bytes=chance.randbytes(16), version=4)),
        "wireguard": lambda: encoded(32),
    }
    return makers[kind]()
