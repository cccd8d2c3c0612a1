"""A table's rows become a rectangle: spans are expanded and stacked headers are joined."""

import re
from itertools import takewhile

from a11y.records.columns import table_of
from a11y.records.reading import Cell, Row
from cavebase.table import Table

_WIDEST_SPAN = 200
_NAMED_ROWS = 20
_STRUCK = re.compile(r"~~([^~]+)~~")
_SORT_MARKS = " ▲▼△▽▴▾↑↓↕⇅⬆⬇⬍\ufe0e\ufe0f"
_EMPTY = Cell("")

Columns = dict[int, Cell]


def from_rows(pages: list[list[Row]], *, urls: bool) -> Table:
    """Later pages' columns are matched to the first's by their headers."""
    places: dict[tuple[str, int], int] = {}
    body: list[Columns] = []
    remarks: dict[str, None] = {}
    for rows in pages:
        heads = [*takewhile(lambda row: row.is_header or row.is_empty, rows)]
        heads = heads[:1] if len(heads) == len(rows) and not heads[0].part else heads
        laid = _expanded([row for row in rows if row.part != "tfoot"])
        if titles := _titles(laid[: len(heads)]):
            remarks[f"title: {' '.join(titles)}"] = None
        names = _names(laid[len(titles) : len(heads)])
        data = [
            row
            for row in laid[len(heads) :]
            if any(c.text or c.picture or c.button for c in row.values())
        ]
        counts: dict[str, int] = {}
        moved = {}
        for at in sorted({*names, *(at for row in data for at in row)}):
            name = names.get(at, "")
            counts[name] = counts.get(name, 0) + 1
            moved[at] = places.setdefault((name, counts[name]), len(places))
        body += [{moved[at]: cell for at, cell in row.items()} for row in data]
        for footer in (row for row in rows if row.part == "tfoot"):
            if (said := [*filter(None, footer.content())]) and not set(said) <= set(names.values()):
                remarks[f"footer: {' | '.join(said)}"] = None
    cells = [[row.get(at, _EMPTY) for at in range(len(places))] for row in body]
    table = table_of([name for name, _ in places], cells, urls=urls)
    table.remarks = [*remarks][:3] + _unstruck(table)
    return table


def _unstruck(table: Table) -> list[str]:
    """Marks stay inside a cell, as in "~~$20~~ $15". Round a whole value they would spoil it."""
    struck: dict[int, None] = {}
    for number, row in enumerate(table.rows, 1):
        for at, text in enumerate(row):
            if found := _STRUCK.fullmatch(text):
                row[at], struck[number] = found[1], None
    listed = ", ".join(map(str, [*struck][:_NAMED_ROWS])) + "…" * (len(struck) > _NAMED_ROWS)
    return [f"cells are struck through in {len(struck)} of the rows: {listed}"] if struck else []


def _expanded(rows: list[Row]) -> list[Columns]:
    laid: list[Columns] = [{} for _ in rows]
    for number, row in enumerate(rows):
        at = 0
        for cell in row.cells:
            at = cell.column - 1 if cell.column else at
            while not cell.column and at in laid[number]:
                at += 1
            # A span ends with its section, and one across the whole row is a heading in the table.
            reach = range(number, min(number + cell.high, len(rows)))
            below = [each for each in reach if rows[each].part == row.part]
            is_a_heading = len(row.cells) == 1 and not laid[number] and not row.is_header
            for each in below:
                for offset in range(min(cell.wide, _WIDEST_SPAN)):
                    laid[each].setdefault(at + offset, _EMPTY if offset and is_a_heading else cell)
            at += cell.wide
    return laid


def _titles(heads: list[Columns]) -> list[str]:
    """The rows above the header that are one cell across all of it."""

    def is_a_title(row: Columns) -> bool:
        return len(row) > 1 and len(set(map(id, row.values()))) == 1

    return [next(iter(row.values())).text for row in takewhile(is_a_title, heads[:-1])]


def _names(heads: list[Columns]) -> dict[int, str]:
    """A header's words are often in the button that sorts by it, beside an arrow."""
    stacks: dict[int, dict[str, None]] = {}
    for row in heads:
        for at, cell in row.items():
            name = " ".join((cell.text or cell.button or cell.picture).split())
            stacks.setdefault(at, {})[name.strip(_SORT_MARKS) or name] = None
    return {at: " ".join(filter(None, stack)) for at, stack in stacks.items()}
