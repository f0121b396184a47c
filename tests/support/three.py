"""An invented person with three agents, who works in the projects kiln and loom."""

from support.claude_home import ClaudeHome
from support.home import snapshot
from support.openclaw import OpenClaw

MOVED, PNPM = "I moved to Sheffield", "we use pnpm now"


class Three:
    def __init__(self, home):
        self.home, self.claude, self.claw = home, ClaudeHome(home.folder), OpenClaw(home.folder / "openclaw")
        self.configure()

    def configure(self, settings=""):
        self.home.configure(f"{settings}\n{self.claude.table}\n{self.claw.table}")

    def lives_in_leeds(self, hermes="Name: Nadia. Lives in Leeds with her partner Tom; prefers short answers."):
        """Each agent has it in its own words, beside others who stay there."""
        self.home.remember("user", hermes, "Sister Ife lives in Leeds.")
        self.claude.remember(
            "kiln", "background", "The user is a nurse based in Leeds.", "nurse based in Leeds", "user"
        )
        self.claude.remember("loom", "home", "Lives in Leeds, UK.", '"lives in Leeds"', "user")
        self.claude.remember("loom", "dana", "Lives in Leeds.", "lives in Leeds", "reference")
        self.claude.remember("loom", "client", "The client, Harrow Textiles, is based in Leeds.")
        self.claw.remember("USER.md", "**Location:** Leeds", "Allergic to walnuts.")

    def uses_npm(self):
        self.home.remember("memory", "Uses npm for JavaScript packages.")
        self.claude.instructions.write_text("- Uses npm for JavaScript packages.\n")
        for project in ("kiln", "loom"):
            self.claude.remember(project, "packages", "Uses npm for JavaScript packages.", "npm, with a lock file")

    def files(self):
        """Every memory file's text, by a short name such as "kiln/MEMORY.md"."""
        folders = {"hermes": self.home.hermes / "memories", "claw": self.claw.workspace}
        folders |= {path.parent.name.rpartition("-")[2]: path for path in self.claude.path.glob("projects/*/memory")}
        found = {f"{name}/{file}": data for name, path in folders.items() for file, data in snapshot(path).items()}
        found |= {"CLAUDE.md": self.claude.instructions.read_bytes()} if self.claude.instructions.exists() else {}
        return {name: data.decode() for name, data in found.items()}

    def holding(self, words):
        return {name for name, text in self.files().items() if words in text}

    def lines_with(self, words):
        return sorted(line for text in self.files().values() for line in text.splitlines() if words in line)


def decisions(report):
    return [candidate for candidate in report["candidates"] if candidate["action"] != "none"]
