"""The lane where the user carries the prompt to a chat, and the answer back."""

from sintesis.lanes.lane import Job, Lane
from sintesis.records import Check


class ManualLane(Lane):
    def doctor(self) -> list[Check]:
        return [Check("lane", True, "manual: you paste the prompt into a chat of your choice")]

    def submit(self, job: Job) -> str:
        return job.prompt_file.name

    def poll(self, job: Job, ticket: str | None) -> str | None:
        """Its answer arrives only through `poll --answer`."""
        return None
