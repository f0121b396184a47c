"""Filling in a prompt's template: the user's own if there is one, else ours."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from sintesis import limits
from sintesis.errors import SintesisError
from sintesis.records import HERMES, Digest, Scope, StoreId, fingerprint
from sintesis.records.calendar import Calendar
from sintesis.secrets.redactor import Redactor
from sintesis.text.projects import short_names
from sintesis.text.words import one_line
from sintesis.textfile import read_text
from sintesis.translation import ENGLISH, Language

SHIPPED = Path(str(files("sintesis_prompts")))


@dataclass(frozen=True)
class Templates:
    overrides: Path
    calendar: Calendar
    redactor: Redactor
    language: Language = ENGLISH

    def render(self, name: str, digest: Digest, token: str, check_word: str = "", **context: Any) -> str:
        """The token is the last word whatever the template does, so an answer to a cut-off prompt can't know it."""
        values = self.redactor.throughout(vars(digest) | context)
        # No text can close a fence whose name is a hash of that very text.
        fence = fingerprint(repr(values))[:8]
        try:
            template = self.environment(digest).get_template(f"{name}.j2")
            text = template.render(token=token, check_word=check_word, fence=fence, **values).rstrip()
        except SintesisError:
            raise
        except Exception as error:  # the user's template can raise anything
            raise SintesisError(
                f"The template {self.overrides / name}.j2 can't be used: {error}.",
                f"Mend it, or delete it to use the one in {SHIPPED}.",
            ) from error
        return f"{text}\n" if text.endswith(token) else f"{text}\n\ntoken: {token}\n"

    def environment(self, digest: Digest | None = None) -> jinja2.Environment:
        environment = jinja2.Environment(
            loader=jinja2.FunctionLoader(self._source),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.filters["day"] = lambda time: f"{self.calendar.moment(time):%Y-%m-%d %a}"
        environment.filters["name"] = lambda store: StoreId(store).name
        environment.globals["language"] = "" if self.language == ENGLISH else self.language.name
        scopes = {*(e.owner for e in digest.entries), *(m.told for m in digest.messages)} if digest else set()
        names = short_names(scope.project for scope in scopes)
        environment.filters["whose"] = lambda scope: self.redactor(_named(scope, names))
        environment.globals |= {"has_agents": bool(scopes - {HERMES}), "has_projects": bool(names)}
        return environment

    def _source(self, file: str) -> str | None:
        found = next((path for path in (self.overrides / file, SHIPPED / file) if path.is_file()), None)
        return read_text(found, limits.CONFIG_BYTES) if found else None


def _named(scope: Scope, projects: Mapping[str, str]) -> str:
    """Two projects whose folders have the same name get as much of their paths as tells them apart."""
    project = one_line(projects.get(scope.project, scope.project))
    return f"{scope.agent.brand} in {project}" if project else scope.agent.brand
