"""Runs one SELECT on a table named `rows`. It can reach nothing else, and has a deadline."""

import re
import sqlite3
from contextlib import closing
from time import monotonic
from typing import NamedTuple

from cavebase.errors import CaveError
from cavebase.table import Table
from cavebase.text import quote
from cavebrowse.rows.amounts import Value, read_column

SECONDS = 5
MOST_CELLS = 2_000_000
_LONGEST_VALUE = 2**20
_MOST_CHARACTERS = 2**26
_ALLOWED = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_QUOTED = re.compile(r"""'(?:[^']|'')*'|`[^`]*`|\[[^\]]*\]|"((?:[^"]|"")*)\"""")


class Answer(NamedTuple):
    headers: list[str]
    rows: list[list[Value]]
    doubts: list[str]


def select(table: Table, query: str) -> Answer:
    names = table.names() or ["column_1"]
    columns = [
        read_column([row[at] for row in table.rows], table.language)
        for at in range(len(table.headers))
    ]
    used: set[str] = set()

    def authorize(action: int, source: str | None, column: str | None, *_: object) -> int:
        if action == sqlite3.SQLITE_READ and not (source or "").startswith(("sqlite_", "pragma_")):
            used.add(column or "")
            return sqlite3.SQLITE_OK
        return sqlite3.SQLITE_OK if action in _ALLOWED else sqlite3.SQLITE_DENY

    with closing(sqlite3.connect(":memory:")) as db:
        kinds = ["NUMERIC" if column.is_numeric else "TEXT" for column in columns] or ["TEXT"]
        declared = (f"{_name(name)} {kind}" for name, kind in zip(names, kinds, strict=True))
        db.execute(f"CREATE TABLE rows ({', '.join(declared)})")
        db.executemany(
            f"INSERT INTO rows VALUES ({', '.join('?' * len(names))})",
            zip(*(c.values for c in columns), strict=True),
        )
        db.execute("PRAGMA temp_store = MEMORY")
        deadline = monotonic() + SECONDS
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        db.set_authorizer(authorize)
        db.set_progress_handler(lambda: monotonic() > deadline, 100)
        try:
            # SQLite would take a mistyped "name" for a text, and answer without complaint.
            cursor = db.execute(
                _QUOTED.sub(
                    lambda q: q[0] if q[1] is None else _name(q[1].replace('""', '"')), query
                )
            )
            rows = _fetched(cursor)
        except (sqlite3.Error, ValueError) as error:
            raise _refusal(str(error), names) from None
    doubts = [
        f"{quote(n)} {c.doubt}"
        for n, c in zip(names, columns, strict=False)
        if c.doubt and n in used
    ]
    return Answer([each[0].replace("`", "") for each in cursor.description], rows, doubts)


def _fetched(cursor: sqlite3.Cursor) -> list[list[Value]]:
    if cursor.description is None:
        raise ValueError("not authorized")
    rows: list[list[Value]] = []
    size = 0
    for row in cursor:
        rows.append([_value(value) for value in row])
        size += sum(len(value) for value in rows[-1] if isinstance(value, str))
        if len(rows) * len(row) > MOST_CELLS or size > _MOST_CHARACTERS:
            raise ValueError("the answer is too large")
    return rows


def _value(value: Value | bytes) -> Value:
    """A sum of cents is not to show the error of binary fractions."""
    if isinstance(value, float):
        return float(f"{value:.14g}") if abs(value) < 1e300 else str(value)
    return value.hex() if isinstance(value, bytes) else value


def _name(text: str) -> str:
    return "`" + text.replace("`", "``").replace("\0", "") + "`"


def _refusal(problem: str, names: list[str]) -> CaveError:
    advice = f"select from rows, whose columns are {', '.join(map(quote, names))}"
    advice += ", and put texts in single quotes"
    if "interrupted" in problem:
        problem, advice = f"the query took over {SECONDS} s", "simplify it"
    elif "authoriz" in problem or "one statement" in problem or "prohibited" in problem:
        problem, advice = "the query does more than read the rows", "give one SELECT"
    return CaveError("cave_sql_failed", problem, advice)
