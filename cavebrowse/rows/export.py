"""Rows as CSV, JSON or JSON Lines."""

import csv
import io
import json
import os
import re

from cavebase.errors import UsageError
from cavebase.table import Table
from cavebrowse.rows.amounts import Value

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NEGATIVE = re.compile(r"-[$€£¥]?\d[\d.,' ]*(?: ?[%$€£¥])?|-")
_LOSES_DIGITS = re.compile(r"0\d+|\d{16,}")


def format_of(path: str) -> str:
    if (ending := os.path.splitext(path)[1].lower()) not in (".csv", ".json", ".jsonl"):
        raise UsageError(
            f"{path} is no kind of file for rows; end its name in .csv, .json or .jsonl"
        )
    return ending


def encoded(ending: str, headers: list[str], rows: list[list[Value]]) -> bytes:
    names = Table(headers, []).names()
    if ending == ".csv":
        text = io.StringIO()
        first: list[Value] = [*(headers if any(headers) else names)]
        csv.writer(text).writerows(map(_inert, row) for row in (first, *rows))
        return text.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel guesses
    lines = [json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False) for row in rows]
    whole = (
        "".join(f"{line}\n" for line in lines)
        if ending == ".jsonl"
        else "[\n" + ",\n".join(lines) + "\n]\n"
    )
    return whole.encode(errors="replace")


def spoilt_by_a_spreadsheet(headers: list[str], rows: list[list[Value]]) -> list[str]:
    """The columns with codes that it takes for numbers, since CSV cannot mark them as text."""
    return [
        name
        for at, name in enumerate(Table(headers, []).names())
        if any(isinstance(code := row[at], str) and _LOSES_DIGITS.fullmatch(code) for row in rows)
    ]


def _inert(value: Value) -> Value:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    is_a_formula = (
        isinstance(value, str) and _FORMULA.match(value) and not _NEGATIVE.fullmatch(value)
    )
    return f"'{value}" if is_a_formula else value
