"""The [agents.NAME] tables."""

from pydantic import Field

from sintesis.settings.table import Table, UserPath


class AgentSettings(Table):
    """An agent other than Hermes is read and written only if it has a table, which may be empty."""

    home: UserPath | None = Field(None, description="The agent's own folder. Unset: its usual one.")
    files: list[UserPath] = Field(
        [], description="Claude Code only: each CLAUDE.md inside a project that may be read and changed."
    )
