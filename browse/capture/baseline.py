"""A document as it was last read whole, indexed for comparing small parts with it."""

from bisect import bisect_left
from collections import defaultdict
from contextlib import suppress
from functools import cached_property

from msgspec import structs

from a11y.tree.payload import Layout
from browse.capture import dom_changes, skeleton
from browse.capture.clipping import CLIPS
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
        self._clipping = sorted(dom.styled(OVERFLOW_X, *CLIPS, "auto", "scroll"))
        self._items: dict[int, Item] = {}

    def item(self, index: int) -> Item:
        if (item := self._items.get(index)) is None:
            item = self._items[index] = skeleton.item_of(self.dom, index)
        return item

    def has_clipping_in(self, indexes: range) -> bool:
        first, stop = (bisect_left(self._clipping, at) for at in (indexes.start, indexes.stop))
        return first < stop

    @cached_property
    def referrers(self) -> dict[str, list[int]]:
        """By the id that they name."""
        found = defaultdict(list)
        for index, attributes in self.dom.with_attributes.items():
            for name in dom_changes.references(attributes):
                found[name].append(index)
        return dict(found)
