"""Finds the rows that a page can hand on, and puts them into a page that was built without them."""

from collections.abc import Callable, Iterator, Set
from itertools import groupby

from a11y.lines.line import Line
from a11y.lines.long_lists import Kept, LongList, Row, Run, Tree, picture, surroundings
from a11y.page import Lineage, Page
from a11y.tree.node import Key, Node

Place = Callable[[Key], int | None]  # the number of the row that an element is in

# A list must stay long enough to be laid out, and its rows counted, as a long one.
_FIRST_ROWS, _LAST_ROWS = 12, 1
_SHORTEST_RUN = 20


def long_list(page: Page, count: int, place: Place) -> LongList:
    found: dict[int, Row | None] = {}
    parents = (line for line in page.lines.walk() if len(line.children) > _SHORTEST_RUN)
    for parent in parents:
        for line in parent.children:
            for node in (line.node, *line.parts[:1]):
                if isinstance(node, Node) and (at := place(node.key)) is not None:
                    found[at] = Row(node, line) if node.block and at not in found else None
                    break
    return LongList([found.get(at) for at in range(count)])


def runs_of(number: int, rows: LongList, unfit: Set[int | None]) -> Iterator[Run]:
    """Stretches of rows that follow one another with nothing between them."""
    orders: dict[object, dict[object, int]] = {}

    def offset(at: int, each: Node | Line) -> object:
        if each.parent and each.parent not in orders:
            orders[each.parent] = {child: n for n, child in enumerate(each.parent.children)}
        return each.parent, orders.get(each.parent, {}).get(each, 2 * at) - at

    def stretch(at: int) -> object:
        row = rows.rows[at]
        return row and at not in unfit and (offset(at, row.node), offset(at, row.line))

    for is_one, members in groupby(range(_FIRST_ROWS, len(rows.rows) - _LAST_ROWS), stretch):
        if is_one and len(places := [*members]) >= _SHORTEST_RUN:
            yield Run(number, places[0] + 1, places[-1])


def reads_as(page: Page, whole: Page, lists: list[LongList], runs: list[Run]) -> bool:
    """Whether a page that was built without these rows is otherwise the same as one with them."""
    skipped = {line for run in runs for line in lists[run.number].lines[run]}
    heads = [(p.title, p.url, p.documents, p.omissions, p.gestures) for p in (page, whole)]
    return heads[0] == heads[1] and picture(page.lines) == picture(whole.lines, skipped)


def begin_lineage(page: Page, lists: list[LongList], runs: list[Run]) -> Lineage:
    rows = [lists[run.number].rows[run.stop] for run in runs]
    _keep(page, lineage := Lineage(page), lists, runs, [*filter(None, rows)])
    return lineage


def splice(page: Page, lineage: Lineage, lists: list[LongList], runs: list[Run]) -> bool:
    """False, with the page unchanged, unless the row on either side of each run is as it was."""
    edges = [lists[run.number].rows[at] for run in runs for at in (run.start - 1, run.stop)]
    found = _as_they_are_now(page, [*filter(None, edges)])
    if len(found) < len(edges) or not all(map(_are_neighbours, found[::2], found[1::2])):
        return False
    before = {row.node: run for row, run in zip(found[1::2], runs, strict=True)}
    page.controls = {}
    for node in page.root.walk():
        if run := before.get(node):
            page.controls.update(lists[run.number].controls[run])
        if node.control:
            page.controls[node.key] = node
    for (node, line), run in zip(found[1::2], runs, strict=True):
        assert node.parent and line.parent
        lines = lists[run.number].lines[run]
        at, nth = node.parent.children.index(node), line.parent.children.index(line)
        node.parent.children[at:at] = lists[run.number].nodes[run]
        line.parent.children[nth:nth] = lines
        size = sum([each.size for each in lines])
        for above in line.ancestors():
            above.size += size
    _keep(page, lineage, lists, runs, found[1::2])
    lineage.hand_to(page)
    return True


def _keep(
    page: Page, lineage: Lineage, lists: list[LongList], runs: list[Run], after: list[Row]
) -> None:
    kept = [
        Kept(lists[run.number], run, node.parent, line.parent)
        for run, (node, line) in zip(runs, after, strict=True)
        if node.parent and line.parent
    ]
    page.keep(kept, lineage, frozenset(map(surroundings, after)))


def _as_they_are_now(page: Page, rows: list[Row]) -> list[Row]:
    """Those that have not changed."""
    nodes = {node.key: node for node in reversed([*page.root.walk()])}
    lines = {(line.node.key, _first(line)): line for line in reversed([*page.lines.walk()])}
    found = []
    for was in rows:
        node, line = nodes.get(was.node.key), lines.get((was.line.node.key, _first(was.line)))
        if node and line and picture(line) == picture(was.line):
            found.append(Row(node, line))
    return found


def _first(line: Line) -> Key | None:
    return next((part.key for part in line.parts[:1] if isinstance(part, Node)), None)


def _are_neighbours(one: Row, other: Row) -> bool:
    return _next_to(one.node) is other.node and _next_to(one.line) is other.line


def _next_to(one: Tree) -> Tree | None:
    siblings = one.parent.children if one.parent else [one]
    return next(iter(siblings[siblings.index(one) + 1 :]), None)
