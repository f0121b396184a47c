"""The settings of the two lanes that run a program."""

from pydantic import Field

from sintesis.settings.table import Command, Table


class ProgramSettings(Table):
    timeout_seconds: float = Field(900, gt=0, description="How long one answer may take before the program is stopped.")
    wait_seconds: float = Field(15, ge=0, description="How long a command waits for the answer before it exits 42.")


class CommandSettings(ProgramSettings):
    argv: Command = Field([], description="The program and its arguments. No shell; the prompt is its standard input.")


class HermesSettings(ProgramSettings):
    enabled: bool = Field(True, description="Read and write Hermes if it is there. false: you have left it.")
    program: str = Field("hermes", min_length=1, description="Hermes's command. cron needs its full path.")
