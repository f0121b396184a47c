"""What follows `/sintesis`, as people type it on a phone. Nothing is done with a part of it."""

import re
import unicodedata
from dataclasses import dataclass, field

from sintesis.chat.inert import restored

# Every language's words are always understood, whatever the `language` setting is. They are without accents.
_WORDS = {
    "yes": "yes y yep yeah ok okay accept approve ya iya terima setuju sim aceitar aceito aceita aprovar",
    "no": "no n nope reject tidak tak nggak gak jangan tolak nao rejeitar rejeito rejeita recusar",
    "edit": "edit change ubah sunting ganti editar edita alterar mudar",
    "why": "why kenapa mengapa porque pq",
    "undo": "undo urungkan batalkan batal desfazer desfaz",
    "status": "status estado",
    "list": "list show pending daftar lihat lista listar pendentes",
    "more": "more next lagi lanjut selanjutnya mais",
    "waiting": "waiting menunggu espera",
    "help": "help bantuan ajuda",
    "all": "all everything semua semuanya tudo todos todas",
    "everywhere": "everywhere",
    "to": "to through thru sampai hingga ate a",
    "": "and but please pls thanks of for dan tapi tolong dong dari untuk e mas de para o",
}
_MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
_PHRASES = {
    r"por\s*que": "porque",
    r"por favor|thank you|terima kasih|obrigad[oa]": "please",
    r"ke semua agen|di mana[- ]?mana|em todo (?:o )?(?:lado|lugar)|em toda (?:a )?parte": "everywhere",
}
_FOR_A_TERMINAL = ("audit", "compact", "doctor", "forget", "log", "recall", "run")
_DASHES = "-‐‑‒–—−"
_NAME = rf"w\d\d(?:[{_DASHES}]+(?:audit|forget|compact))?(?:[{_DASHES}]+\d{{1,3}})?(?!\w)"
_FULL_NAME = rf"\d{{4}}[{_DASHES}]+{_NAME}"
_ID = r"(?P<letter>[abcdfms])[ -]?(?P<number>\d{1,4})"
_TOKEN = re.compile(
    rf"""(?P<report>{_FULL_NAME}|{_NAME})
    | {_ID}(?![\d:])
    | (?P<digits>\d{{1,9}})(?!\w) | (?P<dash>-+|\.\.(?=\s*\w))
    | (?P<word>[^\W\d_]+?)(?=[abcdfms]\d|[\W\d_]|$)
    | [\s,;.!?:&+"'`“”‘’()…*]""",
    re.VERBOSE,
)
_EDIT = re.compile(
    rf"[\s`]*(?P<verb>[^\W\d_]+)[\s:,]+(?:(?P<before>{_FULL_NAME}|{_NAME})\s+)?{_ID}(?!\w)"
    rf"(?:\s+(?P<after>{_FULL_NAME}))?(?:[:,.]?\s+(?:[{_DASHES}]+\s+)?|:)(?P<words>.+?)(?:\s+(?P<last>{_FULL_NAME})\.?)?\s*",
    re.IGNORECASE | re.DOTALL,
)
_RANGE_OR_ID = re.compile(r"\b(?:sim|nao|aceit\w+|rejeit\w+|aprovar|recusar)\b.*\d a \d")  # "B1 a 3": to 3, or A3
_QUOTED = re.compile(r"[\"“”„«]([^\"“”«»]+)[\"”“»]\.?")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")
_REPEATED = re.compile(r"^[\s`]*[/!]sintesis(?:@\w+)?(?!\w)", re.IGNORECASE)


@dataclass
class Request:
    verb: str = "list"  # or decide, edit, why, more, waiting, undo, status, help, all, terminal or unknown
    ids: list[str] = field(default_factory=list)  # those to accept, explain or go on from; ranges too
    rejected: list[str] = field(default_factory=list)
    report: str = ""
    words: str | None = None
    change: int | None = None
    everywhere: bool = False


class _NotUnderstood(Exception):
    pass


def parse(text: str) -> Request:
    text = _REPEATED.sub("", _INVISIBLE.sub("", text)).strip()  # Discord's picker has typed the command already
    if text.lower() in _FOR_A_TERMINAL:
        return Request("terminal", words=text.lower())
    try:
        return _edit(text) or _request(_tokens(text))
    except _NotUnderstood:
        return Request("unknown")


def _plain(text: str) -> str:
    letters = (each for each in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(each))
    return re.sub(f"[{_DASHES}]", "-", "".join(letters))


def _report(name: str) -> str:
    return re.sub("-+", "-", _plain(name)).replace("w", "W")


def _edit(text: str) -> Request | None:
    if not (found := _EDIT.fullmatch(text)) or _MEANINGS.get(_plain(found["verb"])) != "edit":
        return None
    names = {_report(name) for name in found.group("before", "after", "last") if name}
    words = restored(quoted[1] if (quoted := _QUOTED.fullmatch(found["words"])) else found["words"]).strip()
    if len(names) > 1 or not any(map(str.isalnum, words)) or re.fullmatch(rf"(?i){_FULL_NAME}\W*", words):
        raise _NotUnderstood
    label = f"{found['letter'].upper()}{int(found['number'])}"
    return Request("edit", [label], report="".join(names), words=words)


def _tokens(text: str) -> list[tuple[str, str]]:
    """Each as its meaning, with the value of an id, a number or a report."""
    text, position, tokens = _plain(text), 0, []
    for phrase, word in _PHRASES.items():
        text = re.sub(rf"\b(?:{phrase})\b", word, text)
    if _RANGE_OR_ID.search(text):
        raise _NotUnderstood
    while position < len(text):
        if not (found := _TOKEN.match(text, position)) or (found["word"] and found["word"] not in _MEANINGS):
            raise _NotUnderstood
        position = found.end()
        if found["report"]:
            tokens.append(("report", _report(found["report"])))
        elif found["letter"]:
            tokens.append(("id", f"{found['letter'].upper()}{int(found['number'])}"))
        elif found["digits"]:
            tokens.append(("number", found["digits"]))
        elif meaning := "to" if found["dash"] else _MEANINGS.get(found["word"] or ""):
            tokens.append((meaning, ""))
    return _with_ranges(tokens)


def _with_ranges(tokens: list[tuple[str, str]]) -> list[tuple[str, str]]:
    joined: list[tuple[str, str]] = []
    for meaning, value in tokens:
        if meaning in ("id", "number") and [each for each, _ in joined[-2:]] == ["id", "to"]:
            joined[-2:] = [("id", f"{joined[-2][1]}-{value}")]
        elif meaning == "id" and [each for each, _ in joined[-2:]] in (["yes", "to"], ["no", "to"]):
            joined[-1] = (meaning, value)
        else:
            joined.append((meaning, value))
    return joined


def _request(tokens: list[tuple[str, str]]) -> Request:
    names = {value for meaning, value in tokens if meaning == "report"}
    if len(names) > 1:
        raise _NotUnderstood
    request = Request(report="".join(names), everywhere=("everywhere", "") in tokens)
    tokens = [token for token in tokens if token[0] not in ("report", "everywhere")]
    meanings, ids = [meaning for meaning, _ in tokens], [value for meaning, value in tokens if meaning == "id"]
    match meanings:
        case ["yes" | "no"] | ["yes" | "no", "all"] | ["yes" | "no", "to", "all"] | ["all"]:
            request.verb = "all"
        case _ if {"yes", "no"} & set(meanings):
            return _decision(request, tokens)
        case _ if request.everywhere:
            raise _NotUnderstood
        case [] | ["list"]:
            pass
        case ["status" | "help" | "waiting" | "more" as verb] | ["more" as verb, "id"]:
            request.verb, request.ids = verb, ids
        case ["undo"] | ["undo", "number"] if not request.report:
            request.verb, request.change = "undo", int(tokens[1][1]) if tokens[1:] else None
        case ["why" | "list" | "id", *rest] if ids and set(rest) <= {"id"}:
            request.verb, request.ids = "why", ids
        case _:
            raise _NotUnderstood
    return request


def _decision(request: Request, tokens: list[tuple[str, str]]) -> Request:
    """Either each verb stands before its ids, or each after them. Every verb needs an id."""
    is_backwards = tokens[0][0] == "id"
    groups: list[tuple[str, list[str]]] = []
    for meaning, value in reversed(tokens) if is_backwards else tokens:
        if meaning in ("yes", "no"):
            groups.append((meaning, []))
        elif meaning == "id" and groups:
            groups[-1][1].insert(0 if is_backwards else len(groups[-1][1]), value)
        else:
            raise _NotUnderstood
    for verb, ids in groups:
        (request.ids if verb == "yes" else request.rejected).extend(ids)
    if not all(ids for _, ids in groups) or (request.everywhere and not request.ids):
        raise _NotUnderstood
    request.verb = "decide"
    return request
