"""A JSON document. It stays valid JSON, or becomes TOON where that is smaller and exact."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cavebrowse import tokens
from cavebrowse.engine import exact_json
from cavebrowse.engine.output import SIGN, Draft, Marker, Quoted, inert
from cavebrowse.engine.records.trees import Bare, Pruner, sealed, write
from cavebrowse.engine.source import Source

_LARGEST_FOR_TOON = 2**19
_MOST_FRAMING = 20
_LARGEST_RECORD = 2000


@dataclass
class Json:
    text: str
    value: Any

    def shorten(self, query: str) -> Draft | None:
        pruner = Pruner(query)
        pruned = pruner.prune(self.value)
        compact = inert(write(pruned))
        exact = not pruner.elided and SIGN not in compact
        toon = as_toon(self.text) if exact and len(self.text) <= _LARGEST_FOR_TOON else None
        if toon and tokens.count("\n".join(toon.lines)) < tokens.count(compact):
            return toon
        return Draft(
            [],
            "records" if pruner.elided else "minified",
            lossless=exact,
            seal=lambda closing: sealed(compact, closing),
            unsealed=lambda: list(_by_path(pruned, "")),
        )

    def records(self) -> list[str]:
        return list(_by_path(self.value, ""))


@dataclass
class Framed:
    """A document with a few other lines around it, such as a tool's warnings."""

    before: list[str]
    document: Json
    after: list[str]

    def shorten(self, query: str) -> Draft | None:
        pruned = Pruner(query).prune(self.document.value)
        return Draft(
            [*self.before, Quoted(write(pruned)), *self.after],
            "records",
            unsealed=lambda: [*self.before, *_by_path(pruned, ""), *self.after],
        )

    def records(self) -> list[str]:
        return [*self.before, *self.document.records(), *self.after]


def read(source: Source) -> Json | Framed | None:
    return parse(source.text) or _framed(source)


def parse(text: str) -> Json | None:
    if text.lstrip()[:1] not in ("{", "["):
        return None
    try:
        return Json(text, exact_json.parse(text, Bare, finite=False))
    except ValueError:
        return None


def _framed(source: Source) -> Framed | None:
    lines = source.lines
    starts = [at for at, line in enumerate(lines[:_MOST_FRAMING]) if line in ("{", "[")]
    ends = [at for at, line in enumerate(lines[-_MOST_FRAMING:]) if line in ("}", "]")]
    if not (starts and ends and len(lines) > 3 * _MOST_FRAMING):
        return None
    start, end = starts[0], len(lines) - _MOST_FRAMING + ends[-1] + 1
    document = parse("\n".join(lines[start:end]))
    return Framed(lines[:start], document, lines[end:]) if document else None


def as_toon(text: str) -> Draft | None:
    from cavebrowse.engine.toon import lossless_toon

    toon = lossless_toon(text)
    return Draft(toon.split("\n"), "toon", lossless=True) if toon else None


def _by_path(value: Any, path: str) -> Iterator[str]:
    """A line for each record, after its path. An object in a list is one record."""
    if isinstance(value, Marker):
        yield value
    elif isinstance(value, list) and value and (not path or _holds_records(value)):
        shifted = any(isinstance(item, Marker) for item in value)
        for at, item in enumerate(value):
            yield from _by_path(item, f"{path}[{'' if shifted else at}]")
    elif isinstance(value, dict) and value and (not path or _has_parts(value, path)):
        for key, member in value.items():
            yield from _by_path(member, f"{path}.{inert(key)}")
    else:
        yield f"{path}: {write(value)}"


def _has_parts(members: dict[str, Any], path: str) -> bool:
    if not path.endswith("]"):
        return _is_large(members)
    lists = (value for value in members.values() if isinstance(value, list))
    return any(value and isinstance(value[0], dict) and _is_large(value) for value in lists)


def _holds_records(items: list[Any]) -> bool:
    return isinstance(items[0], dict) or _is_large(items)


def _is_large(value: Any) -> bool:
    room, pending = _LARGEST_RECORD, [value]
    while pending and room > 0:
        each = pending.pop()
        if isinstance(each, dict | list):
            room -= 10 * len(each)
            pending += each.values() if isinstance(each, dict) else each
        else:
            room -= len(each) if isinstance(each, str) else 4
    return room <= 0
