"""The lane that asks the model which Hermes itself uses, through our plugin."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sintesis.agents.hermes.agent import hermes_program
from sintesis.agents.hermes.config import main_model
from sintesis.agents.hermes.installing import check_plugin
from sintesis.agents.hermes.plugin.ask import MARK
from sintesis.lanes.lane import LaneError, Refused
from sintesis.lanes.program.complaints import is_refusal
from sintesis.lanes.program.lane import MAY_HAVE_ARRIVED, Invocation, ProgramLane
from sintesis.lanes.program.locate import check_program
from sintesis.records import DAY, Check, LaneName
from sintesis.secrets.redact import redact
from sintesis.settings.schema import Settings
from sintesis.text.words import one_line

_SPARE_SECONDS = 60  # so that our deadline comes first: after its own, some releases of Hermes send the prompt again
_SIGN_IN = "Mend its key or sign-in with `hermes model`. A key must be in Hermes's .env to reach a run under cron."
_ANOTHER_WAY = "Lower total_chars under [digest], or choose another model with `hermes model`."
_TURNED_DOWN = (400, 403, 413, 422)
_REFUSALS = {
    401: _SIGN_IN,
    402: "Add credit with that provider.",
    404: "Choose a model that it has, with `hermes model`.",
    429: "That is its usage limit, which passes by itself.",
}


class HermesLane(ProgramLane):
    table = LaneName.HERMES

    def __init__(self, settings: Settings, home: Path, hermes_env: Mapping[str, str], hermes: Path) -> None:
        super().__init__(settings, home, hermes_env)
        self._hermes = hermes

    def doctor(self) -> list[Check]:
        return [
            check_program(self.settings.hermes.program, self.home, "program under [hermes]"),
            check_plugin(self._hermes),
            Check.of("hermes model", lambda: str(main_model(self._hermes))),
        ]

    def invocation(self) -> Invocation:
        chosen, settings = main_model(self._hermes), self.settings.hermes
        pins = [f"--pinned-provider={chosen.provider}", f"--pinned-model={chosen.name}"]
        ask = ["sintesis", "ask", *pins, f"--seconds={settings.timeout_seconds + _SPARE_SECONDS}"]
        return Invocation([*hermes_program(self._hermes, settings.program), *ask], {"HERMES_HOME": str(self._hermes)})

    def answer_in(self, output: str) -> str:
        reply = _reply_in(output)
        if "error" in reply:
            raise _explained(reply)
        if not (text := str(reply.get("text") or "")).strip():
            raise LaneError(
                "Hermes's model gave an empty answer: it may have spent its whole allowance on thinking.",
                _ANOTHER_WAY,
            )
        return text


def _reply_in(output: str) -> dict[str, Any]:
    try:
        return dict(json.loads(output.rpartition(f"\n{MARK}")[2].partition("\n")[0]))
    except (ValueError, TypeError):
        raise LaneError(
            f"Hermes ended without our plugin's reply: {one_line(redact(output[-2000:]))[-300:]}",
            "Check program under [hermes] in config.toml, and install the plugin again: sintesis init --lane hermes",
        ) from None


def _explained(reply: dict[str, Any]) -> LaneError:
    said, status = one_line(redact(str(reply["error"])), 400), reply.get("status")
    if not reply.get("is_sent", True):
        remedy = f"Check that the provider can be reached, and that Hermes itself answers. {_SIGN_IN}"
        return LaneError(f"Hermes could not ask its model, so nothing was sent: {said}", remedy, retry_after=0)
    refused, stated = f"Hermes's provider refused the prompt: {said}", str(reply.get("retry_after"))
    if status == 429 and stated.isdecimal():
        return LaneError(refused, _REFUSALS[429], min(int(stated), DAY))
    if status in _REFUSALS or (status in _TURNED_DOWN and is_refusal(said)):
        return Refused(refused, _REFUSALS.get(status, _SIGN_IN), 0)
    if status in _TURNED_DOWN:  # daily, since the mending may be in Hermes's settings, whose changes we don't see
        return Refused(refused, _ANOTHER_WAY, DAY)
    return LaneError(f"Hermes's provider gave no answer: {said}", MAY_HAVE_ARRIVED)
