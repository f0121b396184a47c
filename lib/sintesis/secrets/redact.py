"""Replacing secrets with a mark, before text is cut, stored, logged or sent.

This module finds secrets by their shape or by the syntax round them; `passwords` finds those told in a sentence.
Every pattern starts at a literal or a word's edge and never rescans what it took, which keeps it linear.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from sintesis.secrets.passwords import MARK, Span, is_reference, looks_secret, told_secrets

__all__ = ["MARK", "redact"]

_PASSES = 4
_AROUND = ".,;:()[]\"'`“”"


class _Rule(NamedTuple):
    """`hints` are lower-case texts, one of which any match holds: looking for them is far faster than the pattern."""

    hints: tuple[str, ...]
    pattern: re.Pattern[str]
    accept: Callable[[re.Match[str]], bool] = lambda _: True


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

# What vendors' keys begin with, and the least that follows.
_VENDORS = {
    r"(?:sk|pk-lf|gsk|xai|pplx|fw|r8|hf|tvly|fc|nvapi|csk|npm)[-_]": 16,
    r"(?:dop_v1|whsec|shp(?:at|ss|ca)|lin_api|ntn|sbp|syt)_": 16,
    r"(?:gh[pousr]_|github_pat_|glpat-|[sr]k_(?:live|test)_|GOCSPX-|AGE-SECRET-KEY-|tskey-|dckr_pat_)": 10,
    r"(?:xox[a-z]-|xapp-)": 10,
    r"(?:AIza|ya29\.|pypi-AgE|hvs\.|SG\.[\w-]{16,32}\.|\d{8,12}:(?=AA)|bot\d{8,12}:)": 20,
}
_VENDOR_KEY = "|".join(rf"{prefix}[\w-]{{{least},}}+" for prefix, least in _VENDORS.items())
_VALUE = (
    r"""(?:"(?P<double>[^"\n]{1,500})"|'(?P<single>[^'\n]{1,500})'"""
    r"""|["']?(?P<secret>[^\s"'`&]++(?>(?:&(?!\w++=)[^\s"'`&]++)*)))"""
)
_QR_LETTER = r"(?:[^;\\\n]|\\.)"
_PASSWORD_NAME = r"pass(?:word|wd|phrase)|senha|(?<![a-z])psk|(?<=[_.-])(?:pass|pwd?)|(?<=;)pwd"
_KEY_NAME = (
    r"secret|token|credentials?|(?:api|access|secret|private|auth|master|license|preshared)key"
    r"|(?<=[_-])(?:key|pat|auth)"
)
_NOT_A_SECRET = re.compile(r"(?:primary|foreign|sort|partition|cache|public|hot)[_-]key$", re.IGNORECASE)


def _is_vendor_key(found: re.Match[str]) -> bool:
    """Names such as "sk-learn-compatible-estimator" are words; a key has digits or capitals."""
    return not re.fullmatch(r"(?>(?:[a-z]{1,14}\d?[-_.]){2,})[a-z0-9]{1,14}", found[0])


def _is_random(found: re.Match[str]) -> bool:
    """Random text keeps changing between digits, capitals and small letters. Names and hashes don't."""
    kinds = [(c.isdigit(), c.isupper()) for c in found[0][:200] if c.isalnum()]
    changes = sum(one != other for one, other in pairwise(kinds))
    words = sum(map(len, re.findall(r"[A-Z]?[a-z]{4,}", found[0][:200])))
    return len(set(kinds)) == 3 and changes > 0.45 * len(kinds) and words < 0.5 * len(kinds)


def _value(found: re.Match[str]) -> str:
    return found[found.lastgroup or 0]


def _is_literal(found: re.Match[str]) -> bool:
    if found.lastgroup == "secret":  # unquoted, so a call or a placeholder may close after a space
        return not is_reference(found["secret"], found.string, found.end("secret"))
    return not is_reference(_value(found))


def _is_key_value(found: re.Match[str]) -> bool:
    """Programs are full of harmless "token" and "key" names, so the value has to look the part or the name to shout."""
    value = _value(found).rstrip(".,;)}")
    shouted = found["name"].isupper() and "=" in found["sign"] and not value.isdigit()
    if not _is_literal(found) or _NOT_A_SECRET.search(found.string, max(found.start() - 12, 0), found.end("name")):
        return False
    one_long_word = len(value) >= 12 and value.isascii() and value.isalpha() and value.islower()
    return (shouted and len(value) >= 6) or one_long_word or (len(value) >= 8 and looks_secret(value))


def _is_credential(found: re.Match[str]) -> bool:
    return _is_literal(found) and (len(found["secret"]) >= 20 or looks_secret(found["secret"]))


def _is_unlike_words(found: re.Match[str]) -> bool:
    return _is_literal(found) and looks_secret(found["secret"]) and not found["secret"].startswith("//")


def _rule(hints: str, pattern: str, accept: Callable[[re.Match[str]], bool] = lambda _: True) -> _Rule:
    return _Rule(tuple(hints.split("|")), re.compile(pattern), accept)


_BY_SYNTAX = (
    _rule("private key", _PRIVATE_KEY),
    _rule("private key", _KEY_TAIL, lambda found: bool(found["end"])),
    _rule(
        "://",
        r"://[^\s:/@\[]*+(?:@[^\s:/@]++(?=:[^\s/@]*+@))?"  # the user's name may be an e-mail address
        r":(?!\d++[/?#])(?P<secret>[^\s@:]*+(?>(?::(?!//)[^\s@:]*+)*)(?>(?:@[^\s@/]*+(?=@))*))@",
        _is_literal,
    ),
    _rule("@tcp|@unix", r"(?<![\w.-])[\w.-]++:(?!//)(?P<secret>\S{1,200}?)@(?:tcp[46]?|unix)\(", _is_literal),
    _rule("wifi:", rf"\bWIFI:(?:[A-Z]:(?>{_QR_LETTER}{{0,100}});){{0,6}}?P:(?P<secret>(?>{_QR_LETTER}+))", _is_literal),
    _rule("hooks", r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{20,}+)"),
    _rule(
        "authorization",
        r"""(?i)authorization["']?[ \t]*+[:=][ \t]*+["']?"""
        r"""(?>(?:(?:bearer|basic|token|bot)[ \t]++)?)(?P<secret>[\w.~+/=-]{6,}+)""",
        _is_credential,
    ),
    _rule("bearer", r"(?i)\bbearer[ \t]++(?P<secret>[\w.~+/=-]{8,}+)", _is_credential),
    _rule("cookie:", r"(?i)\bcookie:[ \t]*+(?P<secret>[\w.-]++=[^\n\"']++)", _is_literal),
    _rule(
        "pass|senha|pw|psk",
        rf"""(?i)(?:{_PASSWORD_NAME})(?:["'][ \t]*+[:=]|[ \t]*+=(?!=)>?|(?<=[_.-]password):|(?<=_pass):)"""
        rf"[ \t]*+{_VALUE}",
        _is_literal,
    ),
    _rule(  # in code: define('DB_PASSWORD', 'x'), environ['API_KEY'] = 'x', password: str = 'x'
        "pass|secret|token|key",
        r"""(?:_(?:PASSWORD|PASS|SECRET|TOKEN|KEY)["'](?:,|\] ?=)"""
        r"""|(?i:password|secret|api_key)(?:["']\]|: \w{1,9}) ?=)"""
        r""" ?(?:"(?P<double>[^"\n]{4,500})"|'(?P<single>[^'\n]{4,500})')""",
        lambda found: _is_literal(found) and not _value(found).isupper(),
    ),
    _rule(
        "secret|token|credential|key|_pat|_auth",
        rf"""(?i)(?P<name>{_KEY_NAME})(?:_base|_\d)?["']?(?P<sign>[ \t]*+(?:=(?!=)>?|:))[ \t]*+{_VALUE}""",
        _is_key_value,
    ),
    _rule("_", r"_(?:KEY|TOKEN|SECRET|PASSWORD)[ \t]++(?P<secret>[\w+/=-]{16,}+)", _is_unlike_words),
    _rule("</", r"(?i)<(?:password|passphrase|secret|token|api_?key)>(?P<secret>[^<\n]++)</", _is_literal),
    _rule("identified by", r"(?i)identified by '(?P<single>[^'\n]++)'", _is_literal),
    _rule("密码|密碼|パスワード", r"(?:密码|密碼|パスワード)[是为為は:： ]{1,3}+(?P<secret>[!-~]{4,}+)", _is_literal),
    _rule(
        "login|cred",
        r"(?i)\b(?:login|creds|credentials|credenciais)(?::| is| are| são) [\w.@-]++(?::| / )(?P<secret>\S{6,}+)",
        _is_unlike_words,
    ),
    _rule(
        "=", r"(?i)[?&](?:(?:app_?)?key|app_?id|sig|signature|x-amz-signature|auth|code)=(?P<secret>[\w%.~+/=-]{16,}+)"
    ),
    _rule("--", rf"--(?:[a-z]++-)?(?:password|passwd|pass|passphrase)[ \t]++(?!-){_VALUE}", _is_literal),
    _rule("--", r"""--(?:[a-z]++-)?(?:token|secret|key|apikey)[ \t]++["']?(?P<secret>[^\s"']{6,}+)""", _is_credential),
    _rule("mysql|mariadb", rf"\b(?:mysql|mariadb)[^\n]{{0,200}}? -p{_VALUE}", _is_literal),
    _rule(
        "sshpass|login|redis-cli",
        rf"\b(?:sshpass|docker login|redis-cli(?=[^\n]{{0,200}} -a ))"
        rf"[^\n]{{0,200}}? -(?:a|p(?! \d{{2,5}}\b)) ?{_VALUE}",
        _is_literal,
    ),
    _rule(
        "curl", r"""\bcurl\b[^\n]{0,300}? (?:-u ?|--user[ =])["']?[^\s:]{0,100}+:(?P<secret>[^\s"']++)""", _is_literal
    ),
)
# In ASCII mode, so that a key ends where Chinese or Japanese text touches it.
_BY_SHAPE = (
    _rule("", rf"(?a)(?<![\w-])(?:{_VENDOR_KEY})|(?<![A-Z0-9])A[KS]IA[A-Z0-9]{{16}}\b", _is_vendor_key),
    _rule("", r"(?a)(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{2,}+(?:\.[\w-]*+)?"),
    _rule("", r"(?a)(?<![\w-])[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}+"),  # a Discord bot's token
    _rule(
        "",
        r"(?a)(?<![\w+/.-])(?<![?&]list=)"  # a playlist's id is random, but public
        r"(?:[A-Za-z0-9+][A-Za-z0-9+/]{39}(?![\w+/-])|[\w+-]{32,}+(?!/))=?=?",
        _is_random,
    ),
)
_SHORTEST_SHAPE = 14


def redact(text: str) -> str:
    """The text with each secret replaced by MARK. Redacting it again changes nothing."""
    for _ in range(_PASSES):  # a mark can bring two parts together that then look like a secret
        redacted = _marked(text, _secrets(text))
        if redacted == text:
            return text
        text = redacted
    return text if _marked(text, _secrets(text)) == text else MARK


def redact_lines(text: str) -> list[str]:
    """For showing a text in pieces: a secret is hidden even where what gives it away stands on another line."""
    letters: list[str] = list(text)
    for start, end in _secrets(text):
        letters[start:end] = ["\n" if letter == "\n" else "\0" for letter in text[start:end]]
    return re.sub("\0++", MARK, "".join(letters)).split("\n")


def known_secrets(texts: Iterable[str]) -> set[str]:
    """The secrets in the texts that could not be mistaken for a word, and so can be hidden wherever they stand."""
    found = (text[start:end] for text in texts for start, end in _secrets(text))
    return {secret for secret in found if len(secret) >= 6 and not (secret.isalpha() or secret.isdigit())}


def hide(text: str, secrets: Collection[str]) -> str:
    """Redact the text, and also those secrets where nothing around them gives them away."""

    def hidden(token: re.Match[str]) -> str:
        forms = (token[0], token[0].strip(_AROUND), token[0].strip(_AROUND + "!?"))
        return next((token[0].replace(form, MARK) for form in forms if form in secrets), token[0])

    return redact(re.sub(r"\S++", hidden, text) if secrets else text)


def _secrets(text: str) -> Iterator[Span]:
    lowered = text.lower()
    rules = [rule for rule in _BY_SYNTAX if any(map(lowered.__contains__, rule.hints))]
    if max(map(len, text.split()), default=0) >= _SHORTEST_SHAPE:
        rules += _BY_SHAPE
    for rule in rules:
        for found in rule.pattern.finditer(text):
            if rule.accept(found):
                yield _span(found)
    yield from told_secrets(text, lowered)


def _span(found: re.Match[str]) -> Span:
    if found.lastgroup not in ("secret", "single", "double"):
        return found.span()
    start, end = found.span(found.lastgroup)
    if found.lastgroup == "secret":  # the sentence's or the code's punctuation is not part of it
        end = start + len(found["secret"].rstrip(".,;)}") or found["secret"])
    return start, end


def _marked(text: str, spans: Iterable[Span]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        if start >= position and end > start:
            pieces += [text[position:start], MARK]
        position = max(position, end) if end > start else position
    return "".join([*pieces, text[position:]])
