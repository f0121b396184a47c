"""What stands in for a store of Hermes's where there is no Hermes, since earlier reports and changes may name it."""

from collections.abc import Sequence

from sintesis.agents.lists import ListStore
from sintesis.errors import SintesisError
from sintesis.records import StoreId
from sintesis.records.changes import Edit, Landed, Plan


class Absent(ListStore):
    """It is empty, and takes nothing."""

    is_enabled = is_offered = is_recommended = False

    def __init__(self, store: StoreId) -> None:
        self.id = store

    def texts(self) -> list[str]:
        return []

    def require_enabled(self) -> None:
        raise SintesisError(
            f"That is for Hermes's memory ({self.id.name}), and Hermes is not in use here. Nothing was changed.",
            "If you use Hermes, name its home with --hermes-home, and check `enabled` under [hermes] in config.toml.",
        )

    def plan(self, edits: Sequence[Edit]) -> Plan:
        if not all(edit.if_present for edit in edits):
            self.require_enabled()
        return Plan()

    def revert(self, done: Plan, strict: bool) -> Plan:
        if strict:
            self.require_enabled()
        return Plan()

    def stage(self, plan: Plan, token: str) -> Plan:
        return plan

    def write(self, plan: Plan, token: str) -> None:
        return

    def landed(self, plan: Plan, token: str) -> Landed:
        return {self.id: None}

    def tidy(self, plan: Plan) -> None:
        return
