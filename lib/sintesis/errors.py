"""The one exception that reaches the user, as a plain message."""


class SintesisError(Exception):
    """Something that the user can mend: what is wrong, and what to do about it."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem, remedy)
        self.problem = problem
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.problem}\n{self.remedy}"


class UsageError(SintesisError):
    """A request whose parts don't go together. The command exits 2."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem, "")
