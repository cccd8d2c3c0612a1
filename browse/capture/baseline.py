"""A document as it was last read whole, indexed for comparing small parts with it."""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from msgspec import structs

from a11y.tree.payload import Layout
from browse.capture import dom_changes, skeleton
from browse.capture.dom import OVERFLOW_X, POSITION, Dom
from browse.capture.skeleton import Item
from browse.capture.tally import Tally
from browse.errors import ProtocolError
from browse.page.frames import Frame
from browse.page.tab import Tab

_MOST_SHEETS = 20


async def mark(tab: Tab, frame: Frame, elements: int) -> int:
    """Has the page note what is touched from now on. Returns the mark's number, or else 0."""
    found: int | list[str] = await frame.run("mark", None, elements)
    if isinstance(found, int):
        return found
    requests = tab.network.requests.values()
    failed = {each.url for each in requests if each.failure or each.status >= 400}
    texts = dict.fromkeys(failed.intersection(found), "")
    for address in [*{*found} - failed][:_MOST_SHEETS]:
        with suppress(ProtocolError):
            sheet = await frame.session.call(
                "Page.getResourceContent", frameId=frame.id, url=address
            )
            texts |= {} if sheet["base64Encoded"] else {address: sheet["content"]}
    return int(await frame.run("mark", texts, elements))


class Baseline:
    def __init__(self, number: int, dom: Dom, layout: Layout, tally: Tally) -> None:
        self.number, self.dom, self.tally = number, dom, tally
        self.layout = structs.replace(layout, frames={})
        self.ids: list[int] = []  # the DOM id for each of the script's own numbers; it grows
        # For each node, the innermost element around it that stays in place in the window.
        self.fixed = {
            i: top for top in sorted(dom.styled(POSITION, "fixed")) for i in dom.family(top)
        }
        self._clipping = sorted(dom.styled(OVERFLOW_X, "hidden", "clip", "auto", "scroll"))
        self._items: dict[int, Item] = {}
        self._edges: dict[int, tuple[Sequence[float], Sequence[int]]] = {}

    def item(self, index: int) -> Item:
        if (item := self._items.get(index)) is None:
            item = self._items[index] = skeleton.item_of(self.dom, index)
        return item

    def has_clipping_in(self, indexes: range) -> bool:
        first, stop = (bisect_left(self._clipping, at) for at in (indexes.start, indexes.stop))
        return first < stop

    def with_an_edge_between(self, side: int, one: float, other: float) -> Sequence[int]:
        """The nodes whose left, top, right or bottom edge, by its number, lies there."""
        if side not in self._edges:
            axis, is_far = side % 2, side // 2
            boxes = self.dom.boxes
            edges = [box[axis] + is_far * box[axis + 2] for box in boxes.bounds]
            drawn = (at for at, box in enumerate(boxes.bounds) if box[2] and box[3])
            order = sorted(drawn, key=edges.__getitem__)
            nodes = array("i", map(boxes.node_index.__getitem__, order))
            self._edges[side] = array("f", map(edges.__getitem__, order)), nodes
        places, indexes = self._edges[side]
        return indexes[bisect_left(places, min(one, other)) : bisect_right(places, max(one, other))]

    @cached_property
    def referrers(self) -> dict[str, list[int]]:
        """By the id that they name."""
        found = defaultdict(list)
        for index, attributes in self.dom.with_attributes.items():
            for name in dom_changes.references(attributes):
                found[name].append(index)
        return dict(found)
