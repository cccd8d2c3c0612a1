"""Edits a JSON text in place, so that every byte outside an edit stays as the client wrote it."""

import json
import re
from collections.abc import Sequence
from typing import Any

import msgspec

Path = tuple[str | int, ...]
Span = tuple[int, int]

_BETWEEN = re.compile(r"[ \t\r\n,:]*")
_decode = json.JSONDecoder().raw_decode


def parsed(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        return json.loads(text)  # slower, but it takes the halved emoji that agents leave


def dumped(value: object) -> str:
    """A lone surrogate becomes the escape that it arrived as."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace").decode()


class Splice:
    """Paths mean places in the text as it was given. Edits must not overlap."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._edits: list[tuple[int, int, str]] = []
        self._members: dict[Path, dict[str | int, Span]] = {}

    def __bool__(self) -> bool:
        return bool(self._edits)

    def replace(self, path: Path, value: object) -> None:
        self._edits.append((*self._span(path), dumped(value)))

    def put(self, key: str, value: object) -> None:
        """Set a member of the outermost object."""
        if key in self._members_of(()):
            self.replace((key,), value)
        else:
            self._append((), f"{dumped(key)}:{dumped(value)}")

    def replace_run(self, first: Path, last: Path, values: Sequence[object]) -> None:
        """Put `values`, which is not empty, in the place of neighbouring elements."""
        self._edits.append((self._span(first)[0], self._span(last)[1], _listed(values)))

    def insert_before(self, element: Path, value: object) -> None:
        self._insert(self._span(element)[0], dumped(value) + ",")

    def insert_after(self, element: Path, value: object) -> None:
        self._insert(self._span(element)[1], "," + dumped(value))

    def extend(self, path: Path, values: Sequence[object]) -> None:
        """Add to the end of an array, which may be missing or null."""
        if path[-1] not in self._members_of(path[:-1]):
            self._append(path[:-1], f"{dumped(path[-1])}:{dumped(values)}")
        elif self._text.startswith("null", self._span(path)[0]):
            self.replace(path, values)
        else:
            self._append(path, _listed(values))

    def result(self) -> bytes:
        parts, done = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            if start < done:
                raise ValueError("two edits overlap")
            parts += [self._text[done:start], text]
            done = end
        return "".join([*parts, self._text[done:]]).encode()

    def _append(self, container: Path, text: str) -> None:
        comma = "," if self._members_of(container) else ""
        self._insert(self._span(container)[1] - 1, comma + text)

    def _insert(self, at: int, text: str) -> None:
        self._edits.append((at, at, text))

    def _span(self, path: Path) -> Span:
        if path:
            return self._members_of(path[:-1])[path[-1]]
        return self._skip(0), len(self._text.rstrip())

    def _members_of(self, path: Path) -> dict[str | int, Span]:
        if path not in self._members:
            self._members[path] = self._scan(*self._span(path))
        return self._members[path]

    def _scan(self, start: int, end: int) -> dict[str | int, Span]:
        """Of two equal keys the last counts, as it does for `json.loads`."""
        members: dict[str | int, Span] = {}
        at = self._skip(start + 1)
        while at < end - 1:
            key: Any = len(members)
            if self._text[start] == "{":
                key, at = _decode(self._text, at)
                at = self._skip(at)
            members[key] = at, _decode(self._text, at)[1]
            at = self._skip(members[key][1])
        return members

    def _skip(self, at: int) -> int:
        found = _BETWEEN.match(self._text, at)
        return found.end() if found else at


def _listed(values: Sequence[object]) -> str:
    return ",".join(map(dumped, values))
