"""Rectangles, and the styles that leave nothing of an element to see."""

import re
from math import inf

Rect = tuple[float, float, float, float]  # left, top, right, bottom

EVERYWHERE: Rect = (-inf, -inf, inf, inf)
NOWHERE: Rect = (inf, inf, -inf, -inf)
CLIPS = ("hidden", "clip")  # values of `overflow`
THINNEST = 3  # pixels; through less, as between two borders, nothing can be read
_FAINTEST = 0.05

_LENGTH = re.compile(r"(-?[\d.]+(?:e[-+]?\d+)?)(px|%)")
_FILTER = re.compile(r"opacity\(([\d.e-]+)\)")


def overlap(one: Rect, other: Rect) -> Rect:
    left, top = max(one[0], other[0]), max(one[1], other[1])
    right, bottom = min(one[2], other[2]), min(one[3], other[3])
    return (left, top, right, bottom) if right - left >= 1 and bottom - top >= 1 else NOWHERE


def area(rect: Rect) -> float:
    return 0 if rect is NOWHERE else (rect[2] - rect[0]) * (rect[3] - rect[1])


def is_transparent(opacity: str, filters: str) -> bool:
    return any(float(each) < _FAINTEST for each in (opacity or "1", *_FILTER.findall(filters)))


def is_inkless(colour: str) -> bool:
    return colour.startswith("rgba") and colour.endswith(", 0)")


def is_cut_away(shape: str, width: float, height: float) -> bool:
    """Whether a computed `clip` or `clip-path` has no area."""
    kind, _, rest = shape.partition("(")
    rest = rest.partition(" round ")[0].partition(" at ")[0]
    lengths = _LENGTH.findall(rest)
    if not lengths or "calc" in rest or "auto" in rest:
        return False

    def pixels(at: int, whole: float) -> float:
        number, unit = lengths[at]
        return float(number) * (whole / 100 if unit == "%" else 1)

    if kind == "rect" and len(lengths) == 4:
        return min(pixels(1, 0) - pixels(3, 0), pixels(2, 0) - pixels(0, 0)) < THINNEST
    if kind == "inset":
        bottom = 2 if len(lengths) > 2 else 0
        right = min(1, len(lengths) - 1)
        left = 3 if len(lengths) > 3 else right
        wide = width - pixels(left, width) - pixels(right, width)
        return min(wide, height - pixels(0, height) - pixels(bottom, height)) < 1
    if kind == "polygon":
        xs = [pixels(at, width) for at in range(0, len(lengths) - 1, 2)]
        ys = [pixels(at, height) for at in range(1, len(lengths), 2)]
        edges = (xs[at - 1] * ys[at] - xs[at] * ys[at - 1] for at in range(len(xs)))
        return abs(sum(edges)) < 2
    return kind in ("circle", "ellipse") and any(float(number) == 0 for number, _ in lengths)
