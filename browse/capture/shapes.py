"""Tells a tick and a cross by their outline, when nothing in an SVG's markup names it."""

import re
from functools import lru_cache
from itertools import pairwise
from math import dist

from browse.capture.dom import Dom

Point = tuple[float, float]

# Strokes within a square of side 1, with y downward.
_TEMPLATES: dict[str, list[tuple[Point, Point]]] = {
    "check": [((0, 0.55), (0.35, 1)), ((0.35, 1), (1, 0))],
    "cross": [((0, 0), (1, 1)), ((1, 0), (0, 1))],
}
_TOLERANCE = 0.23
_STEPS = 4
_LONGEST_PATH = 2000  # characters
_MOST_NODES = 12
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
_COMMAND = re.compile(r"([mlhvcsqtaz])([^mlhvcsqtaz]*)", re.IGNORECASE)
_ARC = re.compile(
    r"[\s,]*".join([f"(?>{_NUMBER.pattern})"] * 3 + ["[01]"] * 2 + [f"((?>{_NUMBER.pattern}))"] * 2)
)
_ARGUMENTS = {"m": 2, "l": 2, "t": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "a": 2}


def word_for(dom: Dom, svg: int) -> str:
    paths = tuple(filter(None, (_data(dom, each) for each in dom.below(svg)[:_MOST_NODES])))
    return _word(paths) if sum(map(len, paths)) <= _LONGEST_PATH else ""


@lru_cache(maxsize=512)  # a table draws the same icon in every row
def _word(paths: tuple[str, ...]) -> str:
    strokes = sorted((each for data in paths for each in _path(data)), key=_size, reverse=True)
    # A ring or a square may frame it, and a filled one has an inner edge too.
    found = (_match(strokes[skip:]) for skip in range(min(3, len(strokes))))
    return next(filter(None, found), "")


def _data(dom: Dom, index: int) -> str:
    """Any of the straight shapes, written as a path."""
    tag, attributes = dom.tag(index), dom.attributes(index)
    if tag == "line":
        return "M" + " ".join(attributes.get(name, "0") for name in ("x1", "y1", "x2", "y2"))
    if tag in ("polyline", "polygon"):
        return "M" + attributes.get("points", "") + "z" * (tag == "polygon")
    return attributes.get("d", "") if tag == "path" else ""


def _path(data: str) -> list[list[Point]]:
    """The corners of each subpath. A curve counts as the line between its ends."""
    strokes: list[list[Point]] = []
    x = y = 0.0
    for letter, rest in _COMMAND.findall(data):
        kind = letter.lower()
        if kind == "z":
            if strokes:
                x, y = strokes[-1][0]
                strokes[-1].append((x, y))
            continue
        words = (
            [n for end in _ARC.findall(rest) for n in end] if kind == "a" else _NUMBER.findall(rest)
        )
        numbers, count = list(map(float, words)), _ARGUMENTS[kind]
        for end in range(count, len(numbers) + 1, count):
            base = (x, y) if letter.islower() else (0, 0)
            if kind != "v":
                x = base[0] + numbers[end - min(2, count)]
            if kind != "h":
                y = base[1] + numbers[end - 1]
            if not strokes or (kind == "m" and end == count):
                strokes.append([])
            strokes[-1].append((x, y))
    return [stroke for stroke in strokes if len(stroke) > 1]


def _size(stroke: list[Point]) -> float:
    xs, ys = zip(*stroke, strict=True)
    return float(max(xs) - min(xs) + max(ys) - min(ys))


def _along(start: Point, end: Point, steps: int) -> list[Point]:
    (x, y), (right, down) = start, (end[0] - start[0], end[1] - start[1])
    return [(x + right * at / steps, y + down * at / steps) for at in range(steps + 1)]


def _match(strokes: list[list[Point]]) -> str:
    points = [p for stroke in strokes for ends in pairwise(stroke) for p in _along(*ends, _STEPS)]
    xs, ys = zip(*points, strict=True)
    left, top = min(xs), min(ys)
    width, height = max(xs) - left, max(ys) - top
    if not 0 < height * 0.8 <= width <= height * 1.8:
        return ""
    drawn = [((x - left) / width, (y - top) / height) for x, y in points]
    for word, lines in _TEMPLATES.items():
        model = [point for ends in lines for point in _along(*ends, _STEPS * 2)]
        if _is_near(drawn, model) and _is_near(model, drawn):
            return word
    return ""


def _is_near(points: list[Point], others: list[Point]) -> bool:
    return all(any(dist(point, other) <= _TOLERANCE for other in others) for point in points)
