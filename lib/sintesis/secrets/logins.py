"""A password that is told as a login: "admin / hunter2", "user bob, pass hunter2", "the login is Hunter2!x"."""

import re
from collections.abc import Iterator

from sintesis.secrets.passwords import stands_alone
from sintesis.secrets.values import Span, is_reference, is_strong, looks_secret
from sintesis.text.languages import any_of, word_set

_ACCOUNTS = word_set("password_accounts")
_HINTS = word_set("password_user_hints")
_WORD = r"\b"
_SIGN_IN, _USER = any_of("password_logins", _WORD), any_of("password_users", _WORD)
_BRIEF = f"(?:{any_of('password_brief')}|{any_of('password_names')}|{any_of('password_compounds')})"
_IS = rf"(?: ?[:=] ?| (?:are|{any_of('password_is')}):? | )"
_NAME = r"[A-Za-z0-9][A-Za-z0-9_.+@-]{0,63}+"
_VALUE = r"""[`"']?(?P<value>[^\s/`"',;()\u3000-\u9fff]{4,64}+)(?![^\s`"',;)\u3000-\u9fff])"""

_MAY_HOLD_A_PAIR = re.compile(r"[/!#$%&*@^]|[:?]\S")
_PAIR = re.compile(rf"""(?<![A-Za-z0-9_./+@-])(?P<name>{_NAME})[`"']?(?=(?P<joint> / |/|:|, ){_VALUE})""")
_LABELLED = re.compile(
    rf"{_USER}(?:{_IS}{_NAME}[,;]?\s{{1,4}}(?:/ |and |with )?{_BRIEF}{_IS}"
    rf"|(?: and | ?/ ?){_BRIEF}{_IS}{_NAME}(?: and | ?/ ?|, )){_VALUE}",
    re.IGNORECASE,
)
# The words before a pair say that it is a login: they end in a sign, in "is", in "with", or in the cue itself.
_INTRODUCED = re.compile(
    rf"(?:(?:{_SIGN_IN}|{_USER})[^\n.]{{0,40}}?(?::|\b(?:with|as|using|are|{any_of('password_is')}))|{_SIGN_IN})"
    r"""[ \t`"']*+$""",
    re.IGNORECASE,
)
_ALONE = re.compile(rf"{any_of('password_whole_logins', _WORD)}(?: ?[:=] ?| {any_of('password_is')}:? ){_VALUE}", re.I)
# With no name before it, the value may be that name. Names are seldom three words joined, with a number.
_PASSPHRASE = re.compile(r"(?=.*\d)(?=.{12})[^\W_]++(?:[-_][^\W_]++){2,8}")
_LOOK_BEHIND_CHARS = 80


def login_passwords(text: str, lowered: str) -> Iterator[Span]:
    is_hinted = any(map(lowered.__contains__, _HINTS))
    for found in _ALONE.finditer(text) if is_hinted else ():
        if is_strong(value := found["value"].rstrip(".?")) or (_PASSPHRASE.fullmatch(value) and looks_secret(value)):
            yield found.start("value"), found.start("value") + len(value)
    for found in _LABELLED.finditer(text) if is_hinted else ():
        if looks_secret(value := found["value"].rstrip(".?")) and not is_reference(value):
            yield found.start("value"), found.start("value") + len(value)
    for found in _PAIR.finditer(text) if _MAY_HOLD_A_PAIR.search(text) else ():
        if _is_login(found, value := found["value"].rstrip(".?:")):
            yield found.start("value"), found.start("value") + len(value)


def _is_login(found: re.Match[str], value: str) -> bool:
    """The less that says it is a login, the more the value has to look like a password."""
    name, joint = found["name"], found["joint"]
    if len(value) < 5 or is_reference(value):
        return False
    is_account = name.lower() in _ACCOUNTS or bool(re.fullmatch(r"[^@]++@[\w-]++\.[a-z.]++", name))
    if is_strong(value) and (is_account or joint == " / "):
        return True
    is_mixed = looks_secret(value) and any(map(str.isalpha, value)) and not re.search(r"\.[a-z]{2,4}$|[=<>{\[]", value)
    if joint == ", " or not (is_mixed or is_account):
        return False
    if is_account and is_mixed and joint != "/":
        return True
    if not _INTRODUCED.search(found.string, max(found.start() - _LOOK_BEHIND_CHARS, 0), found.start()):
        return False
    # "Log in with Apple / Microsoft365" offers a choice: people write a user's name in small letters.
    return (is_account or not name.istitle()) if is_mixed else stands_alone(value) and value.lower() not in _ACCOUNTS
