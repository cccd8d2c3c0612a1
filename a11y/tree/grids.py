"""Data grids draw one table in pieces. These put each record and its headers together again."""

from collections.abc import Iterator
from itertools import islice, zip_longest

from a11y.tree import roles
from a11y.tree.blocks import Trace
from a11y.tree.node import Node

_LEVELS_APART = 5


def put_in_order(table: Node, places: dict[int, int]) -> None:
    """By `aria-rowindex`: pinned columns split a row, and recycled rows lie in any order."""
    rows = [row for row in _rows(table) if row.key[1] in places]
    pieces: dict[int, list[Node]] = {}
    for row in rows:
        pieces.setdefault(places[row.key[1]], []).append(row)
    if not all(len(parts) == 1 or _fit_together(parts, places) for parts in pieces.values()):
        return  # the numbers are wrong, and different records share one
    merged: set[int] = set()
    for parts in pieces.values():
        host = max(parts, key=lambda part: len(part.children))
        # A pinned cell may be a copy that lies over the first, and then it is what can be clicked.
        every = [cell for part in parts for cell in part.children]
        cells = {places.get(c.key[1]): c for c in (*every, *filter(_is_filled, every))}
        host.adopt(_sorted([*cells.values()] if len(parts) > 1 else host.children, places))
        merged.update(id(part) for part in parts if part is not host)
    in_order = iter(_sorted([row for row in rows if id(row) not in merged], places))
    numbered = set(map(id, rows))
    for parent in {id(row.parent): row.parent for row in rows if row.parent}.values():
        kept = (child for child in parent.children if id(child) not in merged)
        parent.adopt([next(in_order) if id(child) in numbered else child for child in kept])


def join_headers(tables: list[Node], trace: Trace) -> None:
    """A header that stays in view is often a table of its own, right above the body's."""
    for head, body in zip_longest(tables, tables[1:]):
        if not all(map(_is_header, _rows(head))) or not (titles := [*_rows(head)]):
            continue
        trace.headers.add(head)
        trace.ties.append((head, [head, *islice(head.ancestors(), _LEVELS_APART)][-1]))
        if body is None:
            continue
        trace.ties.append((head, body))
        first = next(_rows(body), None)
        if first is None or _is_header(first) or not _nothing_between(head, body):
            continue
        if 0 <= len(titles[-1].children) - len(first.children) <= 1:  # one may top a scrollbar
            body.adopt([*head.children, *body.children])
            body.name, head.children = body.name or head.name, []


def _fit_together(parts: list[Node], places: dict[int, int]) -> bool:
    said: dict[int, str] = {}
    for cell in (cell for part in parts for cell in part.children):
        if text := cell.name if cell.control else cell.text():
            if cell.key[1] not in places or said.setdefault(places[cell.key[1]], text) != text:
                return False
    return True


def _is_filled(cell: Node) -> bool:
    return cell.control or bool(cell.text())


def _rows(table: Node) -> Iterator[Node]:
    stack = table.children[::-1]
    while stack:
        node = stack.pop()
        if node.role == "row":
            yield node
        elif node.role not in roles.TABLES:
            stack += node.children[::-1]


def _sorted(nodes: list[Node], places: dict[int, int]) -> list[Node]:
    """Those without a number stay where they are."""
    numbered = iter(
        sorted((n for n in nodes if n.key[1] in places), key=lambda n: places[n.key[1]])
    )
    return [next(numbered) if node.key[1] in places else node for node in nodes]


def _is_header(row: Node) -> bool:
    filled = [cell for cell in row.children if cell.children]
    return bool(filled) and all(cell.role == "columnheader" for cell in filled)


def _nothing_between(head: Node, body: Node) -> bool:
    above_body = list(islice(body.ancestors(), _LEVELS_APART))
    around = next((a for a in islice(head.ancestors(), _LEVELS_APART) if a in above_body), None)
    if around is None:
        return False
    *_, last = head.walk()
    nodes = around.walk()
    if last not in nodes:  # leaves the walk just past the head
        return False
    return (
        next((n for n in nodes if n is body or (n.name.strip() and not n.children)), None) is body
    )
