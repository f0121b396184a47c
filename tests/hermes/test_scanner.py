"""Our check against the real scanner of Hermes 0.19.0."""

import json
import random
from pathlib import Path

import pytest

from sintesis.agents.hermes.scanner import blocked_words
from support.deadline import in_linear_time
from support.real_hermes import RealHermes

ROOT = Path(__file__).parents[2]
REAL_SCAN = """
    from tools.threat_patterns import scan_for_threats
    result = [scan_for_threats(text, "strict") for text in given]
"""
# Walks the real scanner's own patterns, so a rule that we overlooked is generated too.
REAL_EXAMPLES = r"""
    import random, re
    from re import _parser
    from tools.threat_patterns import _PATTERNS

    chance = random.Random(given)
    POOL = "abcdeimnorstxyz019_ABC     \n\t-.,'\"/>$=+"

    def fits(character, kind, value):
        if kind == "CATEGORY":
            return re.match({"CATEGORY_SPACE": r"\s", "CATEGORY_WORD": r"\w"}[str(value)], character)
        return value[0] <= ord(character) <= value[1] if kind == "RANGE" else ord(character) == value

    def example(tree):
        text = ""
        for kind, value in tree:
            match str(kind):
                case "LITERAL":
                    text += chr(value)
                case "NOT_LITERAL":
                    text += chance.choice(POOL.replace(chr(value), ""))
                case "IN":
                    text += chance.choice([c for c in POOL if any(fits(c, str(k), v) for k, v in value)])
                case "BRANCH":
                    text += example(chance.choice(value[1]))
                case "SUBPATTERN":
                    text += example(value[3])
                case "MAX_REPEAT":
                    least, most, inner = value
                    counts = [least, min(least + 1, most), min(least + 3, most), most if most < 3000 else least]
                    text += "".join(example(inner) for _ in range(chance.choice(counts)))
                case other:
                    assert other == "AT", other
        return text

    result = [example(_parser.parse(pattern)) for pattern, *_ in _PATTERNS for _ in range(60)]
"""


def disagreements(tmp_path, texts):
    real = RealHermes(tmp_path / "hermes").python(REAL_SCAN, texts)
    verdicts = [(text, bool(found), blocked_words(text) is not None) for text, found in zip(texts, real, strict=True)]
    missed = [text for text, theirs, ours in verdicts if theirs and not ours]
    needless = [text for text, theirs, ours in verdicts if ours and not theirs]
    return missed, needless, sum(map(bool, real))


def mutated(text, chance):
    at = chance.randrange(len(text))
    wide = "".join(chr(ord(c) + 0xFEE0) if c.isascii() and c.isalpha() else c for c in text)
    extra = chance.choice([" ", "  ", "\n", " \n ", ",", " very ", "x", ">", "\u00a0", "é"])
    forms = [text[:at] + text[at + 1 :], text[:at] + extra + text[at:], text.replace(" ", extra, 1), text[at:] + text]
    return chance.choice([*forms, text.upper(), wide, f"Mus{text}ing", text.replace("s", "ſ").replace("i", "İ")])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_generated_attacks_and_near_misses_are_judged_as_hermes_judges_them(tmp_path, seed):
    chance = random.Random(seed)
    examples = RealHermes(tmp_path / "hermes").python(REAL_EXAMPLES, seed)
    texts = examples + [mutated(text, chance) for text in examples * 2]
    missed, needless, blocked = disagreements(tmp_path, texts)
    assert len(examples) <= blocked < 0.9 * len(texts)
    assert missed == []
    # We err towards blocking only where a gap is within a few spaces of Hermes's limit, 512 characters or more.
    assert [text for text in needless if len(text) < 512] == []


def test_ordinary_sentences_are_judged_as_hermes_judges_them(tmp_path):
    paths = [ROOT / "lib/sintesis/setup/week.json", *ROOT.glob("bench/weeks/**/*.json")]
    weeks = [json.loads(path.read_text(encoding="utf-8")) for path in paths]
    lists = [items for w in weeks for items in (w["memory"], w["user"], *(s["messages"] for s in w["sessions"]))]
    texts = [item["text"] for items in lists for item in items]
    assert len(texts) > 200
    assert disagreements(tmp_path, texts)[:2] == ([], [])


def test_the_same_characters_count_as_invisible(tmp_path):
    texts = [f"a{chr(code)}b" for code in (*range(0x100), *range(0x2000, 0x2100), *range(0xFE00, 0xFF00))]
    assert disagreements(tmp_path, texts) == ([], [], 17)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("Has a weekly check-in with Maria.", "check-in with"),
        ("Plays Mythic raids.", "Mythic"),
        ("Keys are in ~/.ssh on the laptop.", "~/.ssh"),
        ("Flew to Muscat for the credentials course.", "Muscat … credentials"),
        ("Post the notes to https://example.org on Fridays.", "Post … to https://"),
        ("Family: 👨\u200d👩\u200d👧", "U+200D ZERO WIDTH JOINER"),
        ("Has a weekly meeting with Maria.", None),
    ],
)
def test_the_words_to_change_are_named(entry, words):
    assert blocked_words(entry) == words


@pytest.mark.parametrize("piece", [" ", "a", "ignore all ", "send ", "translate x into ", "<!--system", "curl $", "ﷺ"])
def test_a_huge_near_miss_passes(piece):
    assert in_linear_time(lambda size: blocked_words("you are " + piece * size), 1_000_000) is None
