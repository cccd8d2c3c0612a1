"""The places in a patchwork where the layout facts may differ from the baseline's."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, partial
from itertools import takewhile

from browse.capture import clipping, concealed
from browse.capture.dom import (
    COLOR,
    DISPLAY,
    ELEMENT,
    FILTER,
    FLOATING,
    OPACITY,
    OVERFLOW,
    OVERFLOW_X,
    POSITION,
)
from browse.capture.patchwork import SLACK, Patchwork, Shift, Stretch, is_apart, shift_of
from browse.capture.skeleton import Item, Unfit

_Line = tuple[int, float, float]  # the side of a box that it cuts off by; where it was, and is


def find(work: Patchwork) -> set[int]:
    _check_columns(work)
    found = {*_edited(work), *_restructured(work), *_crossing(work)}
    if work.baseline.layout.undrawn:  # a pane's undrawn rows are reckoned from all that it has
        panes = {*map(work.places.get, work.baseline.layout.scrollable)}
        around = {above for place in found for above in work.ancestors(place) if above in panes}
        found.update(*map(work.family, around))
    return found


def _edited(work: Patchwork) -> Iterator[int]:
    baseline, index_of = work.baseline, work.baseline.dom.index_of
    for now in [*work.told.values()][1:]:
        was = baseline.item(index_of[now.id]) if now.id in index_of else None
        if was is None or was._replace(bounds=now.bounds) != now:
            yield work.places[now.id]
        elif now.styles and not (now.id in work.holders and _is_plain(now)):
            if is_apart(was.bounds[2:], now.bounds[2:]) or _has_moved_within(work, was, now):
                yield work.places[now.id]


def _is_plain(holder: Item) -> bool:
    """It may grow with what is in it, and nothing depends on that."""
    return holder.styles is not None and holder.styles[POSITION] != "fixed"


def _has_moved_within(work: Patchwork, was: Item, now: Item) -> bool:
    """Apart from its parent. Text flows, and tells of that by its size."""
    if now.type != ELEMENT:
        return False
    parent = next(each for each in work.above(now.parent) if each.styles is not None)
    then = work.baseline.dom.bounds(work.baseline.dom.index_of.get(parent.id, 0))
    return is_apart(shift_of(was.bounds, now.bounds), shift_of(then, parent.bounds))


def _restructured(work: Patchwork) -> Iterator[int]:
    """Where a node does not follow the one that it followed."""
    dom, following = work.baseline.dom, 0
    for start, piece in zip(work.starts, work.pieces, strict=True):
        if isinstance(piece, Stretch):
            indexes = piece.indexes
        else:
            indexes = range(index := dom.index_of.get(piece.id, -2), index + 1)
        if indexes.start != following:
            yield from (max(0, start - 1), start)
        following = indexes.stop
    if following != len(dom.ids):
        yield work.size - 1


def _crossing(work: Patchwork) -> Iterator[int]:
    """The untouched nodes that have passed an edge of the page, or of something that clips."""
    dom = work.baseline.dom
    passing = cache(partial(_passing, work))
    for start, stretch in work.stretches:
        indexes, parent, shift = stretch
        # What is placed from an ancestor's corner moves either with that or with its siblings.
        for each in {shift, _shift_of_anchor(work, parent)}:
            found = passing(parent, round(each[0]), round(each[1]))
            for index in found[
                bisect_left(found, indexes.start) : bisect_left(found, indexes.stop)
            ]:
                if work.stays_in_view(index, stretch):
                    continue
                family = takewhile(indexes.__contains__, (index, *dom.ancestors(index)))
                placed = [i for i in family if dom.style(i, POSITION) not in ("static", "")]
                if placed and placed[-1] > indexes.start:
                    if dom.style(placed[-1], POSITION) == "absolute":
                        raise Unfit
                if each == shift:
                    yield start + index - indexes.start


def _shift_of_anchor(work: Patchwork, parent: int) -> Shift:
    dom = work.baseline.dom
    for each in work.above(parent):
        if each.styles and each.styles[POSITION] != "static":
            return shift_of(dom.bounds(dom.index_of[each.id]), each.bounds)
    return 0, 0


def _passing(work: Patchwork, parent: int, *shift: int) -> list[int]:
    """The nodes that would pass an edge if they were in this parent and moved so."""
    baseline, found = work.baseline, set[int]()
    for side, was, now in _lines_around(work, parent):
        if abs(now - shift[side % 2] - was) > SLACK:
            found.update(baseline.dom.with_an_edge_between(side, was, now - shift[side % 2]))
    if shift[1]:
        fold = concealed.first_screen(baseline.dom)
        near = baseline.dom.with_an_edge_between(1, fold, fold - shift[1])
        found.update(index for index in near if _is_faded(work, index))
    return sorted(found)


def _is_faded(work: Patchwork, index: int) -> bool:
    """Below the first screen, it is taken to wait for the page to be scrolled."""
    dom = work.baseline.dom
    if dom.style(index, POSITION) in FLOATING and dom.types[index] == ELEMENT:
        return False
    is_transparent = clipping.is_transparent(dom.style(index, OPACITY), dom.style(index, FILTER))
    return is_transparent or clipping.is_inkless(dom.style(index, COLOR))


def _lines_around(work: Patchwork, parent: int) -> Iterator[_Line]:
    dom = work.baseline.dom
    for axis, which in enumerate((OVERFLOW_X, OVERFLOW)):
        for now in work.above(parent):
            if not now.styles or now.name.lower() in ("html", "body"):
                continue
            was = dom.bounds(dom.index_of[now.id])
            if now.styles[which] in clipping.CLIPS:
                yield axis + 2, was[axis], now.bounds[axis]
                yield axis, was[axis] + was[axis + 2], now.bounds[axis] + now.bounds[axis + 2]
            elif now.styles[which] != "visible":
                break  # all that is in it can be scrolled to
        else:
            yield axis + 2, 0, 0
            yield from [(0, dom.viewport[2], dom.viewport[2] + work.scrolled[0])] * (axis == 0)


def _check_columns(work: Patchwork) -> None:
    """Columns of other widths change nothing in the untouched rows, unless they are cut off."""
    baseline, dom = work.baseline, work.baseline.dom
    for index in work.reshaped:
        tables = (i for i in dom.ancestors(index) if dom.style(i, DISPLAY).endswith("table"))
        table = next(tables, dom.parents[index])
        if (now := work.told.get(dom.ids[table])) is None:
            continue
        right = max(dom.rect(table)[2], now.bounds[0] + now.bounds[2])
        clips = (each for each in work.above(now.id) if each.styles)
        edges = [
            dom.viewport[2] if each.name.lower() in ("html", "body") else sum(each.bounds[::2])
            for each in clips
            if each.styles and each.styles[OVERFLOW_X] in clipping.CLIPS
        ]
        if right > min(edges, default=right) + SLACK or baseline.has_clipping_in(dom.below(table)):
            raise Unfit
