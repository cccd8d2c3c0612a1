"""What a page has and does not draw: a virtual grid's other rows and columns, and a PDF's text."""

from collections import Counter

from a11y.tree.payload import Layout
from browse.capture.dom import ELEMENT, Dom

_CELLS = frozenset(("td", "th", "cell", "gridcell", "columnheader", "rowheader"))
_FEWEST_ROWS = 3
_DEEPEST = 8  # levels between a pane and its rows


def add_to(layout: Layout, dom: Dom, left_out: set[int]) -> None:
    counted: set[int] = set()
    for index, attributes in dom.with_attributes.items():
        if "aria-rowcount" in attributes or "aria-colcount" in attributes:
            if index in dom.box_of and index not in left_out and _count_grid(layout, dom, index):
                counted.update(dom.family(index), dom.ancestors(index))
    for pane in sorted(dom.index_of[each] for each in layout.scrollable):
        if pane not in counted and pane not in left_out and (rows := _estimate(dom, pane)):
            layout.undrawn.append((rows, "row", True))
    for index in dom.tagged("embed", "object", "iframe"):
        layout.pdfs += names_a_pdf(dom, index) and index in dom.box_of and index not in left_out


def names_a_pdf(dom: Dom, index: int) -> bool:
    attributes = dom.attributes(index)
    address = (attributes.get("src") or attributes.get("data", "")).partition("#")[0]
    return "pdf" in attributes.get("type", "") or address.partition("?")[0].lower().endswith(".pdf")


def _count_grid(layout: Layout, dom: Dom, grid: int) -> bool:
    """Whether it says how many rows it has. Pinned columns draw one row in several pieces."""
    rows = [i for i in dom.below(grid) if i in dom.box_of and dom.role(i) in ("tr", "row")]
    cells = [[i for i in dom.below(row) if dom.role(i) in _CELLS] for row in rows]
    numbers = {dom.attributes(i).get("aria-colindex") for row in cells for i in row} - {None}
    drawn = {
        "row": len({dom.attributes(row).get("aria-rowindex", row) for row in rows}),
        "column": max(len(numbers), *map(len, cells), 0),
    }
    stated = {
        "row": _number(dom, grid, "aria-rowcount"),
        "column": _number(dom, grid, "aria-colcount"),
    }
    for noun, total in stated.items():
        if total > drawn[noun] > 0:
            layout.undrawn.append((total - drawn[noun], noun, False))
    return stated["row"] > 0


def _number(dom: Dom, index: int, name: str) -> int:
    text = dom.attributes(index).get(name, "").strip()
    return int(text) if text.isdecimal() and len(text) < 12 else 0


def _estimate(dom: Dom, pane: int) -> int:
    """A virtual list keeps room for the rows that it has not drawn, and leaves it blank."""
    holder = pane
    boxes: list[int] = []
    for _ in range(_DEEPEST):
        children = [i for i in dom.children(holder) if dom.types[i] == ELEMENT and i in dom.box_of]
        if not children:
            break
        boxes += children
        holder = max(children, key=lambda child: len(dom.below(child)))
        filled = [child for child in children if dom.below(child)]
        kinds = Counter(map(dom.tag, filled))
        if kinds and max(kinds.values()) >= _FEWEST_ROWS:
            return _blank_rows(dom, pane, filled, boxes)
    return 0


def _blank_rows(dom: Dom, pane: int, rows: list[int], boxes: list[int]) -> int:
    rows = list(filter(dom.has_text, rows))
    tops = {round(dom.rect(row)[1]) for row in rows}
    if len(tops) < _FEWEST_ROWS:
        return 0
    drawn, height = _extent(dom, rows), dom.bounds(pane)[3]
    around = (
        i for i in boxes if rows[0] not in dom.family(i) and dom.parents[i] != dom.parents[rows[0]]
    )
    blank = _extent(dom, boxes) - drawn - sum(dom.bounds(i)[3] for i in around if dom.has_text(i))
    return round(blank * len(rows) / drawn) if blank > height and drawn >= height * 0.8 else 0


def _extent(dom: Dom, boxes: list[int]) -> float:
    rects = list(map(dom.rect, boxes))
    return max(rect[3] for rect in rects) - min(rect[1] for rect in rects)
