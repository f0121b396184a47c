"""What the local lane proposes from real prompts, which hold next to nothing worth keeping."""

import argparse
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import TypeVar

from bench.homes import Json, build_home, load_weeks
from bench.life_homes import LIVES

MESSAGES_IN_A_WEEK, MESSAGES_IN_A_SESSION = 100, 10
_Item = TypeVar("_Item")
_TIME_STAMP = re.compile(r"^# .*\n", re.MULTILINE)
_MODE = re.compile(r"/(?:ask|code|architect|run)\s+")
_NOT_FOR_THE_MODEL = re.compile(r"/.*|[a-z]?|yes|no", re.IGNORECASE | re.DOTALL)


def prompts_in(history: str) -> list[str]:
    """The distinct messages of an `.aider.input.history`, without aider's own commands and the answers to them."""
    typed = (re.sub(r"(?m)^\+", "", block).strip() for block in _TIME_STAMP.split(history))
    texts = (text[mode.end() :] if (mode := _MODE.match(text)) else text for text in typed)
    return list(dict.fromkeys(text for text in texts if not _NOT_FOR_THE_MODEL.fullmatch(text)))


def weeks_of(prompts: list[str]) -> Iterator[Json]:
    """Each week has the memory of one of the lives."""
    for life, batch in zip(cycle(load_weeks(LIVES / "dev")), _even_parts(prompts, MESSAGES_IN_A_WEEK)):
        sessions = _even_parts([{"text": text, "label": "noise"} for text in batch], MESSAGES_IN_A_SESSION)
        yield life | {
            "sessions": [
                {"source": "cli", "days_ago": 6 - 6 * number // len(sessions), "messages": messages}
                for number, messages in enumerate(sessions)
            ]
        }


def proposals(week: Json, pretrained: bool) -> list[Json]:
    """Those that cite a message. An entry past its own date is found by code, whatever was said."""
    with tempfile.TemporaryDirectory() as folder:
        home = build_home(week, Path(folder))
        report = home.ask("run", "--lane", "local", *home.as_of, SINTESIS_LOCAL_PRETRAINED=str(pretrained))
    return [
        candidate
        for candidate in report.get("candidates", [])
        if candidate["category"] in ("A", "B") and any(item.get("message_id") for item in candidate["evidence"])
    ]


def _even_parts(items: list[_Item], size: int) -> list[list[_Item]]:
    count = max(round(len(items) / size), 1)
    return [items[len(items) * part // count : len(items) * (part + 1) // count] for part in range(count)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.prompts", description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of copies of .aider.input.history")
    parser.add_argument("--show", action="store_true", help="print each proposal")
    arguments = parser.parse_args()
    files = sorted(path for path in arguments.folder.rglob("*") if path.is_file())
    prompts = [text for path in files for text in prompts_in(path.read_text(encoding="utf-8", errors="replace"))]
    if not prompts:
        parser.error(f"{arguments.folder} holds no prompts")
    for pretrained, name in ((True, "with the pretrained model"), (False, "without it")):
        found = [candidate for week in weeks_of(prompts) for candidate in proposals(week, pretrained)]
        counts = Counter(candidate["category"] for candidate in found)
        rate = 100 * len(found) / len(prompts)
        print(f"{len(prompts)} messages, {name}: {counts['A']} A, {counts['B']} B, {rate:.1f} per 100", flush=True)
        for candidate in found if arguments.show else []:
            print(f"  {candidate['category']} {candidate['evidence'][0]['quote']!r}", flush=True)


if __name__ == "__main__":
    main()
