"""Words with places become rows in reading order: columns of prose apart, a table's cells together.

Distances are in multiples of the font size. Places decide first. Where they cannot tell two
columns of prose from a table, the order in which the file draws its text does.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import mean

_CELL_GAP = 0.8
_SURE_CELL_GAP = 1.6  # a narrower one may be a space in justified text
_SAME_LINE = 0.5
_NEXT_LINE = 1.45
_BLANK_BAND = 3.2
_PROSE_WIDTH = 8  # of a line
_FULL = 0.75  # of a column's width
_MOST_GUTTERS = 12
_DEEPEST = 8


@dataclass(slots=True)
class Piece:
    """A word, or words that follow each other on a line."""

    text: str
    left: float
    right: float
    base: float
    size: float
    order: int


Line = list[Piece]


@dataclass(slots=True)
class Row:
    cells: list[list[Piece]]  # each has its lines
    margin: float  # where the lines of its column end


def in_reading_order(words: list[Piece]) -> list[Row]:
    return [row for column in _columns(_lines(_phrases(words)), 0) for row in _rows(column)]


def _phrases(words: list[Piece]) -> list[Piece]:
    phrases: list[Piece] = []
    for word in words:
        last = phrases[-1] if phrases else None
        if last and _is_level(last, word) and _gap(last, word) < _CELL_GAP:
            _extend(last, word)
        else:
            word.order = len(phrases)
            phrases.append(word)
    return phrases


def _is_level(one: Piece, other: Piece) -> bool:
    return abs(one.base - other.base) < _SAME_LINE * max(one.size, other.size)


def _gap(one: Piece, other: Piece) -> float:
    return max(other.left - one.right, one.left - other.right) / max(one.size, other.size)


def _extend(piece: Piece, more: Piece) -> None:
    if len(more.text) > len(piece.text):  # not a footnote's mark or a bullet
        piece.base, piece.size = more.base, more.size
    piece.text += " " + more.text
    piece.left, piece.right = min(piece.left, more.left), max(piece.right, more.right)


def _lines(pieces: list[Piece]) -> list[Line]:
    lines: list[Line] = []
    for piece in sorted(pieces, key=lambda each: each.base):
        first = lines[-1][0] if lines else None
        if first and piece.base - first.base < _SAME_LINE * min(first.size, piece.size) * 1.2:
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return [sorted(line, key=lambda each: each.left) for line in lines]


def _columns(lines: list[Line], depth: int) -> list[list[Line]]:
    starts = Counter(round(p.left) for line in lines for p in line if _is_long(p))
    gutters = sorted(x - 1 for x, count in starts.most_common(_MOST_GUTTERS) if count > 1)
    for gutter in gutters if depth < _DEEPEST else ():
        for start, end in _clear_stretches(lines, gutter):
            pieces = [piece for line in lines[start:end] for piece in line]
            left = [piece for piece in pieces if piece.left < gutter]
            right = [piece for piece in pieces if piece.left >= gutter]
            if _are_columns(left, right):
                parts = (lines[:start], _lines(left), _lines(right), lines[end:])
                return [column for part in parts if part for column in _columns(part, depth + 1)]
    return [lines]


def _clear_stretches(lines: list[Line], gutter: float) -> list[tuple[int, int]]:
    """Runs of lines that leave the gutter free. A blank band parts a header or footer from them."""
    stretches: list[tuple[int, int]] = []
    for at, line in enumerate(lines):
        if not any(piece.left < gutter < piece.right for piece in line):
            follows = stretches and stretches[-1][1] == at
            is_near = line[0].base - lines[at - 1][0].base < _BLANK_BAND * line[0].size
            stretches.append((stretches.pop()[0] if follows and is_near else at, at + 1))
    return stretches


def _is_long(piece: Piece) -> bool:
    return piece.right - piece.left > _PROSE_WIDTH * piece.size


def _are_columns(left: list[Piece], right: list[Piece]) -> bool:
    if len(left) < 3 or len(right) < 2 or not (_is_prose(left) and _is_prose(right)):
        return False
    drawn = sorted([*((p.order, 0) for p in left), *((p.order, 1) for p in right)])
    crossings = sum(one[1] != other[1] for one, other in pairwise(drawn))
    if crossings <= 1 + len(drawn) // 25:
        return True
    line_by_line = crossings >= 1.6 * min(len(left), len(right))
    return line_by_line and _runs_on(left) and _runs_on(right)


def _is_prose(pieces: list[Piece]) -> bool:
    return sum(len(p.text) for p in pieces if _is_long(p)) > 0.6 * sum(len(p.text) for p in pieces)


def _runs_on(pieces: list[Piece]) -> bool:
    """Its lines fill their column, and begin in the middle of sentences."""
    widest = max(piece.right - piece.left for piece in pieces)
    full = mean(piece.right - piece.left > _FULL * widest for piece in pieces)
    return full > 0.6 and mean(piece.text[0].islower() for piece in pieces) > 0.5


def _rows(lines: list[Line]) -> list[Row]:
    margin = max(piece.right for line in lines for piece in line)
    lines = [
        _without_false_gaps(line, [*lines[max(0, at - 1) : at], *lines[at + 1 : at + 2]])
        for at, line in enumerate(lines)
    ]
    rows = [cells for group in _drawn_together(lines) for cells in _cells(group)]
    aligned: list[list[list[Piece]]] = []
    for is_table, run in groupby(rows, key=lambda cells: len(cells) > 1):
        alike = list(run)
        aligned += _with_empty_cells(alike) if is_table else alike
    return [Row(cells, margin) for cells in aligned]


def _without_false_gaps(line: Line, neighbours: list[Line]) -> Line:
    """A narrow gap parts cells only if the line above or below has one at the same place."""
    gaps = [(a.right, b.left) for each in neighbours for a, b in pairwise(each)]
    kept = line[:1]
    for piece in line[1:]:
        last = kept[-1]
        is_shared = any(start < piece.left and last.right < end for start, end in gaps)
        is_marker = len(kept) == 1 and len(last.text) == 1 and not last.text.isalnum()
        if is_marker or _gap(last, piece) < (0.2 if is_shared else _SURE_CELL_GAP):
            kept[-1] = Piece(last.text, last.left, last.right, last.base, last.size, last.order)
            _extend(kept[-1], piece)
        else:
            kept.append(piece)
    return kept


def _drawn_together(lines: list[Line]) -> list[list[Line]]:
    """A table is drawn cell by cell, so the lines of a row whose cells wrap are drawn in turns."""
    drawn = sorted(piece.order for line in lines for piece in line)
    rank = {order: at for at, order in enumerate(drawn)}
    groups: list[list[Line]] = []
    at = 0
    while at < len(lines):
        end, ranks = at + 1, [rank[piece.order] for piece in lines[at]]
        while _has_holes(ranks) and end < len(lines) and _is_next(lines[end - 1][0], lines[end][0]):
            ranks += [rank[piece.order] for piece in lines[end]]
            end += 1
        end = at + 1 if _has_holes(ranks) else end
        group = lines[at:end]
        while end < len(lines) and _continues_last_cell(group, lines[end]):
            group.append(lines[end])
            end += 1
        groups.append(group)
        at = end
    return groups


def _has_holes(ranks: list[int]) -> bool:
    return max(ranks) - min(ranks) >= len(ranks)


def _is_next(above: Piece, below: Piece) -> bool:
    return below.base - above.base < _NEXT_LINE * below.size


def _continues_last_cell(group: list[Line], line: Line) -> bool:
    pieces = [piece for each in group for piece in each]
    last, piece = max(pieces, key=lambda each: each.order), line[0]
    is_below = piece.order == last.order + 1 and _is_next(last, piece) and _gap(last, piece) < 0
    has_cell_before = any(each.right < min(last.left, piece.left) for each in pieces)
    return len(line) == 1 and is_below and has_cell_before and _is_long(last)


def _cells(group: list[Line]) -> list[list[list[Piece]]]:
    """One row of wrapped cells, or else a row for each line."""
    apart = [[[piece] for piece in line] for line in group]
    if len(group) == 1:
        return apart
    cells: list[list[Piece]] = []
    for piece in sorted((piece for line in group for piece in line), key=lambda p: p.left):
        if cells and piece.left < max(each.right for each in cells[-1]):
            cells[-1].append(piece)
        else:
            cells.append([piece])
    tall = [cell for cell in cells if len(cell) > 1]
    by_columns = len(tall) > 1 and any(not any(map(_is_long, cell)) for cell in tall)
    if len(cells) == 1 or (by_columns and len(tall) == len(cells)):
        return apart
    return [[sorted(cell, key=lambda piece: piece.base) for cell in cells]]


def _with_empty_cells(rows: list[list[list[Piece]]]) -> list[list[list[Piece]]]:
    """An amount under Credit must not move under Debit because that cell is empty."""
    count = max(map(len, rows))
    fullest = [row for row in rows if len(row) == count]
    spans = [_span([piece for row in fullest for piece in row[at]]) for at in range(count)]

    def column_of(cell: list[Piece]) -> int:
        left, right = _span(cell)
        return max(range(count), key=lambda at: min(right, spans[at][1]) - max(left, spans[at][0]))

    aligned = []
    for row in rows:
        places = {column_of(cell): cell for cell in row} if len(row) < count else {}
        fits = len(places) == len(row)
        aligned.append([places.get(at, []) for at in range(count)] if fits else row)
    return aligned


def _span(pieces: list[Piece]) -> tuple[float, float]:
    return min(piece.left for piece in pieces), max(piece.right for piece in pieces)
