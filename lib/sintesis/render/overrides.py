"""For `doctor`: whether the user's own templates have kept up with the code that fills them in."""

import re
import time
from dataclasses import fields, replace
from pathlib import Path

import jinja2
from jinja2 import meta, nodes
from jinja2.defaults import DEFAULT_NAMESPACE

from sintesis import limits
from sintesis.errors import SintesisError
from sintesis.records import USER, Check, Digest, Entry, Message
from sintesis.render.prompt import SHIPPED, Templates
from sintesis.textfile import read_text
from sintesis.translation import ENGLISH

_ALWAYS_GIVEN = {"token", "check_word", "fence", "part", "parts", *(field.name for field in fields(Digest))}
_OF_RECORDS = {name for record in (Message, Entry) for name in (*dir(record), *record.__dataclass_fields__)}
_COMMENT = re.compile(r"\{#(.*?)#\}", re.DOTALL)


def check_overrides(templates: Templates) -> list[Check]:
    """Only warnings: a template that doesn't render stops just its own task, and one that is old still works."""
    own = sorted(path for path in templates.overrides.glob("*.j2") if (SHIPPED / path.name).is_file())
    if not own:
        return []
    trees = [_parsed(templates, path) for path in SHIPPED.glob("*.j2")]
    parts = {name for tree in trees for name in meta.find_referenced_templates(tree)}
    prompts = [path for path in sorted(SHIPPED.glob("*.j2")) if path.name not in parts]
    broken = [check for path in prompts if (check := _broken(templates, path))]
    return broken + [check for path in own if (check := _behind(templates, path))] or [
        Check("templates", True, f"your own {', '.join(path.name for path in own)}")
    ]


def _broken(templates: Templates, shipped: Path) -> Check | None:
    """It is tried on a sample, with a blank for whatever else the shipped template is given."""
    now = time.time()
    message, entry = Message(0, "sample", "cli", now, "A message.", "m1"), Entry(USER, "An entry.", "key", ref="e1")
    digest = Digest(templates.calendar.day(now), [message], [entry])
    blanks = dict.fromkeys(_names(templates, shipped) - _ALWAYS_GIVEN, _Blank())

    def failure(of: Templates) -> SintesisError | None:
        try:
            of.render(shipped.stem, digest, "sample", "sample", part=1, parts=1, **blanks)
        except SintesisError as error:
            return error
        return None

    # Where blanks don't do for the shipped template either, they show nothing about the user's.
    if (error := failure(templates)) and not failure(replace(templates, overrides=SHIPPED)):
        return Check("templates", True, error.problem, error.remedy)
    return None


def _behind(templates: Templates, own: Path) -> Check | None:
    try:
        waived = re.findall(r"[\w.]*\w", " ".join(_COMMENT.findall(read_text(own, limits.CONFIG_BYTES))))
        waived += ["language"] * (templates.language == ENGLISH)  # it adds nothing to a prompt then
        lacking = _names(templates, SHIPPED / own.name) - _names(templates, own) - set(waived)
    except (SintesisError, jinja2.TemplateSyntaxError):
        return None  # it doesn't render either, which is told already
    if not lacking:
        return None
    return Check(
        "templates",
        True,
        f"{own} lacks what the shipped one uses, so it may be from an earlier version: {', '.join(sorted(lacking))}",
        f"Copy {SHIPPED / own.name} again and redo your changes. To go without those, name them in a {{# comment #}}.",
    )


def _names(templates: Templates, path: Path, within: tuple[str, ...] = ()) -> set[str]:
    """The variables that it and the templates in it use, and with a leading dot the fields of messages and entries."""
    tree = _parsed(templates, path)
    names = meta.find_undeclared_variables(tree)
    names |= {f".{node.attr}" for node in tree.find_all(nodes.Getattr) if node.attr in _OF_RECORDS}
    for name in meta.find_referenced_templates(tree):
        # The shipped one first, since the user's copy of it has a check of its own.
        places = (folder / name for folder in (SHIPPED, templates.overrides) if name)
        found = next(filter(Path.is_file, places), None)
        if found and found.name not in within:
            names |= _names(templates, found, (*within, found.name))
    return names


def _parsed(templates: Templates, path: Path) -> nodes.Template:
    environment = templates.environment()
    environment.globals = dict(DEFAULT_NAMESPACE)  # so that our own globals count as variables
    return environment.parse(read_text(path, limits.CONFIG_BYTES))


class _Blank(jinja2.ChainableUndefined):
    """Empty, whatever is asked of it."""

    def __call__(self, *args: object, **options: object) -> "_Blank":  # type: ignore[override]
        return self
