"""Every setting, with its default and its one-line documentation."""

from datetime import time
from typing import Annotated, Literal

from pydantic import Field, SecretStr

from sintesis.records import AgentName, LaneName
from sintesis.settings.agents import AgentSettings
from sintesis.settings.browser import BrowserSettings, SiteSettings
from sintesis.settings.chat import ChatSettings
from sintesis.settings.checks import ChecksSettings
from sintesis.settings.local import LocalSettings
from sintesis.settings.programs import CommandSettings, HermesSettings
from sintesis.settings.table import AnyCase, Command, LanguageCode, Names, Several, Table, UserPath, Zone

AnyLane = Annotated[LaneName, AnyCase]
Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
LONGEST_WINDOW_DAYS = 28


class DigestSettings(Table):
    days: int = Field(7, ge=1, le=LONGEST_WINDOW_DAYS, description="Days that a first run reads.")
    sources: Names = Field([], description="Hermes sources to read. Empty: every source where a person types.")
    owner: Names = Field([], description="Your user id on every chat platform, and your name in shared chats.")
    message_chars: int = Field(300, ge=20, description="Characters kept of one message, and of one turn of the agent.")
    session_messages: int = Field(25, ge=1, description="Messages kept of one session.")
    total_chars: int = Field(55_000, ge=100, description="Characters of messages and agent's turns in one prompt.")
    agent_turns: bool = Field(True, description="Send the end of the agent's turn with a message that answers it.")
    full: bool = Field(False, description="Keep every message whole, in several prompts if need be, as --full does.")
    memory_chars: int = Field(
        16_000, ge=0, description="Room in a prompt for entries of the fact store and the memory folder."
    )


class AuditSettings(Table):
    prompts: int = Field(12, ge=1, description="The prompts that an audit may take, unless --full or --since is given.")
    every_weeks: int = Field(0, ge=0, le=520, description="Weeks after which `tick` repeats the audit. 0: never.")


class ApiSettings(Table):
    base_url: str = Field("http://127.0.0.1:11434/v1", description="An OpenAI-compatible server.")
    model: str = Field("", description="The model's name on that server.")
    key: SecretStr | None = Field(None, description="The server's key. Unset: SINTESIS_API_KEY in Hermes's .env.")
    timeout_seconds: float = Field(900, gt=0, description="How long one answer may take.")


class ScheduleSettings(Table):
    day: Annotated[Weekday, AnyCase] = Field("monday", description="The day on which `tick` starts the week's run.")
    at: time = Field(time(7), description="The time of day, in your time zone.")


class DiarySettings(Table):
    enabled: bool = Field(True, description="Ask a model lane for one paragraph on the week.")
    chars: int = Field(6_000, ge=200, description="The size past which older weeks are merged.")


class ProbeSettings(Table):
    questions: Several = Field([], description="The fixed questions that `probe` puts to the agent.")
    command: Command = Field(
        [], description='The command that asks the agent; "{question}" stands for the question. Empty: Hermes.'
    )
    samples: int = Field(3, ge=1, le=100, description="Answers taken for each question at each stage.")
    timeout_seconds: float = Field(300, gt=0, description="How long the agent may take over one answer.")


class Settings(Table):
    lane: AnyLane = Field(
        LaneName.LOCAL, description='Who judges the week: "local", "hermes", "command", "browser", "api" or "manual".'
    )
    fallback_lane: AnyLane | None = Field(None, description="The lane to use when that one fails. Unset: none.")
    reports_dir: UserPath | None = Field(None, description="Where reports go. Unset: reports/ in the Sintesis home.")
    memory_dir: UserPath | None = Field(None, description="A folder of Markdown memory to look after as well.")
    timezone: Zone | None = Field(None, description="Such as \"Asia/Jakarta\". Unset: Hermes's, else the system's.")
    language: LanguageCode = Field("en", description='Of reports, summaries and chat replies: "en", "id" or "pt".')
    lock_seconds: float = Field(15, ge=0, description="How long to wait for a lock that another process holds.")
    digest: DigestSettings = DigestSettings()
    browser: BrowserSettings = BrowserSettings()
    sites: dict[str, SiteSettings] = Field({})
    agents: dict[AgentName, AgentSettings] = Field({})
    api: ApiSettings = ApiSettings()
    hermes: HermesSettings = HermesSettings()
    command: CommandSettings = CommandSettings()
    local: LocalSettings = LocalSettings()
    checks: ChecksSettings = ChecksSettings()
    schedule: ScheduleSettings = ScheduleSettings()
    chat: ChatSettings = ChatSettings()
    audit: AuditSettings = AuditSettings()
    diary: DiarySettings = DiarySettings()
    probe: ProbeSettings = ProbeSettings()
