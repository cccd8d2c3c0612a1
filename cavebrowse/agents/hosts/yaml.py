"""Changes one value of a YAML file, and no other byte."""

import sys
import textwrap
from collections.abc import Sequence
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode

from cavebrowse.agents.hosts.nesting import nested

_Member = tuple[Node, Node]


def parse(text: str) -> Any:
    """A section with nothing under it counts as absent."""
    try:
        data = yaml.safe_load(text)
    except yaml.YAMLError as error:  # its own text quotes the file, which may hold keys
        mark = getattr(error, "problem_mark", None)
        raise ValueError("it is not YAML" + (f" at line {mark.line + 1}" if mark else "")) from None
    if isinstance(data, dict):
        return {key: value for key, value in data.items() if value is not None}
    return {} if data is None else data


def put(text: str, keys: Sequence[str], value: Any) -> str:
    """Set the value at `keys`, making the mappings on the way."""
    parent, member, depth = _descend(text, keys)
    if member:
        key, old = member
        written = _in_one_line(nested(keys[depth + 1 :], value))
        return f"{text[: key.end_mark.index]}: {written}{text[_end(old) :]}"
    added = nested(keys[depth:], value)
    if parent and parent.flow_style:
        at = parent.start_mark.index + 1
        return text[:at] + _in_one_line(added)[1:-1] + ", " * bool(parent.value) + text[at:]
    block = yaml.safe_dump(added, sort_keys=False, allow_unicode=True, width=sys.maxsize)
    block = textwrap.indent(block, " " * parent.value[0][0].start_mark.column if parent else "")
    at = _next_line(text, _end(parent)) if parent else len(text)
    return text[:at] + "\n" * (text[at - 1 : at] not in "\n") + block + text[at:]


def remove(text: str, keys: Sequence[str]) -> str:
    """The value at `keys` must be there."""
    parent, member, _ = _descend(text, keys)
    if not (parent and member):
        raise ValueError(f"{'.'.join(keys)} is merged in from another place")
    start, end = member[0].start_mark.index, _end(member[1])
    if parent.flow_style:
        after = text[end:].lstrip()
        return text[:start] + (after[1:].lstrip(" ") if after.startswith(",") else text[end:])
    if len(parent.value) == 1 and len(keys) > 1:
        return remove(text, keys[:-1])
    return text[: start - member[0].start_mark.column] + text[_next_line(text, end) :]


def _descend(text: str, keys: Sequence[str]) -> tuple[MappingNode | None, _Member | None, int]:
    """The deepest mapping on the way to `keys`, its member there, and how deep it is."""
    node = yaml.compose(text, yaml.SafeLoader)
    if not isinstance(node, MappingNode):
        return None, None, 0
    for depth, key in enumerate(keys):
        found = [member for member in node.value if member[0].value == key]
        if len(found) > 1:
            raise ValueError(f"{key} is there twice")
        if not found:
            return node, None, depth
        name, value = found[0]
        if value.start_mark.index < name.end_mark.index:
            raise ValueError(f"{key} is an alias")
        if depth == len(keys) - 1 or not isinstance(value, MappingNode):
            return node, found[0], depth
        node = value
    raise ValueError("no key is given")


def _end(node: Any) -> int:
    """A block's own end lies past the comments that follow it."""
    if isinstance(node, ScalarNode) or node.flow_style:
        return int(node.end_mark.index)
    key, last = node.value[-1] if isinstance(node, MappingNode) else (None, node.value[-1])
    if key and last.start_mark.index < key.end_mark.index:  # an alias has its anchor's place
        return int(key.end_mark.index)
    return _end(last)


def _next_line(text: str, at: int) -> int:
    return text.find("\n", at - 1) + 1 or len(text)


def _in_one_line(value: Any) -> str:
    flow = yaml.safe_dump(
        [value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=sys.maxsize
    )
    return flow.strip()[1:-1]
