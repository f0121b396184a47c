"""One invented person with Hermes, Claude Code and OpenClaw."""

from pathlib import Path

from support.claude_home import ClaudeHome
from support.home import Home, snapshot
from support.openclaw import OpenClaw


class Agents(Home):
    def __init__(self, folder):
        super().__init__(folder)
        self.claude, self.claw = ClaudeHome(folder), OpenClaw(self.folder / "openclaw")
        self.configure(self.claude.table + self.claw.table)

    def ask(self, *args, expect=0):
        return self.cli(*args, "--json", expect=expect).json

    def accept_all(self, report):
        return self.cli("ratify", *(c["id"] for c in report["candidates"] if c["action"] != "none"))

    def memory(self):
        """Every agent's memory to the byte, and which folders there are."""
        roots = (self.hermes / "memories", self.claude.path, self.claw.workspace)
        folders = {path for root in roots for path in root.rglob("*") if path.is_dir() and ".trash" not in path.parts}
        return [snapshot(root) for root in roots], folders

    def holding(self, word):
        return sorted(name for files in self.memory()[0] for name, data in files.items() if word.encode() in data)

    def fill_index(self, lines, project="kiln", words=""):
        for number in range(lines):
            self.claude.remember(project, f"bed{number}", f"Bed {number} has leeks in it{words}.")


def text_of(report):
    return Path(report["report"]).read_text(encoding="utf-8").replace("\\", "")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder
