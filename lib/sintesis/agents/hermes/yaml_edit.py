"""Adding a value to a YAML file by a small edit of its text, so that every other byte stays.

A round-trip library keeps comments, but indents and wraps the whole file its own way.
"""

import json
from collections.abc import Sequence
from typing import Any

import yaml

Key = Sequence[str]


class NotEditable(Exception):
    """No small edit gives just the change that was asked for, as when the value is shared through an anchor."""


def with_true(text: str, key: Key) -> str:
    return text if _value_at(yaml.safe_load(text), key) is True else _edited(text, key, True)


def with_item(text: str, key: Key, item: str) -> str:
    """The list at `key` with the item first."""
    items = _value_at(yaml.safe_load(text), key) or []
    if not isinstance(items, list):
        raise NotEditable
    return text if item in items else _edited(text, key, [item, *items])


def _value_at(tree: Any, key: Key) -> Any:
    for name in key:
        tree = tree.get(name) if isinstance(tree, dict) else None
    return tree


def _with_value(tree: Any, key: Key, value: object) -> object:
    if not key:
        return value
    if not isinstance(tree := tree or {}, dict):
        raise NotEditable
    return tree | {key[0]: _with_value(tree.get(key[0]), key[1:], value)}


def _edited(text: str, key: Key, value: Any) -> str:
    wanted, edited = _with_value(yaml.safe_load(text), key, value), _spliced(text, key, value)
    try:
        if yaml.safe_load(edited) == wanted:
            return edited
    except (yaml.YAMLError, RecursionError):
        pass
    raise NotEditable


def _spliced(text: str, key: Key, value: Any) -> str:
    node, label, rest = yaml.compose(text, yaml.SafeLoader), None, list(key)
    while rest and isinstance(node, yaml.MappingNode):
        if not (pairs := [pair for pair in node.value if pair[0].value == rest[0]]):
            break
        (label, node), rest = pairs[-1], rest[1:]
    # A list that is there already gains only its new first item.
    addition = _with_value(None, rest, value[:1] if isinstance(value, list) else value)
    if isinstance(node, yaml.CollectionNode) and node.flow_style:
        at = text.index("{" if isinstance(node, yaml.MappingNode) else "[", node.start_mark.index) + 1
        return text[:at] + json.dumps(addition)[1:-1] + (", " if node.value else "") + text[at:]
    if label is None or node is None:
        return _with_lines(text, len(text), addition, 0)
    if isinstance(node, yaml.CollectionNode):
        column = node.value[0][0].start_mark.column if rest else node.start_mark.column
        return _with_lines(text, label.end_mark.index, addition, column)
    start, end = node.start_mark.index, node.end_mark.index
    return text[:start] + (" " if start == end else "") + json.dumps(addition) + text[end:]


def _with_lines(text: str, position: int, value: object, column: int) -> str:
    """The value as a block, below the line that holds the position."""
    newline = "\r\n" if "\r\n" in text else "\n"
    at = text.find("\n", position) + 1 or len(text)
    before = text[:at] + (newline if text[:at] and not text[:at].endswith("\n") else "")
    return before + "".join(" " * column + line + newline for line in yaml.safe_dump(value).splitlines()) + text[at:]
