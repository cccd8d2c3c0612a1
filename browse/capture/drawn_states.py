"""The states of controls that have no role, from how they are drawn and what their classes say."""

import re

from a11y.tree.payload import HiddenInput, Layout
from browse.capture.dom import ELEMENT, Dom

_CHOSEN = re.compile(r"(?:is-|\S+--)?(?:active|selected|checked|current|on)", re.IGNORECASE)
_TRACK_HEIGHTS = range(12, 41)  # pixels
_MOST_PARTS = 4


def add_to(layout: Layout, dom: Dom, offered: dict[int, str]) -> None:
    for index in (index for index, role in offered.items() if role == "clickable"):
        if (is_on := _switch_position(dom, index)) is not None:
            layout.labels[dom.ids[index]] = HiddenInput("switch", ("checked",) * is_on)
        elif any(map(_CHOSEN.fullmatch, dom.attributes(index).get("class", "").split())):
            layout.chosen.add(dom.ids[index])


def _switch_position(dom: Dom, index: int) -> bool | None:
    """A switch is a small wordless track, with a knob at one of its ends."""
    left, _, width, height = dom.bounds(index)
    if round(height) not in _TRACK_HEIGHTS or not 1.5 <= width / height <= 2.6:
        return None
    parts = [each for each in dom.below(index) if dom.types[each] == ELEMENT]
    if len(parts) > _MOST_PARTS or dom.has_text(index):
        return None
    if any(dom.tag(each) not in ("div", "span", "::before", "::after") for each in parts):
        return None
    knobs = [box for box in map(dom.bounds, parts) if 0 < box[2] < 0.7 * width]
    if len(knobs) != 1 or abs(knobs[0][2] - knobs[0][3]) > 2 or knobs[0][3] < 0.55 * height:
        return None
    offset = knobs[0][0] + knobs[0][2] / 2 - (left + width / 2)
    if abs(offset) < 0.1 * width or any(map(dom.drawn_text, parts)):
        return None
    directions = (dom.attributes(each).get("dir") for each in dom.ancestors(index))
    return (offset > 0) != (next(filter(None, directions), "").lower() == "rtl")
