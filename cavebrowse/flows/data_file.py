"""Reads the rows for `--each` from a CSV file as people save it."""

import csv
import io
import re
from collections import Counter
from typing import NamedTuple

from cavebase.errors import CaveError
from cavebase.text import counted, quote
from cavebrowse.engine.decoding import decode

MOST_BYTES = 2**25
MOST_ROWS = 100_000
_LINES_ABOVE = 20
_SEPARATORS = ",;\t|"
_TOTALS = "total totals grandtotal sum summe gesamt totaal totale suma итого 合計 合计 합계".split()
_UNIT = re.compile(r"\([^\d()]{1,12}\)|\[[^\d\[\]]{1,12}\]")


class Row(NamedTuple):
    line: int
    cells: list[str]
    values: dict[str, str]


class Data(NamedTuple):
    headers: list[str]
    rows: list[Row]


def read(data: bytes, path: str, names: list[str]) -> Data:
    """The header is the line that names most of the parameters, with the separator that does so."""

    def refusal(problem: str, advice: str) -> CaveError:
        return CaveError("cave_flow_data_invalid", f"{path} {problem}", advice)

    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise refusal("is a workbook", "save it as CSV")
    text = decode(data).text
    keys = {_key(name): name for name in names}
    tried = [
        (sum(key in keys for key in set(map(_key, cells))), len(cells), -at, separator, cells)
        for separator in _SEPARATORS
        for at, (_, cells) in zip(
            range(_LINES_ABOVE), _records(text[: 2**16], separator), strict=False
        )
    ]
    if not tried:
        raise refusal("is empty or not text", "give a CSV file with a header")
    most = max(each[0] for each in tried)
    best = [each for each in tried if each[0] == most]
    widest = max(each[1] for each in best)
    _, _, above, separator, headers = max((e for e in best if e[1] == widest), key=lambda e: e[2])
    places = {keys[key]: at for at, key in enumerate(map(_key, headers)) if key in keys}
    if missing := [name for name in names if name not in places]:
        columns = ", ".join(map(quote, headers[:20]))
        raise refusal(
            f"has no column {', '.join(missing)} (it has {columns})",
            "add it, or give one value for all rows as a param",
        )
    if twice := [k for k, count in Counter(map(_key, headers)).items() if count > 1 and k in keys]:
        raise refusal(f"has two columns for {keys[twice[0]]}", "keep one")
    rows, header_keys = [], [*map(_key, headers)]
    try:
        for line, cells in _records(text, separator, strict=True)[1 - above :]:
            if any(cells[len(headers) :]) or len(cells) <= max(places.values(), default=0):
                problem = f"has {counted(len(cells), 'cell')} in line {line}, not {len(headers)}"
                raise refusal(problem, f"put quotes round a value that holds {quote(separator)}")
            if [*map(_key, cells)] != header_keys:  # as where two exports were joined
                whole = (cells + [""] * len(headers))[: len(headers)]
                rows.append(Row(line, whole, {name: whole[at] for name, at in places.items()}))
    except csv.Error as error:
        raise refusal(f"is not well-formed CSV ({error})", "check its quotes") from None
    if not rows or len(rows) > MOST_ROWS:
        raise refusal(f"has {len(rows)} rows", f"give from 1 to {MOST_ROWS}")
    for row in rows:
        if what := _no_record(row, is_first=row is rows[0], is_last=row is rows[-1]):
            raise refusal(f"has {what} in line {row.line}", "delete or mend that line")
    return Data(headers, rows)


def _no_record(row: Row, *, is_first: bool, is_last: bool) -> str:
    """What a spreadsheet has above and below its rows must not be submitted as one."""
    said = [*filter(None, row.cells)]
    if is_last and not is_first and _key(said[0]) in _TOTALS:
        return "a total"
    if is_first and not is_last and all(_UNIT.fullmatch(cell) for cell in said):
        return "units"
    return "" if any(row.values.values()) else "no value for any parameter"


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _records(text: str, separator: str, *, strict: bool = False) -> list[tuple[int, list[str]]]:
    """Those that are not empty, each with the number of its last line."""
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        records = [
            (reader.line_num, [cell.strip("\0").strip() for cell in cells]) for cells in reader
        ]
    except csv.Error as error:
        if strict:
            raise csv.Error(f"line {reader.line_num}: {error}") from None
        return []
    return [(line, cells) for line, cells in records if any(cells)]
