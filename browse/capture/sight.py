"""Which nodes of a document a person cannot see, going by boxes and styles alone."""

from enum import IntEnum
from math import inf
from typing import NamedTuple

from browse.capture import clipping
from browse.capture import dom as styles
from browse.capture.clipping import CLIPS, EVERYWHERE, NOWHERE, THINNEST, Rect, overlap
from browse.capture.dom import TEXT, Dom


class Why(IntEnum):
    SEEN = 0
    EMPTY = 1  # it takes no room, so what it holds decides
    TRANSPARENT = 2
    SHUT = 3  # it is inside something of no size
    OUTSIDE = 4  # of the page, or of an ancestor that clips


class _Kind(NamedTuple):
    """What one set of computed styles does."""

    transparent: bool
    inkless: bool
    position: str
    inline: bool
    overflow: tuple[str, str] | None
    shapes: tuple[str, ...]


class _Room(NamedTuple):
    """Where an element's children can be seen. Positioned ones escape some of the clipping."""

    flow: Rect
    absolute: Rect
    fixed: Rect
    transparent: bool = False


_NEED_ROOM = frozenset(("input", "select", "textarea", "button", "iframe"))
# A grid moves its header and pinned columns along with its body, and a list follows the keys.
_MOVED_BY_SCRIPT = frozenset("tr td th row cell gridcell columnheader rowheader option".split())
_NEAR = 3  # levels


def unseen(dom: Dom, wheeled: set[int]) -> dict[int, Why]:
    """The outermost nodes of which nothing shows. `wheeled` are those that listen to the wheel."""
    verdicts = _Survey(dom, wheeled).run()
    if max(verdicts, default=Why.SEEN) <= Why.EMPTY:
        return {}
    parents = dom.parents
    for index in range(len(verdicts) - 1, 0, -1):
        own, parent = verdicts[index], parents[index]
        if own is Why.SEEN or (own is not Why.EMPTY and verdicts[parent] is Why.EMPTY):
            verdicts[parent] = own
    return {
        index: why
        for index, why in enumerate(verdicts)
        if why > Why.EMPTY and verdicts[parents[index]] is Why.SEEN
    }


class _Survey:
    def __init__(self, dom: Dom, wheeled: set[int]) -> None:
        self._dom = dom
        self._wheeled = wheeled
        self._kinds = {each: self._kind(each) for each in set(dom.boxes.styles) if each}
        self._verdicts = [Why.SEEN, *[Why.EMPTY] * (len(dom.ids) - 1)]
        roots = [each for each in dom.tagged("html", "body") if each in dom.box_of]
        cut = any(dom.style(each, styles.OVERFLOW_X) in CLIPS for each in roots)
        # A wide page that reads from the right reaches to the left of its origin.
        left = min(0, dom.viewport[2] - dom.viewport[0] - dom.width)
        page = (left, 0, dom.viewport[2] if cut else inf, inf)
        self._open = _Room(page, page, dom.viewport)
        self._roots = set(roots)

    def _kind(self, numbers: tuple[int, ...]) -> _Kind:
        style = [self._dom.strings[number] for number in numbers]
        position, inline = style[styles.POSITION], style[styles.DISPLAY] == "inline"
        overflow = style[styles.OVERFLOW_X], style[styles.OVERFLOW]
        clip = style[styles.CLIP] if position in styles.FLOATING else ""
        return _Kind(
            clipping.is_transparent(style[styles.OPACITY], style[styles.FILTER]),
            clipping.is_inkless(style[styles.COLOR]),
            position,
            inline and position == "static",
            None if inline or overflow == ("visible", "visible") else overflow,
            tuple(shape for shape in (clip, style[styles.CLIP_PATH]) if "(" in shape),
        )

    def run(self) -> list[Why]:
        dom, verdicts, kinds = self._dom, self._verdicts, self._kinds
        box_of, bounds, box_styles, types = (
            dom.box_of,
            dom.boxes.bounds,
            dom.boxes.styles,
            dom.types,
        )
        rooms = [self._open] * len(verdicts)
        for index, parent in enumerate(dom.parents[1:], 1):
            room = rooms[index] = rooms[parent]
            if (box := box_of.get(index)) is None or (kind := kinds.get(box_styles[box])) is None:
                continue
            if types[index] == TEXT:
                verdicts[index] = self._text(index, kind, room)
                continue
            x, y, width, height = bounds[box]
            rect = x, y, x + width, y + height
            within = room.flow
            if kind.position != "static" or kind.transparent or kind.overflow or kind.shapes:
                within, room = self._styled(index, kind, rect, room)
                rooms[index] = room
            if room.transparent:
                verdicts[index] = Why.TRANSPARENT
            elif within is NOWHERE:
                verdicts[index] = Why.SHUT
            elif width < 1 or height < 1:
                verdicts[index] = Why.SHUT if dom.tag(index) in _NEED_ROOM else Why.EMPTY
            elif x < within[2] and y < within[3] and rect[2] > within[0] and rect[3] > within[1]:
                verdicts[index] = Why.SEEN
            elif kind.inline and verdicts[parent] is Why.SEEN and rect[2] > 0:
                verdicts[index] = Why.SEEN  # an ellipsis takes no word out of a sentence
            elif verdicts[parent] <= Why.EMPTY and self._is_moved_by_script(index):
                verdicts[index], rooms[index] = Why.SEEN, _Room(EVERYWHERE, EVERYWHERE, room.fixed)
            else:
                verdicts[index] = Why.OUTSIDE
        return verdicts

    def _text(self, index: int, kind: _Kind, room: _Room) -> Why:
        dom = self._dom
        if not dom.text(index):
            return Why.EMPTY
        if room.transparent or (kind.inkless and self._has_no_other_ink(index)):
            return Why.TRANSPARENT
        if room.flow is NOWHERE:
            return Why.SHUT
        # Text that is moved out of its own box has most often made way for a picture of it.
        if (holder := self._verdicts[dom.parents[index]]) is Why.SEEN:
            return holder
        x, y, width, height = dom.bounds(index)
        if height < 1 or width < 1:
            return Why.SHUT if height < 1 or any(map(str.isalnum, dom.text(index))) else Why.EMPTY
        return (
            Why.OUTSIDE
            if overlap(room.flow, (x, y, x + width, y + height)) is NOWHERE
            else Why.SEEN
        )

    def _has_no_other_ink(self, text: int) -> bool:
        """A gradient may fill the letters, or they may lie over a picture of themselves."""
        dom = self._dom
        return not any(
            dom.style(each, styles.BACKGROUND) not in ("", "none")
            or dom.style(each, styles.POSITION) == "absolute"
            for each in dom.nearest_ancestors(text, _NEAR)
        )

    def _styled(self, index: int, kind: _Kind, rect: Rect, room: _Room) -> tuple[Rect, _Room]:
        """Where the element itself can be seen, and the room of its children."""
        dom = self._dom
        if kind.position in styles.FLOATING:
            if dom.tag(index) == "dialog" or "popover" in dom.attributes(index):
                room = self._open  # the top layer
        _, absolute, fixed, transparent = room
        transparent = transparent or kind.transparent
        within = {"absolute": absolute, "fixed": fixed}.get(kind.position, room.flow)
        width, height = rect[2] - rect[0], rect[3] - rect[1]
        if any(clipping.is_cut_away(shape, width, height) for shape in kind.shapes):
            return NOWHERE, _Room(NOWHERE, NOWHERE, NOWHERE, transparent)
        flow = within
        if kind.position == "fixed" and overlap(within, rect) is not NOWHERE:
            flow = self._open.flow  # a script may scroll the page by moving what is inside
        if kind.overflow and index not in self._roots:
            flow = self._inside(index, kind.overflow, rect, flow)
            if flow is NOWHERE and overlap(within, rect) is not NOWHERE:
                within = NOWHERE
        absolute = absolute if kind.position == "static" else flow
        return within, _Room(flow, absolute, fixed, transparent)

    def _inside(self, index: int, overflow: tuple[str, str], rect: Rect, within: Rect) -> Rect:
        edges = list(EVERYWHERE)
        for axis, how in enumerate(overflow):
            if how != "visible":
                edges[axis], edges[axis + 2] = rect[axis], rect[axis + 2]
                if rect[axis + 2] - rect[axis] < THINNEST:
                    return NOWHERE
        shown = overlap(within, (edges[0], edges[1], edges[2], edges[3]))
        if shown is NOWHERE:
            return NOWHERE
        wheeled = self._wheeled and not self._wheeled.isdisjoint(
            (index, index + 1, *self._dom.nearest_ancestors(index, _NEAR - 1))
        )
        edges = list(shown)
        for axis, how in enumerate(overflow):
            if how != "visible" and (wheeled or how not in CLIPS):
                edges[axis], edges[axis + 2] = -inf, inf
        return edges[0], edges[1], edges[2], edges[3]

    def _is_moved_by_script(self, index: int) -> bool:
        dom = self._dom
        if dom.role(index) not in _MOVED_BY_SCRIPT:
            return False
        boxed = (each for each in dom.ancestors(index) if self._verdicts[each] is not Why.EMPTY)
        return self._verdicts[next(boxed)] is Why.SEEN
