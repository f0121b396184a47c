"""The commands for a first day."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from sintesis.cli import command as shared
from sintesis.cli.command import Call, command
from sintesis.cli.console import emit, say, working
from sintesis.cli.outcomes import outcome_fields

if TYPE_CHECKING:
    from sintesis.api import Check

_BETWEEN = "A weekly run reads only its week. An audit also finds what changed months ago:\n"
_AFTER_THE_DEMO = """\
All of that is invented, and nothing of yours was read or changed. To review your own agents:
  {0} init      find Hermes, Claude Code and OpenClaw, and write config.toml
  {0} run       write this week's report; nothing leaves the machine on the default lane
  {0} audit     check all of memory against your whole history
  {0} ratify    apply what you accept"""


@command("sintesis demo")
@shared.reports_option
def demo(call: Call) -> None:
    """Run the real pipeline on an invented week and the months before it. Touches no real home."""
    with working("Reviewing an invented week"):
        outcome, text = call.sintesis.demo(call.flags["reports_dir"])
        audit, audit_text = call.sintesis.demo_audit()
    fields = outcome_fields(outcome) | {"text": text, "audit": outcome_fields(audit) | {"text": audit_text}}
    call.answer(fields, text, _BETWEEN, audit_text, _AFTER_THE_DEMO.format(call.sintesis.program()))


@command("sintesis doctor --lane browser --live")
@shared.lane_option
@click.option("--live", is_flag=True, help="Also send one harmless test message through the browser.")
@shared.reports_option
@shared.folder_option
def doctor(call: Call, live: bool) -> int:
    """Check each agent, memory, settings, folders and the lane. Each failure names its remedy."""
    with working("Checking"):
        checks = call.sintesis.doctor(live)
    is_well = all(check.ok for check in checks)
    if call.as_json:
        emit({"status": "ok" if is_well else "failed", "checks": [asdict(check) for check in checks]})
    else:
        for check in checks:
            _show(check)
    return 0 if is_well else 1


@command("sintesis login")
def login(call: Call) -> None:
    """Open the chat site so that you can sign in, or explain the way on a server with no screen."""

    def wait(instructions: str) -> None:
        say(instructions, to_errors=True)
        click.prompt("Press Enter when you have signed in", "", show_default=False, err=True)

    closing = call.sintesis.login(wait)
    call.answer({"message": closing}, closing)


@command('eval "$(sintesis completion bash)"')
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
def completion(call: Call, shell: str) -> None:
    """Print the script that gives a shell completion of commands and options."""
    from click.shell_completion import BashComplete, FishComplete, ZshComplete

    kind = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}[shell]
    script = kind(click.get_current_context().find_root().command, {}, "sintesis", "_SINTESIS_COMPLETE").source()
    call.answer({"script": script}, script)


def _show(check: Check) -> None:
    mark, colour = ("FAIL", "red") if not check.ok else ("warn", "yellow") if check.remedy else ("ok", None)
    say(f"{mark:<5}{check.name}: {check.detail}", colour=colour)
    if check.remedy:
        say(f"     {check.remedy}", colour=colour)
