"""Changes one value of a JSON file, comments and trailing commas allowed, and no other byte."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from cavebrowse.agents.hosts.nesting import nested

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?(?:\*/|(\Z))", re.DOTALL)
_LAST_COMMA = re.compile(rf"({_STRING}|[\[{{,]\s*+,)|,(?=\s*+[\]}}])")
_SPACE = re.compile(r"\s*")
_INDENT = re.compile(r'^([ \t]+)"', re.MULTILINE)
_read_value = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    key: str
    start: int
    value: int
    end: int


def parse(text: str) -> Any:
    return json.loads(_strict(text)) if _bare(text).strip() else {}


def put(text: str, keys: Sequence[str], value: Any) -> str:
    """Set the value at `keys`, making the objects on the way."""
    if not _bare(text).strip():
        text += ("\n" if text and not text.endswith("\n") else "") + "{}\n"
    opening, members, depth = _descend(text, keys)
    unit = found[1] if (found := _INDENT.search(_bare(text))) else "  "
    if depth == len(keys):
        member = next(each for each in members if each.key == keys[-1])
        written = _written(value, unit, _indent_at(text, member.start))
        return text[: member.value] + written + text[member.end :]
    value = nested(keys[depth + 1 :], value)
    outer = _indent_at(text, opening)
    inner = _indent_at(text, members[0].start) if members else outer
    inner = inner if len(inner) > len(outer) else outer + unit
    # A first member needs no comma on another line, and leaves each comment with what it is about.
    added = f"\n{inner}{json.dumps(keys[depth])}: {_written(value, unit, inner)}"
    added += "," if members else "\n" + outer if text[opening + 1] == "}" else ""
    return text[: opening + 1] + added + text[opening + 1 :]


def remove(text: str, keys: Sequence[str]) -> str:
    """The value at `keys` must be there."""
    opening, members, _ = _descend(text, keys)
    bare = _bare(text)
    at = [member.key for member in members].index(keys[-1])
    start, end = members[at].start, members[at].end
    comma = _skip(bare, end)
    if bare[comma] != "," and at:
        comma = _skip(bare, members[at - 1].end)
    if bare[comma] == ",":
        text = text[:comma] + text[comma + 1 :]
        start, end = (start - 1, end - 1) if comma < start else (start, end)
    before, after = text[:start].rstrip(), text[end:]
    if len(before) == opening + 1 and after.lstrip().startswith("}"):
        return before + after.lstrip()
    # The line break must stay if it ends a comment and something follows on our last line.
    ends_a_comment = not bare[len(before) - 1].strip() and not after.startswith(("\n", "\r"))
    return (text[:start] if ends_a_comment else before) + after


def _bare(text: str) -> str:
    """With spaces for comments, so that every position stays."""

    def blank(found: re.Match[str]) -> str:
        keep = found[1] or found[2] is not None  # a string, or a comment that never ends
        return found[0] if keep else re.sub(r"[^\n]", " ", found[0])

    return _COMMENT.sub(blank, text)


def _strict(text: str) -> str:
    return _LAST_COMMA.sub(lambda found: found[1] or " ", _bare(text))


def _skip(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _descend(text: str, keys: Sequence[str]) -> tuple[int, list[_Member], int]:
    """The deepest object on the way to `keys`: its brace, its members, and the keys that exist."""
    strict = _strict(text)
    opening = _skip(strict, 0)
    for depth, key in enumerate(keys):
        members = _members(strict, opening)
        found = [member for member in members if member.key == key]
        if len(found) > 1:
            raise ValueError(f"{key} is there twice")
        if not found or depth == len(keys) - 1:
            return opening, members, depth + len(found)
        opening = found[0].value
    raise ValueError("no key is given")


def _members(strict: str, opening: int) -> list[_Member]:
    members = []
    at = _skip(strict, opening + 1)
    while strict[at] != "}":
        key, after_key = _read_value(strict, at)
        value = _skip(strict, _skip(strict, after_key) + 1)
        members.append(_Member(key, at, value, _read_value(strict, value)[1]))
        at = _skip(strict, members[-1].end)
        at = _skip(strict, at + 1) if strict[at] == "," else at
    return members


def _indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _written(value: Any, unit: str, indent: str) -> str:
    return json.dumps(value, indent=unit, ensure_ascii=False).replace("\n", "\n" + indent)
