"""Reads source maps: from a place in a built file to the place in its source."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

_DIGITS = {
    letter: value
    for value, letter in enumerate(
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
    )
}
_MORE = 32
_LONGEST_NUMBER = 35  # bits
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Original(NamedTuple):
    source: str
    line: int  # from 0, as is the column
    column: int
    code: str  # that line, if the map holds its source
    is_ignored: bool  # the map calls it a library's


def originals(data: bytes, places: list[tuple[int, int]]) -> dict[tuple[int, int], Original]:
    """For those of the places that it covers. A map that cannot be read covers none."""
    with suppress(*_MALFORMED):
        text = data.decode("utf-8-sig", "replace")
        return _look_up(json.loads(re.sub(r"\A\)\]\}'.*", "", text)), places)
    return {}


def _look_up(table: Any, places: list[tuple[int, int]]) -> dict[tuple[int, int], Original]:
    if "sections" in table:
        return _in_sections(table["sections"], places)
    found = {}
    wanted = {line for line, _ in places}
    for line, segments in _lines(table["mappings"], wanted):
        for place in (each for each in places if each[0] == line):
            at = bisect_right(segments, place[1], key=lambda segment: segment[0])
            if at and len(segments[at - 1]) > 1:
                found[place] = _original(table, *segments[at - 1][1:])
    return found


def _in_sections(sections: Any, places: list[tuple[int, int]]) -> dict[tuple[int, int], Original]:
    starts = [(each["offset"]["line"], each["offset"]["column"]) for each in sections]
    found = {}
    for place in places:
        if at := bisect_right(starts, place):
            line, column = starts[at - 1]
            inner = place[0] - line, place[1] - column * (place[0] == line)
            if original := _look_up(sections[at - 1]["map"], [inner]).get(inner):
                found[place] = original
    return found


def _lines(mappings: str, wanted: set[int]) -> Iterator[tuple[int, list[tuple[int, ...]]]]:
    """Each segment is a column and, unless it has no source, that with its line and column."""
    source = line = column = 0
    for number, text in enumerate(mappings.split(";")[: max(wanted, default=-1) + 1]):
        built, segments = 0, list[tuple[int, ...]]()
        for steps in map(numbers_in, filter(None, text.split(","))):
            built += steps[0]
            if has_source := len(steps) >= 4:
                source, line, column = source + steps[1], line + steps[2], column + steps[3]
            if number in wanted:
                segments.append((built, source, line, column) if has_source else (built,))
        if segments:
            yield number, sorted(segments)


def numbers_in(segment: str) -> list[int]:
    """Base64 VLQ: five bits a letter, the lowest first, and the sign in the lowest of all."""
    numbers, value, shift = [], 0, 0
    for letter in segment:
        digit = _DIGITS[letter]
        value, shift = value | (digit & (_MORE - 1)) << shift, shift + 5
        if shift > _LONGEST_NUMBER:
            raise ValueError("a number is too long")
        if not digit & _MORE:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return numbers


def _original(table: Any, source: int, line: int, column: int) -> Original:
    if min(source, line, column) < 0:
        raise ValueError("a place is negative")
    contents = table.get("sourcesContent") or ()
    content = contents[source] if source < len(contents) else None
    code = "".join(re.split(r"\r\n|\r|\n", content)[line : line + 1]) if content else ""
    root, name = table.get("sourceRoot") or "", table["sources"][source] or ""
    ignored = table.get("ignoreList") or table.get("x_google_ignoreList") or ()
    path = f"{root.rstrip('/')}/{name}" if root else str(name)
    return Original(path, line, column, code, source in ignored)
