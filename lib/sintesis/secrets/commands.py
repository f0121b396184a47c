"""Passwords on a command line: after an option, or piped to a program that reads one."""

import re

from sintesis.secrets.passwords import is_ordinary
from sintesis.secrets.rule import VALUE, Rule, is_literal
from sintesis.secrets.syntax import is_credential

# Programs, and what stands just before the password among their arguments.
_OPTIONS = {
    "mysql|mysqldump|mysqladmin|mariadb|7z|7za|rar|unrar": r"-p",
    "sshpass|docker login|podman login|az login|mongo|mongosh|mongodump": r"-p(?! \d{2,5}\b) ?",
    "zip|unzip|mosquitto_pub|mosquitto_sub|ipmitool|sqlcmd": r"-P ",
    "redis-cli": r"-a ",
    "ldapsearch|ldapadd|ldapmodify": r"-w ",
    "keytool": r"-(?:store|key)pass ",
    "openssl": r"-pass(?:in|out)? pass:",
    "curl": r"""(?:-u ?|--user[ =])["']?[^\s:]{0,100}+:""",
    "smbclient": r"""-U ?["']?[^\s%]{0,100}+%""",
}
_READS_ONE = (
    r"(?:sudo(?: -u \S++| -[a-zA-Z]++){0,4}? (?:-[a-zA-Z]{0,3}S|--stdin)"
    r"|(?:sudo )?(?:su|passwd|smbpasswd|kinit|cryptsetup)"
    r"|[^\n|]{0,200}?--(?:password-stdin|passphrase-fd|passwd-on-stdin|with-token))\b"
)
_PRINTS = r"""\b(?:echo|printf)(?: -[neE]{1,2}| ["']?%s(?:\\n)?["']?){0,2} """
_PRINTED = r"""(?:"(?P<double>[^"\n]{1,200})"|'(?P<single>[^'\n]{1,200})'|(?P<secret>[^\s"'|]{1,200}+))"""


def _is_argument(found: re.Match[str]) -> bool:
    """Not in "--password PASSWORD" of a help text, nor in "the --password option"."""
    word = (found["secret"] or "").rstrip(".,;")
    return is_literal(found) and not (word.isalpha() and (word.isupper() or is_ordinary(word)))


def _is_given_to_a_reader(found: re.Match[str]) -> bool:
    command = found.string[max(found.start() - 200, 0) : found.start()].rpartition("\n")[2]
    return is_literal(found) and bool(re.search(rf"\b{_READS_ONE}", command))


RULES = (
    Rule("--", rf"--(?!no-|ask-)(?:[a-z]++-)?pass(?:word|wd|phrase)?[ \t]{{1,2}}+(?!-){VALUE}", _is_argument),
    Rule("--", r"""--(?:[a-z]++-)?(?:token|secret|key|apikey)[ \t]++["']?(?P<secret>[^\s"']{6,}+)""", is_credential),
    *(
        Rule(programs, rf"\b(?:{programs})\b[^\n|]{{0,300}}? {option}{VALUE}", is_literal)
        for programs, option in _OPTIONS.items()
    ),
    Rule("htpasswd", rf"\bhtpasswd -[a-zA-Z]{{0,4}}b[a-zA-Z]{{0,4}} \S++ \S++ {VALUE}", is_literal),
    Rule("wpa_passphrase", rf"""\bwpa_passphrase (?:"[^"\n]{{1,64}}"|\S++) {VALUE}""", is_literal),
    Rule("echo|printf", rf"{_PRINTS}{_PRINTED}(?= ?\| ?{_READS_ONE})", is_literal),
    Rule("chpasswd", rf"""{_PRINTS}["']?[\w.-]++:(?P<secret>[^\s"'|]++)["']? ?\| ?(?:sudo )?chpasswd""", is_literal),
    Rule("<<<", rf"<<< ?{VALUE}", _is_given_to_a_reader),
)
