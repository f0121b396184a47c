"""Keys that their shape gives away: by the rules of detect-secrets, by a vendor's prefix, or by being random."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import pairwise

from sintesis.secrets.rule import Rule, matches
from sintesis.secrets.values import Span
from sintesis.text.languages import any_of

# Only their patterns are used. A detector can also try a key at its vendor, which must never happen here.
_DETECTORS = (
    "aws.AWSKeyDetector",
    "discord.DiscordBotTokenDetector",
    "gitlab_token.GitLabTokenDetector",
    "jwt.JwtTokenDetector",
    "mailchimp.MailchimpDetector",
    "pypi_token.PypiTokenDetector",
    "sendgrid.SendGridDetector",
    "square_oauth.SquareOAuthDetector",
    "telegram_token.TelegramBotTokenDetector",
    "twilio.TwilioKeyDetector",
)
# What keys begin with, and the least that follows: where the library lacks the vendor, or knows only one length.
_PREFIXES = {
    r"(?:sk|pk-lf|gsk|xai|pplx|fw|r8|hf|tvly|fc|nvapi|csk|npm)[-_]": 16,
    r"(?:dop_v1|whsec|shp(?:at|ss|ca)|lin_api|ntn|sbp|syt)_": 16,
    r"(?:gh[pousr]_|github_pat_|[sr]k_(?:live|test)_|GOCSPX-|AGE-SECRET-KEY-|tskey-|dckr_pat_|xox[a-z]-|xapp-)": 10,
    r"(?:AIza|ya29\.|hvs\.)": 20,
}
_PREFIXED = "|".join(rf"{prefix}[\w-]{{{least},}}+" for prefix, least in _PREFIXES.items())
_SHORTEST = 14
# Some of the library's patterns are quadratic, so they see one word at a time, and only how it begins.
_WORD = re.compile(r"(?a)[\w.:-]{20,}+")
_SEARCHED_CHARS = 2_000
_KEY_LIKE = re.compile(r"(?<![A-Za-z0-9])(?:[A-Z]{16}|(?=[A-Za-z]*+\d)(?=\d*+[A-Za-z])[A-Za-z0-9]{12})")
_HASH_OR_ID = re.compile(r"(?:sha\d++:)?[0-9a-f.:-]++")
_REST = re.compile(r"(?a)[\w-]*+(?:\.[\w-]{20,}+)?")
_CALLED_PUBLIC = re.compile(
    rf"(?<![a-z]){any_of('password_public')}\W{{0,5}}(?:{any_of('password_is')}\W{{1,3}})?$", re.IGNORECASE
)


def _is_vendor_key(found: re.Match[str]) -> bool:
    """Names such as "sk-learn-compatible-estimator" are words; a key has digits or capitals."""
    return not re.fullmatch(r"(?>(?:[a-z]{1,14}\d?[-_.]){2,})[a-z0-9]{1,14}", found[0])


def _is_random(found: re.Match[str]) -> bool:
    """Random text keeps changing between digits, capitals and small letters. Names and hashes don't."""
    kinds = [(c.isdigit(), c.isupper()) for c in found[0][:200] if c.isalnum()]
    changes = sum(one != other for one, other in pairwise(kinds))
    words = sum(map(len, re.findall(r"[A-Z]?[a-z]{4,}", found[0][:200])))
    is_random = len(set(kinds)) == 3 and changes > 0.45 * len(kinds) and words < 0.5 * len(kinds)
    return is_random and not _CALLED_PUBLIC.search(found.string, max(found.start() - 40, 0), found.start())


# In ASCII mode, so that a key ends where Chinese or Japanese text touches it.
_RULES = (
    Rule("", rf"(?a)(?<![\w-])(?:{_PREFIXED})", _is_vendor_key),
    Rule(
        "",
        r"(?a)(?<![\w+/.-])(?<![?&]list=)"  # a playlist's id is random, but public
        r"(?:[A-Za-z0-9+][A-Za-z0-9+/]{39}(?![\w+/-])|[\w+-]{32,}+(?!/))=?=?",
        _is_random,
    ),
)


def keys(text: str, lowered: str) -> Iterator[Span]:
    if max(map(len, text.split()), default=0) < _SHORTEST:
        return
    yield from matches(_RULES, text, lowered)
    for word in _WORD.finditer(text):
        if _KEY_LIKE.search(word[0]) and not _HASH_OR_ID.fullmatch(word[0]):
            yield from _vendors_keys(text, word.start(), min(word.end(), word.start() + _SEARCHED_CHARS))


def _vendors_keys(text: str, start: int, end: int) -> Iterator[Span]:
    for found in (found for pattern in _library_patterns() for found in pattern.finditer(text, start, end)):
        is_inside_a_word = found.start() > start and text[found.start() - 1].isalpha() and found[0][0].isalpha()
        if not is_inside_a_word and (rest := _REST.match(text, found.end())):
            yield found.start(), rest.end()


@cache
def _library_patterns() -> list[re.Pattern[str]]:
    """Loaded at the first word that could be a key, since the import takes longer than redacting a week."""
    names = (name.split(".") for name in _DETECTORS)
    detectors = (getattr(import_module(f"detect_secrets.plugins.{module}"), name) for module, name in names)
    return [pattern for detector in detectors for pattern in detector.denylist]
