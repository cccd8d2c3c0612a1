"""Cutting a line that is too long for the budget."""

from collections.abc import Callable

from a11y.lines.line import Line, Part, words_of
from a11y.tree.node import Node


def width(part: Part) -> int:
    return len(words_of(part)) + 1


def after(line: Line, skip: int) -> Line:
    """The line from character `skip` on. The rest of a control that was cut is plain text."""
    parts: list[Part] = []
    for part in line.parts:
        if skip <= 0:
            parts.append(part)
        elif skip < width(part) and (rest := words_of(part)[skip:]).strip():
            parts.append(rest if line.kind == "code" else rest.strip())
        skip -= width(part)
    if len(parts) > 1 and isinstance(parts[0], str) and isinstance(parts[1], str):
        parts[:2] = [f"{parts[0]} {parts[1]}"]
    tail = line.with_parts(parts, line.children)
    tail.kind, tail.level = "code" if line.kind == "code" else "text", 0
    return tail


def start(line: Line, length: int) -> tuple[Line, int]:
    """The line up to about `length` characters, and how many characters that really is."""
    parts: list[Part] = []
    taken = 0
    for part in line.parts:
        if taken + width(part) <= length:
            parts.append(part)
            taken += width(part)
            continue
        if isinstance(part, str) or (isinstance(part, Node) and not parts):
            piece, used = _start_of(part, max(1, length - taken))
            parts.append(piece)
            taken += used
        break
    return line.with_parts(parts or line.parts[:1]), taken or 1


def fitting(line: Line, fits: Callable[[Line], bool]) -> tuple[Line, int]:
    """The longest start of the line that `fits`; at least one character."""
    low, high = 1, 64
    while high < line.length() and fits(start(line, high)[0]):
        low, high = high, high * 2
    while high - low > 1 + low // 16:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(start(line, middle)[0]) else (low, middle)
    return start(line, low)


def _start_of(part: str | Node, length: int) -> tuple[Part, int]:
    words = words_of(part)
    space = words.rfind(" ", length // 2, length + 1)
    end = space if space > 0 else length
    if isinstance(part, str):
        return words[:end], end
    short = part.bare_copy()
    short.options, short.error, short.url = (), "", ""
    if end <= len(part.name):
        short.name, short.value = part.name[:end], ""
        return short, end
    offset = len(part.name) + bool(part.name)
    short.value = part.value[: end - offset]
    return short, offset + len(short.value) or 1
