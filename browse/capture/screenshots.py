"""Pictures of the viewport, the whole page or one element."""

import asyncio
import base64
from contextlib import suppress
from typing import NamedTuple

from a11y.tree.node import Node
from browse.capture.camera import Look
from browse.capture.covering import showing_secrets
from browse.capture.dom import STYLES, read_snapshot
from browse.errors import ActionFailed, ProtocolError
from browse.page.element import Element
from browse.page.geometry import Point, box_on_screen
from browse.page.tab import Tab
from browse.redaction import Secrets

TALLEST = 16_384  # pixels; Chrome cannot paint more at once
MOST_MARKS = 300
_MOST_MEASURED = 3000


class Area(NamedTuple):
    """In pixels from the document's top left corner."""

    x: float
    y: float
    width: float
    height: float

    def touches(self, other: "Area") -> bool:
        across = self.x < other.x + other.width and other.x < self.x + self.width
        return across and self.y < other.y + other.height and other.y < self.y + self.height


async def areas(tab: Tab) -> tuple[Area, Area]:
    """The viewport and the whole page."""
    metrics = await tab.session.call("Page.getLayoutMetrics")
    view, page = metrics["cssLayoutViewport"], metrics["cssContentSize"]
    width, height = await tab.frames.main.run("viewport")
    if tab.frames.main.is_on_a_phone:
        view = metrics["cssVisualViewport"]
        width, height = round(view["clientWidth"]), round(view["clientHeight"])
    whole = Area(0, 0, page["width"], page["height"])
    return Area(view["pageX"], view["pageY"], width, height), whole


async def beyond_the_main_pane(tab: Tab) -> int:
    """The pixels that a picture of the whole page lacks, because they scroll in a large pane."""
    return int(await tab.frames.main.run("beyondPane"))


async def area_of(tab: Tab, node: Node) -> Area:
    if frame := tab.frames.holding(node.key[0]):
        await (await Element.resolve(frame, node.key[1])).run("reveal")
        await tab.frames.main.run("paint")
    area = await _measure(tab, node.key, (await areas(tab))[0])
    if area is None:
        raise ActionFailed("that element takes no room on the page", "picture the viewport instead")
    return area


async def showing(tab: Tab, controls: list[Node], within: Area) -> list[tuple[Node, Area]]:
    """The controls that a picture of this area would show."""
    viewport = (await areas(tab))[0]
    measured = controls[:_MOST_MEASURED]
    boxes = await asyncio.gather(*(_measure(tab, node.key, viewport) for node in measured))
    pairs = zip(measured, boxes, strict=True)
    inside = [(node, box) for node, box in pairs if box and box.touches(within)]
    uncovered = await asyncio.gather(*(_is_uncovered(tab, node) for node, _ in inside))
    return [pair for pair, shows in zip(inside, uncovered, strict=True) if shows]


async def covers(tab: Tab, look: Look, secrets: Secrets) -> list[tuple[int, Area]]:
    """As marks with no uid."""
    viewport = (await areas(tab))[0]
    boxes = []
    for reading in look.readings:
        dom, frame = reading.dom, reading.frame
        if reading.revision and secrets.pattern:  # one may run from a changed part into another
            sent = await frame.session.send("DOMSnapshot.captureSnapshot", computedStyles=STYLES)
            dom = read_snapshot(sent)[frame.id]
        for dom_id in showing_secrets(dom, reading.tree.layout.passwords, secrets):
            boxes.append(await _measure(tab, (reading.tree.document, dom_id), viewport))
    return [(0, box) for box in boxes if box]


async def take(tab: Tab, area: Area, marks: list[tuple[int, Area]]) -> bytes:
    viewport = (await areas(tab))[0]
    beyond = area.y < viewport.y or area.y + area.height > viewport.y + viewport.height + 1
    main = tab.frames.main
    try:
        if marks:
            await main.run("drawMarks", [[uid, *box] for uid, box in marks])
        shot = await tab.session.call(
            "Page.captureScreenshot",
            clip={**area._asdict(), "scale": 1 / tab.emulator.pixel_ratio},
            captureBeyondViewport=beyond or area.width > viewport.width + 1,
        )
    finally:
        tab.emulator.restore_touch(tab.session)
        if marks and main.world is not None:
            main.start("clearMarks", executionContextId=main.world)
    return base64.b64decode(shot["data"])


async def _measure(tab: Tab, key: tuple[str, int], viewport: Area) -> Area | None:
    frame = tab.frames.holding(key[0])
    corners: tuple[Point, Point] | None = None
    with suppress(ProtocolError):
        corners = await box_on_screen(frame, key[1]) if frame else None
    if corners is None:
        return None
    (left, top), (right, bottom) = corners
    area = Area(left + viewport.x, top + viewport.y, right - left, bottom - top)
    return area if area.width >= 1 and area.height >= 1 else None


async def _is_uncovered(tab: Tab, node: Node) -> bool:
    with suppress(ProtocolError):
        if frame := tab.frames.holding(node.key[0]):
            return bool(await (await Element.resolve(frame, node.key[1])).run("isShowing"))
    return False
