"""The part of `init` that chooses the language of reports, summaries and chat replies."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import click

from sintesis.api import ENGLISH, Language, Sintesis
from sintesis.cli.console import say, working

language_option = click.option(
    "--language", metavar="NAME", help='Of reports and chat replies: en, id, pt, or "auto" for that of your messages.'
)


@dataclass(frozen=True)
class Chosen:
    code: str | None = None  # None leaves config.toml as it is
    proposed: str | None = None

    @property
    def lines(self) -> list[str]:
        if self.code:
            return [f"Reports, summaries and chat replies will be in {Language(self.code).name}."]
        if self.proposed in (None, ENGLISH.code):
            return []
        name = Language(self.proposed or "").name
        return [f"Your messages seem to be in {name}. To get reports in it: sintesis init --language {self.proposed}"]


def choose(sintesis: Sintesis, given: str | None, asks: bool, agents: Mapping[str, str | Path | None]) -> Chosen:
    """It writes nothing. A guess is only ever taken with a yes or with "auto", and never against a setting."""
    is_auto = (given or "").strip().lower() == "auto"
    if given is not None and not is_auto:
        try:
            return Chosen(Language.named(given).code)
        except ValueError as error:
            raise click.BadParameter(f"{error}.", param_hint="--language") from None
    with working("Looking at your last messages"):
        proposed = sintesis.proposed_language(agents, unless_set=not is_auto)
    if is_auto:
        return Chosen(proposed, proposed)
    if not asks or proposed in (None, ENGLISH.code):
        return Chosen(None, proposed)
    _ = Language(proposed or "")
    say(f"Your messages seem to be in {_.name}. The translations are a model's.")
    # Translators: name your own language here.
    agrees = click.confirm(f"{_('Reports and chat replies in this language?')} (No: English)", True)
    return Chosen(proposed if agrees else ENGLISH.code, proposed)
