"""Rows as a page gave them, gathered over several readings of a list that scrolls."""

from collections import Counter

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
    serial: int = 0  # of its element, which a virtual list may use again
    joins: bool = False  # a row of the reading before is still drawn
    lacks: bool = False  # some of its cells are not drawn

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
        self._spots: dict[tuple[int, int], Row] = {}
        self._latest: list[Row] = []
        self._leaps = 0  # between readings that share no row
        self.count = 0  # of rows that hold data

    def add(self, rows: list[Row]) -> bool:
        """Whether any of them told us something new."""
        by_number, is_news = _are_numbered(rows), False
        new, latest = [], []
        if not by_number:
            rows = self._past_the_overlap(self._without_stand_ins(_as_seen(rows)))
        for row in rows:
            if known := self._numbered.get(row.index) if by_number else self._redrawn(row):
                self.count -= _is_data(known)
                is_news |= _merge(known, row)
                self.count += _is_data(known)
                latest.append(known)
            elif by_number or not self._is_known(row):
                row.index *= by_number
                self._numbered[row.index] = row
                self.count += _is_data(row)
                new.append(row)
                latest.append(row)
        for row in latest:  # only now, so that rows which are truly alike are all kept
            alike = self._places.setdefault(row.content(), [])
            alike += [row] * (not alike or alike[-1] is not row)
            self._spots[_spot(row)] = row
        self._rows += new
        self._latest = latest or self._latest
        return is_news or bool(new)

    def _redrawn(self, row: Row) -> Row | None:
        """The row that stood here, if this is the same one filled in or brought up to date."""
        known = self._spots.get(_spot(row))
        if not known or row.part or row.is_header or known.is_header:
            return None
        is_same = known.serial == row.serial and (
            row.joins or known.content()[:1] == row.content()[:1]
        )
        return known if is_same or known.lacks or self._is_a_stand_in(known) else None

    def _is_a_stand_in(self, row: Row) -> bool:
        """Rows that are still to come are blank, or all say one thing, such as "Loading"."""
        said = {*row.content()} - {""}
        return not said or (len(said) == 1 and len(self._places.get(row.content(), ())) > 1)

    def _without_stand_ins(self, rows: list[Row]) -> list[Row]:
        """Those that stand where a row has been read already."""
        counts = Counter(row.content() for row in rows)

        def hides_a_row(row: Row) -> bool:
            known, said = self._spots.get(_spot(row)), {*row.content()} - {""}
            is_one = not said or (len(said) == 1 and counts[row.content()] > 1)
            return is_one and known is not None and known.content() != row.content()

        return [row for row in rows if not hides_a_row(row)]

    def _past_the_overlap(self, rows: list[Row]) -> list[Row]:
        """A list that draws all its rows anew may put them at other heights than before."""
        body = [row for row in rows if _is_data(row)]
        last = [row for row in self._rows[-2 * len(rows) :] if _is_data(row)] if body else []
        if not last or body[0].joins or any(map(self._is_known, body)):
            return rows
        said, before = [row.content() for row in body], [row.content() for row in last]
        for size in range(min(len(said), len(before)), 0, -1):
            if said[:size] == before[-size:]:
                repeated = set(map(id, body[:size]))
                return [row for row in rows if id(row) not in repeated]
        bottom = max(row.top + row.height for row in self._rows[-2 * len(rows) :])
        self._leaps += int(max(0, body[0].top - bottom) // max(body[0].height, 8))
        return rows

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
        return self._rows

    def has_blanks(self) -> bool:
        """Whether the last reading had rows that are still to be filled."""
        return any(
            row.lacks or (row.cells and not row.is_header and self._is_a_stand_in(row))
            for row in self._latest[-3:]
        )

    def narrowest(self) -> int:
        """The fewest columns that a row of the last reading has so far."""
        widths = [
            sum(cell.wide for cell in row.cells)
            for row in self._latest
            if _is_data(row) and len(row.cells) > 1
        ]
        return min(widths, default=2**31)

    def lacks_cells(self) -> bool:
        return any(row.lacks and _is_data(row) and len(row.cells) > 1 for row in self._rows)

    def gaps(self) -> int:
        """How many rows were skipped, or lack a column that the header has."""
        numbered = [row for row in self._rows if row.index and not row.is_header]
        lacking = sum(row.lacks and _is_data(row) and len(row.cells) > 1 for row in self._rows)
        if not numbered:
            return self._leaps + lacking
        numbers = [row.index for row in numbered]
        width = max((len(row.cells) for row in self._rows if row.is_header), default=0)
        narrow = sum(
            0 < sum(c.wide for c in r.cells if c.column) < width and len(r.cells) > 1
            for r in numbered
        )
        return max(numbers) - min(numbers) + 1 - len(numbers) + max(narrow, lacking)


def _spot(row: Row) -> tuple[int, int]:
    return round(row.top), round(row.left)


def _as_seen(rows: list[Row]) -> list[Row]:
    """Recycled rows lie in any order. Heights may be guessed, so they hold in one reading."""
    body = [row for row in rows if not row.part and not row.is_header]
    if len({row.left for row in body}) > 1 or len({row.top for row in body}) < len(body):
        return rows
    in_order = iter(sorted(body, key=lambda row: row.top))
    return [row if row.part or row.is_header else next(in_order) for row in rows]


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
    known.lacks = row.lacks
    return known.content() != before
