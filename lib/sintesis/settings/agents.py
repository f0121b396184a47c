"""The [agents.NAME] tables."""

import difflib

from pydantic import Field

from sintesis.records import AgentName
from sintesis.settings.table import Table, UserPath

LISTABLE = [name for name in AgentName if name is not AgentName.HERMES]


class AgentSettings(Table):
    """An agent other than Hermes is read and written only if it has a table, which may be empty."""

    home: UserPath | None = Field(None, description="The agent's own folder. Unset: where the agent itself would look.")
    files: list[UserPath] = Field(
        [], description="Claude Code only: each CLAUDE.md inside a project that may be read and changed."
    )


def unknown_agent(name: str) -> tuple[str, str]:
    """The problem with a name that can't be listed, and its remedy."""
    if name.lower() == AgentName.HERMES:
        return (
            "Hermes is not listed among the agents, since it is read whenever it is there.",
            "Leave it out. Name its home with --hermes-home or HERMES_HOME.",
        )
    close = difflib.get_close_matches(name.lower(), [each.value for each in LISTABLE], 1)
    remedy = f"Did you mean {close[0]}?" if close else f"The names are {' and '.join(LISTABLE)}."
    return f"There is no agent named {name!r:.60}.", remedy
