"""A document as it is now: what a script has told of, between stretches of the old one."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple

from browse.capture import skeleton
from browse.capture.baseline import Baseline
from browse.capture.dom import DISPLAY, ELEMENT, FILL, Box
from browse.capture.skeleton import Item, Told, ToldNode, Unfit

Reach = Literal["whole", "alone", "spread"]  # see touches.js
Shift = tuple[float, float]

SLACK = 0.6  # pixels; far down a page, positions are rounded
_WORTH_A_ROUND = 100  # nodes; fewer are asked for at once, and not a level at a time
_ROWS = ("table-row", "table-header-group", "table-footer-group")  # and what starts so


class Stretch(NamedTuple):
    """Siblings that nothing has touched, with all that is in them."""

    indexes: range  # in the baseline
    parent: int  # its DOM id
    shift: Shift


class Patchwork:
    """A node's place is its number in the order of the flat tree, like a snapshot's index."""

    def __init__(self, baseline: Baseline, told: Told, pseudos: dict[int, list[Item]]) -> None:
        self.baseline, self.frame = baseline, told.frame
        self.pieces: list[Item | Stretch] = []
        self.starts: list[int] = []  # the place of each
        self.size = 0
        self.places: dict[int, int] = {}  # of the nodes that were told, by their ids
        self.told: dict[int, Item] = {}
        self.wanted: dict[int, Reach] = {}  # what the script must open, by its own numbers
        self.reshaped: set[int] = set()  # rows and cells of another width, by their indexes
        self._ends: dict[int, int] = {}
        self._join(told, pseudos)
        self.stretches = [
            (start, each)
            for start, each in zip(self.starts, self.pieces, strict=True)
            if isinstance(each, Stretch)
        ]
        self._firsts = [each.indexes.start for _, each in self.stretches]
        if self._firsts != sorted(self._firsts):
            raise Unfit
        parents = {stretch.parent for _, stretch in self.stretches}
        self.holders = {each.id for parent in parents for each in self.above(parent)}
        self._want_the_restyled(told)

    def _join(self, told: Told, pseudos: dict[int, list[Item]]) -> None:
        last_child: dict[int, ToldNode] = {}
        for node, item in zip(
            told.nodes, skeleton.items_as_told(told, self.baseline.ids), strict=True
        ):
            if node.after_gap:
                self._add_gap(last_child[node.parent], node, told.nodes[node.parent])
            last_child[node.parent] = node
            if not node.type:
                self._add_measured(node, item.parent)
                continue
            for each in (item, *pseudos.get(item.id, ())):
                self.places[each.id], self.told[each.id] = self.size, each
                self._add(each, 1)
        for start, piece in zip(self.starts[::-1], self.pieces[::-1], strict=True):
            if isinstance(piece, Stretch):
                self._ends.setdefault(piece.parent, start + len(piece.indexes))
            else:
                self._ends.setdefault(piece.parent, self._ends.setdefault(piece.id, start + 1))

    def _add(self, piece: Item | Stretch, size: int) -> None:
        self.pieces.append(piece)
        self.starts.append(self.size)
        self.size += size

    def _index(self, node: ToldNode, parent: int) -> int:
        """Of a node that must not have moved."""
        dom = self.baseline.dom
        index = dom.index_of.get(self.baseline.ids[node.number])
        if index is None or dom.ids[dom.parents[index]] != parent:
            raise Unfit
        return index

    def _add_measured(self, node: ToldNode, parent: int) -> None:
        dom, index = self.baseline.dom, self._index(node, parent)
        was, now, family = dom.bounds(index), node.bounds, dom.family(index)
        is_as_wide, is_as_high = _agreement(was, now or was)
        if (now is not None) != (index in dom.box_of):
            self.wanted[node.number] = "whole"
        elif is_as_high and not is_as_wide and dom.style(index, DISPLAY).startswith(_ROWS):
            self.reshaped.add(index)
        elif not (is_as_wide and is_as_high):
            # A rule may ask for a container's width.
            is_alone = is_as_wide and len(family) > _WORTH_A_ROUND
            is_alone |= dom.style(index, DISPLAY).startswith(("table", "inline-table"))
            self.wanted[node.number] = "alone" if is_alone else "whole"
        self._add(Stretch(family, parent, shift_of(was, now or was)), len(family))

    def _add_gap(self, before: ToldNode, after: ToldNode, holder: ToldNode) -> None:
        """Those in it are taken to be as they were, if the two around it have moved alike."""
        dom, parent = self.baseline.dom, self.baseline.ids[holder.number]
        first, last = (self._index(each, parent) for each in (before, after))
        if not (indexes := range(dom.family(first).stop, last)):
            raise Unfit
        edges = [(dom.bounds(i), each.bounds) for i, each in ((first, before), (last, after))]
        shifts = [shift_of(was, now) for was, now in edges if now]
        are_rows = dom.style(first, DISPLAY).startswith(_ROWS)
        is_alike = len(shifts) == 2 and not is_apart(*shifts)
        if not (is_alike and all(are_rows or _agreement(was, now or was)[0] for was, now in edges)):
            self.wanted[holder.number] = "spread"
        self._add(Stretch(indexes, parent, shifts[0] if shifts else (0, 0)), len(indexes))

    def _want_the_restyled(self, told: Told) -> None:
        """What is in them may have inherited something."""
        baseline = self.baseline
        for node in told.nodes[1:]:
            if (dom_id := baseline.ids[node.number]) not in self.holders:
                continue
            if (index := baseline.dom.index_of.get(dom_id)) is None:
                raise Unfit
            was, now = baseline.item(index), self.told[dom_id]
            if _felt(was) != _felt(now):
                self.wanted[node.number] = "whole"
            elif now.styles and now.styles[DISPLAY] == "table-cell":
                self.reshaped.update([index] * (not _agreement(was.bounds, now.bounds)[0]))

    def above(self, dom_id: int) -> Iterator[Item]:
        """A node that was told, and its ancestors."""
        while item := self.told.get(dom_id):
            yield item
            dom_id = item.parent

    def place_of(self, index: int) -> int | None:
        """Of one of the baseline's nodes, unless it has gone."""
        if (at := bisect_right(self._firsts, index) - 1) >= 0:
            start, stretch = self.stretches[at]
            if index in stretch.indexes:
                return start + index - stretch.indexes.start
        return self.places.get(self.baseline.dom.ids[index])

    def index_at(self, place: int) -> int | None:
        """None for a node that was told."""
        piece, offset = self._piece_at(place)
        return piece.indexes[offset] if isinstance(piece, Stretch) else None

    def _piece_at(self, place: int) -> tuple[Item | Stretch, int]:
        at = bisect_right(self.starts, place) - 1
        return self.pieces[at], place - self.starts[at]

    def family(self, place: int) -> range:
        piece, offset = self._piece_at(place)
        if isinstance(piece, Item):
            return range(place, self._ends[piece.id])
        return range(place, place + len(self.baseline.dom.family(piece.indexes[offset])))

    def ancestors(self, place: int) -> Iterator[int]:
        piece, offset = self._piece_at(place)
        if isinstance(piece, Stretch):
            index = piece.indexes[offset]
            for above in self.baseline.dom.ancestors(index):
                if above not in piece.indexes:
                    break
                yield place - index + above
        yield from (self.places[each.id] for each in self.above(piece.parent))

    def item(self, place: int) -> Item:
        piece, offset = self._piece_at(place)
        if isinstance(piece, Item):
            return piece
        item = self.baseline.item(index := piece.indexes[offset])
        across, down = self.scrolled if self.stays_in_view(index, piece) else piece.shift
        if item.styles is None or not (across or down):
            return item
        x, y, width, height = item.bounds
        return item._replace(bounds=(x + across, y + down, width, height))

    def stays_in_view(self, index: int, stretch: Stretch) -> bool:
        return self.baseline.fixed.get(index, 0) > stretch.indexes.start

    @property
    def scrolled(self) -> Shift:
        left, top, _, _ = self.baseline.dom.viewport
        return self.frame[1] - left, self.frame[2] - top

    def replaced(self) -> Iterator[range]:
        """The baseline's indexes that are in no stretch: they were told anew, or have gone."""
        start = 0
        for _, stretch in self.stretches:
            yield range(start, stretch.indexes.start)
            start = stretch.indexes.stop
        yield range(start, len(self.baseline.dom.ids))


def shift_of(was: Box, now: Box) -> Shift:
    return now[0] - was[0], now[1] - was[1]


def is_apart(one: Shift, other: Shift) -> bool:
    return abs(one[0] - other[0]) > SLACK or abs(one[1] - other[1]) > SLACK


def _agreement(was: Box, now: Box) -> tuple[bool, bool]:
    return abs(was[2] - now[2]) <= SLACK, abs(was[3] - now[3]) <= SLACK


def _felt(item: Item) -> object:
    if item.styles is None or item.type != ELEMENT:
        return None
    return item.styles[:FILL] + item.styles[FILL + 1 :]
