"""A table's rows as lines, with spanned cells spelled out so that each row reads alone."""

from collections.abc import Callable

from a11y.lines import sections
from a11y.lines.inline import join
from a11y.lines.line import BAR, Line, Part, words_of
from a11y.tree import roles
from a11y.tree.node import Node
from cavebase.text import shorten

Flow = Callable[[Node], list[Line]]

_LONGEST_ROW = 2000  # characters; a longer row is a page laid out as a table
_LONGEST_LAYOUT_ROW = 400
_LONGEST_CARRIED = 60
_WIDEST_SPAN = 50


def table(node: Node, flow: Flow, block: Flow) -> list[Line]:
    lines: list[Line] = []
    run: list[Node] = []
    for child in _contents(node):
        if child.role == "row":
            run.append(child)
            continue
        lines += rows(run, flow)
        run = []
        lines += block(child) if child.role == "caption" else flow(child.inside("generic"))
    return lines + rows(run, flow)


def rows(nodes: list[Node], flow: Flow) -> list[Line]:
    lines: list[Line] = []
    carried: dict[int, tuple[int, str]] = {}  # column: rows left, and the text that spans them
    for node in nodes:
        if node.lines and not carried:
            lines += node.lines
            continue
        is_wanted = node.lines == [] and not carried
        lines += (own := _lines_of_row(node, flow, carried))
        if is_wanted and not carried:
            node.lines = own
    return lines


def _lines_of_row(node: Node, flow: Flow, carried: dict[int, tuple[int, str]]) -> list[Line]:
    cells = _cells(node)
    if not cells or any(cell.role not in roles.CELLS for cell in cells):
        return _stacked(node, [flow(node)])
    contents = [flow(cell) for cell in cells]
    if _is_page_layout(node, contents):
        return _stacked(node, contents)
    if not (parts := _row(node, cells, contents, carried)):
        return []
    is_header = len(cells) > 1 and all(
        cell.role == "columnheader" or not content
        for cell, content in zip(cells, contents, strict=True)
    )
    return [Line("header" if is_header else "row" if node.role == "row" else "text", node, parts)]


def _contents(node: Node) -> list[Node]:
    found: list[Node] = []
    for child in node.children:
        wrapper = child.role == "generic" and not child.control
        if wrapper and any(each.role == "row" for each in child.children):
            found += _contents(child)
        elif child.role != "break":
            found.append(child)
    return found


def _cells(row: Node) -> list[Node]:
    found = [c for c in row.children if c.role != "break" and (c.role != "text" or c.name.strip())]
    strays = sum(child.role not in roles.CELLS for child in found)
    if not strays or strays * 2 > len(found):
        return found
    return [child if child.role in roles.CELLS else child.inside("cell") for child in found]


def _stacked(node: Node, contents: list[list[Line]]) -> list[Line]:
    lines = [line for content in contents for line in content]
    return [Line("group", node, [], sections.nest(lines))] if len(lines) > 1 else lines


def _is_page_layout(node: Node, contents: list[list[Line]]) -> bool:
    if all(len(c) < 2 and not (c and (c[0].children or c[0].kind != "text")) for c in contents):
        return False
    lines = [line for content in contents for top in content for line in top.walk()]
    if any(line.kind == "row" for line in lines) or sum(line.kind == "code" for line in lines) > 1:
        return True
    if node.role == "layoutrow" and any(line.kind in ("heading", "container") for line in lines):
        return True
    limit = _LONGEST_ROW if node.role == "row" else _LONGEST_LAYOUT_ROW
    return sum(line.length() for line in lines) > limit


def _row(
    node: Node, cells: list[Node], contents: list[list[Line]], carried: dict[int, tuple[int, str]]
) -> list[Part]:
    columns: list[list[Part]] = []

    def fill_spanned() -> None:
        while (column := len(columns)) in carried:
            left, text = carried.pop(column)
            columns.append([text] if text else [])
            if left > 1:
                carried[column] = (left - 1, text)

    for cell, content in zip(cells, contents, strict=True):
        if carried:
            fill_spanned()
        parts = _one_cell(content)
        high, wide = map(int, cell.value.split()) if cell.value else (1, 1)
        for offset in range(min(wide, _WIDEST_SPAN)):
            if high > 1:
                text = "" if offset else " ".join(map(words_of, parts))
                carried[len(columns)] = (high - 1, shorten(text, _LONGEST_CARRIED))
            columns.append([] if offset else parts)
    fill_spanned()
    while columns and not columns[-1]:
        columns.pop()
    if node.role == "layoutrow":
        columns = [column for column in columns if column]
    return [part for column in columns for part in (BAR, *column)][1:]


def _one_cell(content: list[Line]) -> list[Part]:
    """Within a row a bar always starts the next column, so a cell's own blocks get semicolons."""
    parts = join(content, None) if content else []
    if BAR not in parts:
        return parts
    merged: list[Part] = []
    for part in parts:
        text = ";" if part is BAR else part
        if merged and isinstance(merged[-1], str) and isinstance(text, str):
            merged[-1] += text if part is BAR else " " + text
        else:
            merged.append(text)
    return merged
