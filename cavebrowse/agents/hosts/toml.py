"""Changes one value of a TOML file, and keeps its comments and layout."""

import tomllib
from collections.abc import Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from cavebrowse.agents.hosts.nesting import nested


def parse(text: str) -> Any:
    return tomllib.loads(text)


def put(text: str, keys: Sequence[str], value: Any) -> str:
    """Set the value at `keys`, making the tables on the way."""
    if isinstance(value, dict):
        # At the end, a new table cannot come between a comment and the table that it is about.
        gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
        appended = text + gap + tomlkit.dumps(nested(keys, value))
        with suppress(ValueError):
            parse(appended)
            return appended
    document = tomlkit.parse(text)
    table: Any = document
    while len(keys) > 1 and keys[0] in table:
        table, keys = table[keys[0]], keys[1:]
    value = nested(keys[1:], value)
    table[keys[0]] = _inline(value) if isinstance(table, InlineTable) else value
    return tomlkit.dumps(document)


def remove(text: str, keys: Sequence[str]) -> str:
    """The value at `keys` must be there."""
    document = tomlkit.parse(text)
    table: Any = document
    for key in keys[:-1]:
        table = table[key]
    del table[keys[-1]]
    shorter = _with_comments(text, tomlkit.dumps(document))
    return shorter[:-1] if shorter.endswith("\n\n") and not text.endswith("\n\n") else shorter


def _with_comments(old: str, new: str) -> str:
    """A table takes the comments below it along, though they head what follows."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    lines = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if tag != "equal":
            lines += [line for line in before[start:end] if line.lstrip().startswith("#")]
        lines += after[new_start:new_end]
    return "".join(lines)


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(each) for key, each in value.items()})
    return table
