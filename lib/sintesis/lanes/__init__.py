"""The ways to reach a model."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from sintesis.lanes.lane import Lane
from sintesis.settings.schema import Settings

# Named, not imported: each lane's libraries cost time that the others shouldn't pay.
_LANES = {
    "api": "sintesis.lanes.api:ApiLane",
    "browser": "sintesis.lanes.browser.lane:BrowserLane",
    "local": "sintesis.lanes.local.lane:LocalLane",
    "manual": "sintesis.lanes.manual:ManualLane",
}


def open_lane(name: str, settings: Settings, home: Path, hermes_env: Mapping[str, str]) -> Lane:
    module, _, member = _LANES[name].partition(":")
    lane: type[Lane] = getattr(import_module(module), member)
    return lane(settings, home, hermes_env)
