"""Rows as a page gave them, gathered over several readings of a list that scrolls."""

from msgspec import Struct


class Cell(Struct, gc=False):
    text: str
    button: str = ""
    picture: str = ""
    tick: str = ""
    url: str = ""
    # In a table:
    column: int = 0  # aria-colindex
    wide: int = 1
    high: int = 1
    heads: bool = False
    # In a card:
    path: str = ""  # of tags, from the card down
    classes: str = ""
    look: str = ""


class Row(Struct, gc=False):
    cells: list[Cell]
    index: int = 0  # aria-rowindex
    top: float = 0
    left: float = 0
    height: float = 0
    part: str = ""  # thead or tfoot

    @property
    def is_header(self) -> bool:
        filled = [cell for cell in self.cells if cell.text or cell.button]
        return self.part == "thead" or (bool(filled) and all(cell.heads for cell in filled))

    @property
    def is_empty(self) -> bool:
        return not any(cell.text or cell.picture or cell.button for cell in self.cells)

    def content(self) -> tuple[str, ...]:
        return tuple(cell.text or cell.button for cell in self.cells)


class Sheet:
    """One page of a list. A row is known by its number, or else by its text and its place."""

    def __init__(self) -> None:
        self._rows: list[Row] = []
        self._numbered: dict[int, Row] = {}
        self._places: dict[tuple[str, ...], list[Row]] = {}
        self._latest: list[Row] = []
        self.count = 0  # of rows that hold data

    def add(self, rows: list[Row]) -> bool:
        """Whether any of them told us something new."""
        by_number, is_news = _are_numbered(rows), False
        new = []
        for row in rows:
            if by_number and (known := self._numbered.get(row.index)):
                self.count -= _is_data(known)
                is_news |= _merge(known, row)
                self.count += _is_data(known)
            elif by_number or not self._is_known(row):
                row.index *= by_number
                self._numbered[row.index] = row
                self.count += _is_data(row)
                new.append(row)
        for row in new:  # only now, so that rows which are truly alike are all kept
            self._places.setdefault(row.content(), []).append(row)
        self._rows += new
        self._latest = (
            [self._numbered[row.index] for row in rows] if by_number and rows else self._latest
        )
        return is_news or bool(new)

    def _is_known(self, row: Row) -> bool:
        alike = self._places.get(row.content(), ())
        if row.part or row.is_header:
            return bool(alike)
        return any(
            abs(e.top - row.top) <= row.height / 2 and abs(e.left - row.left) < 8
            for e in alike[::-1][:200]
        )

    def rows(self) -> list[Row]:
        """In the order in which a person sees them: recycled rows lie in any order."""
        if self._rows and all(row.index for row in self._rows):
            return sorted(self._rows, key=lambda row: row.index)
        body = [row for row in self._rows if not row.part and not row.is_header]
        if len({row.left for row in body}) == 1 and len({row.top for row in body}) == len(body):
            in_order = iter(sorted(body, key=lambda row: row.top))
            return [row if row.part or row.is_header else next(in_order) for row in self._rows]
        return self._rows

    def has_blanks(self) -> bool:
        """Whether the last reading had rows that are still to be filled."""
        return any(row.is_empty and not row.is_header and row.cells for row in self._latest[-3:])

    def narrowest(self) -> int:
        """The fewest columns that a row of the last reading has so far."""
        widths = [
            sum(cell.wide for cell in row.cells)
            for row in self._latest
            if _is_data(row) and len(row.cells) > 1
        ]
        return min(widths, default=2**31)

    def gaps(self) -> int:
        """How many numbered rows were skipped, or lack a column that the header has."""
        numbered = [row for row in self._rows if row.index and not row.is_header]
        if not numbered:
            return 0
        numbers = [row.index for row in numbered]
        width = max((len(row.cells) for row in self._rows if row.is_header), default=0)
        narrow = sum(
            0 < sum(c.wide for c in r.cells if c.column) < width and len(r.cells) > 1
            for r in numbered
        )
        return max(numbers) - min(numbers) + 1 - len(numbers) + narrow


def _is_data(row: Row) -> bool:
    return not (row.part or row.is_header or row.is_empty)


def _are_numbered(rows: list[Row]) -> bool:
    """Pinned columns split a row into parts with one number. Other repeats are a page's mistake."""
    said: dict[tuple[int, int], str] = {}
    seen: set[int] = set()
    for row in rows:
        if not row.index or (row.index in seen and not all(cell.column for cell in row.cells)):
            return False
        seen.add(row.index)
        for cell in row.cells:
            if (
                cell.column
                and cell.text
                and said.setdefault((row.index, cell.column), cell.text) != cell.text
            ):
                return False
    return True


def _merge(known: Row, row: Row) -> bool:
    before = known.content()
    if all(cell.column for cell in (*known.cells, *row.cells)):
        cells = {cell.column: cell for cell in known.cells}
        cells |= {cell.column: cell for cell in row.cells if cell.text or cell.column not in cells}
        known.cells = [cells[column] for column in sorted(cells)]
    elif not row.is_empty:
        known.cells = row.cells
    return known.content() != before
