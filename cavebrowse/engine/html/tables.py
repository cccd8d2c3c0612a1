"""Tells rows of data from rows that lay out a page, and keeps spanned cells in their columns."""

from selectolax.lexbor import LexborNode

from cavebrowse.engine.html import icons
from cavebrowse.engine.html.elements import Attributes, is_hidden

_LAYOUT = "table, pre, h1, [role=row]"
_MAX_CELL_CHARACTERS = 1500
_MAX_SPANNED_COLUMNS = 40
_MAX_REPEATED_CHARACTERS = 60


class Grid:
    """What one table's earlier rows mean for its next."""

    def __init__(self) -> None:
        self._reaching: dict[int, tuple[int, str]] = {}  # column: rows left, text
        self._drawings: dict[str, int] = {}
        self.has_headers = False

    def drawn_in(self, cell: LexborNode) -> str:
        """The value of a cell with no words. Pictures with no name can at least be told apart."""
        if mark := icons.mark_of(cell):
            return mark
        if self.has_headers and (drawing := icons.drawing_in(cell)):
            return f"(icon {self._drawings.setdefault(drawing, len(self._drawings) + 1)})"
        return ""

    def place(self, cells: list[LexborNode], texts: list[str]) -> list[str]:
        """A cell that spans rows is repeated in each, so that every row can be read alone."""
        above = self._reaching
        self._reaching = {at: (rows - 1, text) for at, (rows, text) in above.items() if rows > 1}
        row: list[str] = []
        for cell, text in zip(cells, texts, strict=True):
            while len(row) in above:
                row.append(above[len(row)][1])
            room = _MAX_SPANNED_COLUMNS - len(row)
            rows = _span(cell, "rowspan") if room > 0 else 1
            for part in [text] + [""] * (min(_span(cell, "colspan"), room) - 1):
                if rows > 1:
                    repeated = part if len(part) <= _MAX_REPEATED_CHARACTERS else "(as above)"
                    self._reaching[len(row)] = (rows - 1, repeated)
                row.append(part)
        return row + [above.get(at, (0, ""))[1] for at in range(len(row), max([-1, *above]) + 1)]


def is_table(tag: str, attributes: Attributes) -> bool:
    return tag == "table" or attributes.get("role") in ("table", "grid", "treegrid")


def is_row(tag: str, attributes: Attributes) -> bool:
    return tag == "tr" or attributes.get("role") == "row"


def cells_of(row: LexborNode) -> list[LexborNode]:
    """Empty for a row that lays out the page."""
    if row.text(deep=False).strip():
        return []
    cells = [
        cell
        for cell in row.iter()
        if cell.is_element_node and not is_hidden(cell.tag or "", cell.attributes)
    ]
    return [] if any(map(_lays_out, cells)) else cells


def are_headers(cells: list[LexborNode]) -> bool:
    """The corner above a column of row headers is often a plain cell."""
    return all(
        cell.tag == "th" or cell.attributes.get("role") == "columnheader"
        for cell in cells[1:] or cells
    )


def _lays_out(cell: LexborNode) -> bool:
    if next(cell.iter(), None) is None:
        return False
    holds_structure = cell.css_first(_LAYOUT) is not None
    return holds_structure or len(" ".join(cell.text().split())) > _MAX_CELL_CHARACTERS


def _span(cell: LexborNode, name: str) -> int:
    value = (cell.attributes.get(name) or "").strip()
    return max(int(value), 1) if value.isdecimal() and len(value) < 6 else 1
