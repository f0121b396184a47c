"""Filling in a prompt's template: the user's own if there is one, else ours."""

from datetime import datetime, tzinfo
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from sintesis import limits
from sintesis.errors import SintesisError
from sintesis.records import Digest, fingerprint, name_of
from sintesis.textfile import read_text

SHIPPED = Path(str(files("sintesis_prompts")))


def render_prompt(name: str, overrides: Path, digest: Digest, token: str, zone: tzinfo, **context: Any) -> str:
    """The token is the last word whatever the template does, so an answer to a cut-off prompt can't know it."""

    def source(file: str) -> str | None:
        found = next((path for path in (overrides / file, SHIPPED / file) if path.is_file()), None)
        return read_text(found, limits.CONFIG_BYTES) if found else None

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(source), undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["day"] = lambda time: f"{datetime.fromtimestamp(time, zone):%Y-%m-%d %a}"
    environment.filters["name"] = name_of
    # No text can close a fence whose name is a hash of that very text.
    fence = fingerprint(repr((digest, context)))[:8]
    try:
        text = environment.get_template(f"{name}.j2").render(
            today=digest.today, messages=digest.messages, entries=digest.entries, token=token, fence=fence, **context
        )
    except SintesisError:
        raise
    except Exception as error:  # the user's template can raise anything
        raise SintesisError(
            f"The template {overrides / name}.j2 can't be used: {error}.",
            f"Mend it, or delete it to use the one in {SHIPPED}.",
        ) from error
    text = text.rstrip()
    return f"{text}\n" if text.endswith(token) else f"{text}\n\ntoken: {token}\n"
