"""A table with a header, with any of the usual separators."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, islice

from cavebrowse.engine import ranking
from cavebrowse.engine.output import Draft
from cavebrowse.engine.records.fold import Folded, fold_records
from cavebrowse.engine.records.trees import SMALL
from cavebrowse.engine.source import Source

_SEPARATORS = "\t,;|^~\x1f:"
_SAMPLE_ROWS = 60
_LATEST_HEADER = 10
_PADDING = re.compile(" {2,}")
_HEADING = re.compile(r"[^\d\s].{0,59}|\d{4}|")


@dataclass
class Tabular:
    header: int
    texts: list[str]  # each row as it was written
    rows: list[list[str]]

    def shorten(self, query: str) -> Draft | None:
        keys = [name.strip() or f"column{at + 1}" for at, name in enumerate(self.rows[self.header])]
        if sum(map(len, self.texts)) <= SMALL:
            return None
        pinned = set(ranking.matches(query, self.texts))
        lines = self._lines(range(self.header + 1))
        is_folded = False
        for is_record, each in groupby(range(self.header + 1, len(self.rows)), self._is_record):
            run = list(each)
            folded = self._fold(run, keys, pinned) if is_record else None
            lines += self._lines([run[row] for row in folded.kept] if folded else run)
            lines += folded.markers if folded else ()
            is_folded = is_folded or bool(folded)
        return Draft(lines, "records") if is_folded else None

    def _is_record(self, at: int) -> bool:
        """Any other row may head or total a section, so nothing folds across it."""
        row, header = self.rows[at], self.rows[self.header]
        is_title = len(row) > 2 and row.count("") == len(row) - 1
        return len(row) == len(header) and row != header and not is_title

    def _fold(self, run: list[int], keys: list[str], pinned: set[int]) -> Folded | None:
        records = [dict(zip(keys, map(str.strip, self.rows[at]), strict=True)) for at in run]
        return fold_records(records, "row", [row for row, at in enumerate(run) if at in pinned])

    def _lines(self, rows: Iterable[int]) -> list[str]:
        return [line for at in rows for line in self.texts[at].split("\n")]

    def records(self) -> list[str]:
        return self.texts


def read(source: Source) -> Tabular | None:
    layouts = [layout for each in _SEPARATORS if (layout := _layout(source, each))]
    if not layouts:
        return _aligned(source)
    _, separator, header = max(layouts, key=lambda layout: layout[0])
    reader = csv.reader((line + "\n" for line in source.lines), delimiter=separator, strict=True)
    texts, rows, start = [], [], 0
    try:
        for row in reader:
            if "".join(row).strip():
                texts.append("\n".join(source.lines[start : reader.line_num]))
                rows.append(row)
            start = reader.line_num
    except csv.Error:
        return None
    return Tabular(header, texts, rows)


def _aligned(source: Source) -> Tabular | None:
    """Columns padded with spaces. With one word to a cell, they fold as well as lines of a log."""
    if len(source.lines) < _SAMPLE_ROWS:
        return None
    header, *below = (_PADDING.split(line.strip()) for line in source.lines[:_SAMPLE_ROWS])
    if len(header) < 3 or any(len(row) != len(header) for row in below):
        return None
    if len({sum(cell.count(" ") for cell in row) for row in below}) < 2:
        return None
    if not _is_header(header, below) or any(map(str.isdigit, source.lines[0])):
        return None
    texts = [line for line in source.lines if line.strip()]
    return Tabular(0, texts, [_PADDING.split(text.strip()) for text in texts])


def _layout(source: Source, separator: str) -> tuple[int, str, int] | None:
    """The width, and the header's row, if nearly all the first rows are equally wide."""
    try:
        reader = csv.reader(source.lines[: _SAMPLE_ROWS * 4], delimiter=separator)
        rows = list(islice(filter(any, reader), _SAMPLE_ROWS))
    except csv.Error:
        return None
    if len(rows) < 3:
        return None
    width, count = Counter(map(len, rows)).most_common(1)[0]
    if width < 2 or count * 10 < len(rows) * 8 or (separator == ":" and not source.forced):
        return None
    for at, row in enumerate(rows[:_LATEST_HEADER]):
        if len(row) == width and sum(map(bool, row)) * 2 > width:
            return (width, separator, at) if _is_header(row, rows[at + 1 :]) else None
    return None


def _is_header(row: list[str], below: list[list[str]]) -> bool:
    names = [cell.strip() for cell in row]
    named = [name for name in names if name]
    if len(set(named)) < len(named) or names.count("") > 2:
        return False
    is_terse = all(_HEADING.fullmatch(name) and name.count(" ") < 5 for name in names)
    # A first line that is only one more line of a log has values that others repeat.
    repeated = any(a.strip() == b != "" for r in below for a, b in zip(r, names, strict=False))
    return is_terse and not repeated and not re.search(r"\d:\d\d|:\d+:", "".join(names))
