"""How often `init` proposes the right language: `python -m bench.languages FOLDER`.

FOLDER holds the package chatterbot-corpus (`pip install --no-deps --target FOLDER chatterbot-corpus`), whose
contributors wrote small talk in many languages. It has no Malay or Galician, so sentences also come from the
translations of the programs installed here. A trial is 40 messages drawn at random, some of them replaced by English
from both kinds of text.
"""

import gettext
import random
import sys
from contextlib import suppress
from pathlib import Path

import yaml

from sintesis.setup.language import language_of

_TALK = {"indonesian": "id", "portuguese": "pt", "english": "en", "spanish": "en", "italian": "en", "hinglish": "en"}
_PROGRAMS = {"id": "id", "pt_BR": "pt", "ms": "en", "gl": "en", "es": "en", "tl": "en"}
_ENGLISH_SHARES = (0, 0.5, 0.7, 0.9)
_TRIALS, _MESSAGES = 50, 40


def main(folder: Path) -> None:
    pools = {f"Small talk, {name.title()}": (_talk(folder, name), code) for name, code in _TALK.items()}
    pools |= {f"Programs, {name}": ([*_programs(name).values()], code) for name, code in _PROGRAMS.items()}
    talk = _talk(folder, "english")
    english = talk + random.Random(0).sample([*_programs("pt_BR")], len(talk))
    print("| Text | Proposes | " + " | ".join(f"{share:.0%} English" for share in _ENGLISH_SHARES) + " |")
    print("|---|---|" + "--:|" * len(_ENGLISH_SHARES))
    for name, (pool, code) in pools.items():
        rng, cells = random.Random(name), []
        for share in _ENGLISH_SHARES:
            mixed = round(share * _MESSAGES)
            trials = (rng.sample(pool, _MESSAGES - mixed) + rng.sample(english, mixed) for _ in range(_TRIALS))
            cells.append(sum(language_of(messages) == code for messages in trials))
        print(f"| {name} | `{code}` | " + " | ".join(map(str, cells)) + " |", flush=True)


def _talk(folder: Path, language: str) -> list[str]:
    lines = []
    for path in sorted((folder / "chatterbot_corpus" / "data" / language).glob("*.yml")):
        with suppress(yaml.YAMLError):
            lines += [str(line) for turns in yaml.safe_load(path.read_text("utf-8"))["conversations"] for line in turns]
    return list(dict.fromkeys(lines))


def _programs(locale: str) -> dict[str, str]:
    """English sentences, and their translations."""
    found = {}
    for path in sorted(Path("/usr/share/locale", locale, "LC_MESSAGES").glob("[!i]*.mo")):
        with path.open("rb") as file, suppress(UnicodeError, IndexError, ValueError):
            catalogue = gettext.GNUTranslations(file)._catalog
            found |= {key: text for key, text in catalogue.items() if isinstance(key, str) and key and key != text}
    return {english: text for english, text in found.items() if len(text.split()) >= 4}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
