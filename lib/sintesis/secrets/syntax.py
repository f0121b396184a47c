"""Secrets that the syntax round them gives away: in settings, code, headers and URLs."""

import re

from sintesis.secrets.rule import VALUE, Rule, is_literal, value_of
from sintesis.secrets.values import is_public_key, looks_secret

_KEY_EDGE = r"-{4,5} ?%s [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_BEGIN, _KEY_END = _KEY_EDGE % "BEGIN", _KEY_EDGE % "END"
_BREAKS = r"(?>(?:[\s>]|\\[rn])*)"
_BASE64 = r"[A-Za-z0-9+/=]"
_PRIVATE_KEY = (
    rf"{_KEY_BEGIN}(?:(?>(?:[^-]++|-(?!---))*){_KEY_END}"
    rf"|(?>(?:{_BREAKS}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n-]*+(?>(?:-[^\n-]++)*)|{_BASE64}{{16,}}+))*)"
    rf"(?:{_BREAKS}{_BASE64}++(?=\.\.\.|…|[ \t]*+(?:\n|\Z)))?)"
)
_KEY_TAIL = rf"(?<!{_BASE64})(?>(?:{_BASE64}{{40,}}+{_BREAKS})+)(?:{_BASE64}*+{_BREAKS}(?P<end>{_KEY_END}))?"
_QR_LETTER = r"(?:[^;\\\n]|\\.)"
_PASSWORD_NAME = r"pass(?:word|wd|phrase)|senha|(?<![a-z])psk|(?<=[_.-])(?:pass|pwd?)|(?<=;)pwd"
_KEY_NAME = (
    r"secret|token|credentials?|(?:api|access|account|secret|private|auth|master|license|preshared)key"
    r"|(?<=[_-])(?:key|pat|auth)"
)


def _is_key_value(found: re.Match[str]) -> bool:
    """Programs are full of harmless "token" and "key" names, so the value has to look the part or the name to shout."""
    value = value_of(found).rstrip(".,;)}")
    shouted = found["name"].isupper() and "=" in found["sign"] and not value.isdigit()
    if not is_literal(found) or value.endswith(":") or is_public_key(found.string, found.end("name")):
        return False
    one_long_word = len(value) >= 12 and value.isascii() and value.isalpha() and value.islower()
    return (shouted and len(value) >= 6) or one_long_word or (len(value) >= 8 and looks_secret(value))


def is_credential(found: re.Match[str]) -> bool:
    return is_literal(found) and (len(found["secret"]) >= 20 or looks_secret(found["secret"]))


def _is_unlike_words(found: re.Match[str]) -> bool:
    return is_literal(found) and looks_secret(found["secret"]) and not found["secret"].startswith("//")


RULES = (
    Rule("private key", _PRIVATE_KEY),
    Rule("private key", _KEY_TAIL, lambda found: bool(found["end"])),
    Rule(
        "://",
        r"://[^\s:/@\[]*+(?:@[^\s:/@]++(?=:[^\s/@]*+@))?"  # the user's name may be an e-mail address
        r":(?!\d++[/?#])(?P<secret>[^\s@:]*+(?>(?::(?!//)[^\s@:]*+)*)(?>(?:@[^\s@/]*+(?=@))*))@",
        is_literal,
    ),
    Rule("@tcp|@unix", r"(?<![\w.-])[\w.-]++:(?!//)(?P<secret>\S{1,200}?)@(?:tcp[46]?|unix)\(", is_literal),
    Rule("wifi:", rf"\bWIFI:(?:[A-Z]:(?>{_QR_LETTER}{{0,100}});){{0,6}}?P:(?P<secret>(?>{_QR_LETTER}+))", is_literal),
    Rule("hooks", r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{20,}+)"),
    Rule(
        "authorization",
        r"""(?i)authorization["']?[ \t]*+[:=][ \t]*+["']?"""
        r"""(?>(?:(?:bearer|basic|token|bot)[ \t]++)?)(?P<secret>[\w.~+/=-]{6,}+)""",
        is_credential,
    ),
    Rule("bearer", r"(?i)\bbearer[ \t]++(?P<secret>[\w.~+/=-]{8,}+)", is_credential),
    Rule("cookie:", r"(?i)\bcookie:[ \t]*+(?P<secret>[\w.-]++=[^\n\"']++)", is_literal),
    Rule(
        "pass|senha|pw|psk",
        rf"""(?i)(?:{_PASSWORD_NAME})(?:["'][ \t]*+[:=]|[ \t]*+=(?!=)>?|(?<=[_.-]password):|(?<=_pass):)"""
        rf"[ \t]*+{VALUE}",
        is_literal,
    ),
    Rule(  # in code: define('DB_PASSWORD', 'x'), environ['API_KEY'] = 'x', password: str = 'x'
        "pass|secret|token|key",
        r"""(?:_(?:PASSWORD|PASS|SECRET|TOKEN|KEY)["'](?:,|\] ?=)"""
        r"""|(?i:password|secret|api_key)(?:["']\]|: \w{1,9}) ?=)"""
        r""" ?(?:"(?P<double>[^"\n]{4,500})"|'(?P<single>[^'\n]{4,500})')""",
        lambda found: is_literal(found) and not value_of(found).isupper(),
    ),
    Rule(
        "secret|token|credential|key|_pat|_auth",
        rf"""(?i)(?P<name>{_KEY_NAME})(?:_base|_\d)?["']?(?P<sign>[ \t]*+(?:=(?!=)>?|:))[ \t]*+{VALUE}""",
        _is_key_value,
    ),
    Rule("_", r"_(?:KEY|TOKEN|SECRET|PASSWORD)[ \t]++(?P<secret>[\w+/=-]{16,}+)", _is_unlike_words),
    Rule("machine ", r"\bmachine \S++\s++login \S++\s++password (?P<secret>\S++)", is_literal),  # .netrc
    Rule("</", r"(?i)<(?:password|passphrase|secret|token|api_?key)>(?P<secret>[^<\n]++)</", is_literal),
    Rule("identified by", r"(?i)identified by '(?P<single>[^'\n]++)'", is_literal),
    Rule(
        "=", r"(?i)[?&](?:(?:app_?)?key|app_?id|sig|signature|x-amz-signature|auth|code)=(?P<secret>[\w%.~+/=-]{16,}+)"
    ),
)
