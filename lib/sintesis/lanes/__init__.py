"""The ways to reach a model."""

from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path

from sintesis.lanes.lane import Lane
from sintesis.records import LaneName
from sintesis.settings.schema import Settings

# Named, not imported: each lane's libraries cost time that the others shouldn't pay. An agent's own lane is
# offered by `services`.
_LANES: dict[str, str] = {
    LaneName.API: "sintesis.lanes.api:ApiLane",
    LaneName.BROWSER: "sintesis.lanes.browser.lane:BrowserLane",
    LaneName.COMMAND: "sintesis.lanes.command:CommandLane",
    LaneName.LOCAL: "sintesis.lanes.local.lane:LocalLane",
    LaneName.MANUAL: "sintesis.lanes.manual:ManualLane",
}
OpenLane = Callable[[str], Lane]


def open_lane(name: str, settings: Settings, home: Path, hermes_env: Mapping[str, str]) -> Lane:
    module, _, member = _LANES[name].partition(":")
    lane: type[Lane] = getattr(import_module(module), member)
    return lane(settings, home, hermes_env)
