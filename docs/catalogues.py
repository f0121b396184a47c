"""Bring each language's catalogue in line with the messages in the code: `make catalogues`.

A new message is added untranslated, and one that was reworded keeps its old translation, marked fuzzy.
"""

import difflib
import pkgutil
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import polib
from babel.messages.extract import extract_from_dir

import sintesis
from sintesis.records import notices
from sintesis.translation.catalogue import FOLDER

SOURCE = Path(sintesis.__file__).parent
KEYWORDS = {"_": None, "language": None, "Phrase": None, "ngettext": (1, 2)}
METHODS = [("**.py", "python"), ("**.j2", "jinja2.ext:babel_extract")]


def messages() -> dict[str, polib.POEntry]:
    """Each names its files but no lines, so that moving code changes no catalogue."""
    found: dict[str, polib.POEntry] = {}
    for file, message, comments in sorted(_in_code(), key=lambda each: each[0]):
        one, many = (message, "") if isinstance(message, str) else message[:2]
        entry = found.setdefault(one, polib.POEntry(msgid=one, msgid_plural=many))
        entry.comment = entry.comment or " ".join(comments)
        if (file, "") not in entry.occurrences:
            entry.occurrences.append((file, ""))
    return found


def _in_code() -> Iterator[tuple[str, str | tuple[str, ...], list[str]]]:
    options = {"**.j2": {"silent": "false", "extensions": "jinja2.ext.do,jinja2.ext.loopcontrols"}}
    for file, _, message, comments, _ in extract_from_dir(SOURCE, METHODS, options, KEYWORDS, ["Translators:"]):
        yield file, message, comments
    for module in pkgutil.iter_modules(notices.__path__):
        for wording in getattr(import_module(f"{notices.__name__}.{module.name}"), module.name.title()):
            yield f"records/notices/{module.name}.py", wording.value, []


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
