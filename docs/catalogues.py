"""Bring each language's catalogue in line with the messages in the code: `make catalogues`.

A new message is added untranslated, and one that was reworded keeps its old translation, marked fuzzy.
"""

import ast
import difflib
import pkgutil
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import jinja2
import polib
from jinja2.ext import extract_from_ast

import sintesis
from sintesis.records import notices
from sintesis.translation.catalogue import FOLDER

SOURCE = Path(sintesis.__file__).parent
MARKS = {"_": 1, "language": 1, "Phrase": 1, "ngettext": 2}  # the calls that take a message, and in how many forms


def messages() -> dict[str, polib.POEntry]:
    """Each names its files but no lines, so that moving code changes no catalogue."""
    found: dict[str, polib.POEntry] = {}
    for file, message, comment in sorted(_in_code(), key=lambda each: each[0]):
        one, many = (*message, "")[:2]
        entry = found.setdefault(one, polib.POEntry(msgid=one, msgid_plural=many))
        entry.comment = entry.comment or comment
        if (file, "") not in entry.occurrences:
            entry.occurrences.append((file, ""))
    return found


def _in_code() -> Iterator[tuple[str, tuple[str, ...], str]]:
    """Each message with its file and its comment. One with a plural is a pair."""
    for path in sorted([*SOURCE.rglob("*.py"), *SOURCE.rglob("*.j2")]):
        text = path.read_text("utf-8")
        lines = ["", *text.split("\n")]
        for line, message in (_in_python if path.suffix == ".py" else _in_template)(text):
            if not re.search(r"\w", re.sub(r"\{\w+\}", "", message[0])):
                continue  # it only joins other messages
            comment = lines[line - 1].partition("Translators: ")[2].removesuffix("#}").strip()
            yield path.relative_to(SOURCE).as_posix(), message, comment
    for module in pkgutil.iter_modules(notices.__path__):
        for wording in getattr(import_module(f"{notices.__name__}.{module.name}"), module.name.title()):
            yield f"records/notices/{module.name}.py", (wording.value,), ""


def _in_python(text: str) -> Iterator[tuple[int, tuple[str, ...]]]:
    """From the syntax tree, since the extractors that read tokens miss a call inside an f-string before Python 3.12."""
    calls = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if forms := MARKS.get(getattr(call.func, "id", None) or getattr(call.func, "attr", "")):
            if any(isinstance(given, ast.JoinedStr | ast.IfExp | ast.BinOp) for given in call.args[:forms]):
                raise ValueError(f"A message has to be a plain string: {ast.unparse(call)}")
            if call.args and isinstance(call.args[0], ast.Constant):
                yield call.lineno, tuple(map(ast.literal_eval, call.args[:forms]))


def _in_template(text: str) -> Iterator[tuple[int, tuple[str, ...]]]:
    tree = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"]).parse(text)
    for line, mark, given in extract_from_ast(tree, list(MARKS)):
        message = (given if isinstance(given, tuple) else (given,))[: MARKS[mark]]
        if None in message:
            raise ValueError(f"A message has to be a plain string, in line {line} of a template.")
        yield line, message


def updated(path: Path) -> polib.POFile:
    old, wanted = polib.pofile(str(path)), messages()
    new = polib.POFile(wrapwidth=120)
    new.header, new.metadata = old.header, old.metadata
    forms = int(old.metadata["Plural-Forms"].partition("nplurals=")[2].partition(";")[0])
    known = {entry.msgid: entry for entry in old if entry.msgstr or any(entry.msgstr_plural.values())}
    gone = [message for message in known if message not in wanted]
    for message, entry in wanted.items():
        nearest = [message] if message in known else difflib.get_close_matches(message, gone, 1, 0.75)
        before = known[nearest[0]] if nearest else polib.POEntry()
        if entry.msgid_plural:
            entry.msgstr_plural = {form: before.msgstr_plural.get(form, "") for form in range(forms)}
        else:
            entry.msgstr = before.msgstr
        if nearest and (before.fuzzy or (before.msgid, before.msgid_plural) != (message, entry.msgid_plural)):
            entry.flags.append("fuzzy")
        entry.tcomment = before.tcomment
        new.append(entry)
    return new


if __name__ == "__main__":
    for path in sorted(FOLDER.glob("*.po")):
        catalogue = updated(path)
        catalogue.save(str(path))
        print(f"{path.name}: {len(catalogue) - len(catalogue.translated_entries())} of {len(catalogue)} to translate")
