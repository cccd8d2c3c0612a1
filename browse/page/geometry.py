"""From a point in a frame to the point on the screen, through every frame above it."""

from typing import NamedTuple

from browse.page.element import Element
from browse.page.frames import Frame


class Point(NamedTuple):
    x: float
    y: float


class Blocked(NamedTuple):
    """In an ancestor frame, something else is at the point."""

    iframe: Element


async def on_screen(frame: Frame, point: Point, size: Point) -> Point | Blocked:
    """`size` is the frame's viewport. Mapping by corners allows for scaled and rotated frames."""
    while parent := frame.parent:
        point = _at(await _corners(frame), point.x / (size.x or 1), point.y / (size.y or 1))
        size = Point(*await parent.run("viewport"))
        if not parent.is_local_root:  # Chrome measures from the process's topmost frame
            across, down = _within(await _corners(parent), point)
            point = Point(across * size.x, down * size.y)
        iframe = await Element.resolve(parent, await frame.owner_id())
        if not await iframe.run("isHit", *point):
            return Blocked(iframe)
        frame = parent
    if frame.is_on_a_phone:
        left, top = await frame.run("panned")
        return Point(point.x - left, point.y - top)
    return point


async def box_on_screen(frame: Frame, dom_id: int) -> tuple[Point, Point] | None:
    """The top left and bottom right corners around an element."""
    quads = (await frame.session.call("DOM.getContentQuads", backendNodeId=dom_id))["quads"]
    points = [point for quad in quads for point in _points(quad)]
    while frame.parent:
        if frame.is_local_root:
            corners, (width, height) = await _corners(frame), await frame.run("viewport")
            points = [_at(corners, x / (width or 1), y / (height or 1)) for x, y in points]
        frame = frame.parent
    if not points:
        return None
    xs, ys = zip(*points, strict=True)
    return Point(min(xs), min(ys)), Point(max(xs), max(ys))


async def _corners(frame: Frame) -> list[Point]:
    assert frame.parent is not None
    owner, session = await frame.owner_id(), frame.parent.session
    model = (await session.call("DOM.getBoxModel", backendNodeId=owner))["model"]
    return _points(model["content"])


def _points(quad: list[float]) -> list[Point]:
    return list(map(Point, quad[::2], quad[1::2]))


def _at(corners: list[Point], across: float, down: float) -> Point:
    origin, right, _, below = corners
    return Point(
        origin.x + across * (right.x - origin.x) + down * (below.x - origin.x),
        origin.y + across * (right.y - origin.y) + down * (below.y - origin.y),
    )


def _within(corners: list[Point], point: Point) -> tuple[float, float]:
    """The inverse of `_at`."""
    origin, right, _, below = corners
    ax, ay = right.x - origin.x, right.y - origin.y
    bx, by = below.x - origin.x, below.y - origin.y
    x, y = point.x - origin.x, point.y - origin.y
    area = ax * by - ay * bx or 1
    return (x * by - y * bx) / area, (ax * y - ay * x) / area
