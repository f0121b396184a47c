"""The one exception that reaches the user, as a plain message."""

from sintesis.translation import Language


class SintesisError(Exception):
    """Something that the user can mend: what is wrong, and what to do about it.

    `reply` is the remedy for someone in a chat: a verb of `/sintesis`, and the id or number that goes with it.
    """

    def __init__(self, problem: str, remedy: str, reply: tuple[str, ...] = ()) -> None:
        super().__init__(problem, remedy)
        self.problem = problem
        self.remedy = remedy
        self.reply = reply

    def __str__(self) -> str:
        return f"{self.problem}\n{self.remedy}"

    def worded(self, language: Language) -> str:
        """Its parts that are phrases are translated, and the rest stays English."""
        return f"{language.of(self.problem)}\n{language.of(self.remedy)}"


class UsageError(SintesisError):
    """A request whose parts don't go together. The command exits 2."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem, "")
