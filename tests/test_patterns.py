import gc
import importlib
import pkgutil
import re
from re import _constants, _parser

import sintesis
from sintesis.text.languages import _Cue


def possessive_groups(node):
    if isinstance(node, tuple) and node and node[0] is _constants.POSSESSIVE_REPEAT and node[1][2].getwidth() != (1, 1):
        yield node
    if isinstance(node, tuple | list | _parser.SubPattern):
        for child in node:
            yield from possessive_groups(child)


def patterns_in(value, seen):
    if id(value) in seen or callable(value):
        return
    seen.add(id(value))
    if isinstance(value, re.Pattern | _Cue):
        yield value
    elif isinstance(value, tuple | list | dict) or type(value).__module__.startswith("sintesis"):
        for child in gc.get_referents(value):
            yield from patterns_in(child, seen)


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5 (Debian 12 has 3.11.2) `(?:ab)*+` can match wrongly or crash. Write `(?>(?:ab)*)` instead."""
    names = [
        found.name for found in pkgutil.walk_packages(sintesis.__path__, "sintesis.") if "__main__" not in found.name
    ]
    values = [
        [value for key, value in vars(importlib.import_module(name)).items() if key[:2] != "__"] for name in names
    ]
    patterns = list(patterns_in(values, set()))
    assert len(patterns) > 100
    assert [p.pattern[:80] for p in patterns if any(possessive_groups(_parser.parse(p.pattern, p.flags)))] == []
