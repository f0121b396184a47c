"""Tools that do one job, so that to take up one is to leave another.

Nothing in "we use pnpm now" says what it replaces, and the encoder puts Redis nearer to Jest than Bun to Yarn.
"""

import re
from collections.abc import Iterator

from sintesis.text.spans import Span

_JOBS = (
    "npm|pnpm|yarn|bun",
    "pip|pipenv|poetry|pdm|uv|conda",
    "maven|gradle",
    "webpack|vite|parcel|rspack",
    "jest|vitest|mocha",
    "pytest|unittest",
    "flake8|pylint|ruff",
    "eslint|biome|oxlint",
    "bash|zsh|fish|nushell|powershell",
    "vim|neovim|nvim|emacs|vs ?code|zed|helix|sublime text",
    "chrome|firefox|safari|brave|vivaldi",
    "postgres(?:ql)?|mysql|mariadb",
    "docker|podman",
    "github(?! actions| pages)|gitlab(?! ci)|bitbucket|codeberg",
    "github actions|gitlab ci|jenkins|circleci|buildkite",
    "ubuntu|debian|fedora|nixos|opensuse",
)
_TOOL = re.compile(rf"(?<![\w./-])(?:{'|'.join(f'({job})' for job in _JOBS)})(?![\w/-]|\.\w)", re.IGNORECASE)


def rivals_of(text: str) -> str:
    """The names of all tools for the jobs that the text's tools do."""
    return " ".join(re.sub(r"\(.*?\)|\W", " ", _JOBS[job - 1]) for _, job in tools_in(text) if job)


def tools_in(text: str) -> Iterator[tuple[Span, int | None]]:
    """Each tool that the text names, with the number of its job."""
    return ((Span(*found.span()), found.lastindex) for found in _TOOL.finditer(text))
