"""The lane for any program that reads a prompt and prints an answer."""

from sintesis.lanes.program.lane import Invocation, ProgramLane
from sintesis.lanes.program.locate import check_program
from sintesis.records import Check, LaneName


class CommandLane(ProgramLane):
    table = LaneName.COMMAND

    def doctor(self) -> list[Check]:
        if not (argv := self.settings.command.argv):
            remedy = 'Set it in config.toml, such as argv = ["llm", "--no-log"]. docs/lanes.md has recipes.'
            return [Check("program", False, "There is no argv under [command].", remedy)]
        return [check_program(argv[0], self.home, "argv under [command]")]

    def invocation(self) -> Invocation:
        return Invocation(self.settings.command.argv)
