"""What of a column is data: its text, or else its ticks, its pictures or its buttons' names."""

from a11y.records.reading import Cell
from cavebase.table import Table


def table_of(headers: list[str], rows: list[list[Cell]], *, urls: bool) -> Table:
    names: list[str] = []
    columns: list[list[str]] = []
    for at, header in enumerate(headers):
        cells = [row[at] for row in rows]
        is_data = _buttons_are_data(cells, rows)
        # A box in a column with no header only selects its row.
        ticks = bool(header) or any(cell.tick == "true" for cell in cells)
        texts = [c.text or c.button * is_data or c.picture or c.tick * ticks for c in cells]
        if any(texts) or (header and not any(cell.button for cell in cells)):
            names.append(header)
            columns.append(texts)
        if urls and any(cell.url for cell in cells):
            names.append(f"{header} url".lstrip())
            columns.append([cell.url for cell in cells])
    return Table(names, [list(row) for row in zip(*columns, strict=True)])


def _buttons_are_data(cells: list[Cell], rows: list[list[Cell]]) -> bool:
    """A record's name may be a button that opens it. "Edit" and "Review ORD-173" are not data."""
    named = [
        (cell.button, row)
        for cell, row in zip(cells, rows, strict=True)
        if cell.button and not cell.text
    ]
    if len(named) < 2 or len({name for name, _ in named}) <= 0.8 * len(named):
        return False
    repeat = sum(any(len(c.text) > 2 and c.text in name for c in row) for name, row in named)
    return 2 * repeat < len(named)
