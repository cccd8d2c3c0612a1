"""The lists of bench/rows.py: their records, their pages, and what each must give."""

import json
import random
import sqlite3
from contextlib import closing
from datetime import date
from html import escape
from pathlib import Path
from typing import NamedTuple

_NAMES = ("Ada Okafor", "Zoë O'Neil", "Chen, Wei", "田中 花子", 'Bo "Red" Young', "R&D <team>")
_CITIES = ("Lagos", "São Paulo", "Kyoto", "Köln", "Halifax")
_WORDS = ("please", "leave", "parcel", "behind", "gate", "after", "six", "fragile", "call", "first")
_MONTHS = (
    *("Jan.", "Feb.", "March", "April", "May", "June"),
    *("July", "Aug.", "Sept.", "Oct.", "Nov.", "Dec."),
)
CARD = ("Code", "Status", "Name", "Note", "Amount")
_RESULT = ("Code", "City", "Note", "Amount")
_STYLE = "<!doctype html><meta charset=utf-8><title>Orders</title>"


class Case(NamedTuple):
    name: str
    page: str  # a script in bench/widgets/rows and its variant, or a kind of written page
    rows: int
    columns: int | tuple[str, ...] = 7
    has_header: bool = True

    @property
    def script(self) -> str:
        return self.page.partition("?")[0]

    def publish(self, folder: Path) -> str:
        """Writes what the page needs, and returns its path."""
        (folder / "ping.json").write_text("{}", "utf-8")
        (folder / f"records-{self.rows}.json").write_text(json.dumps(records(self.rows)), "utf-8")
        if write := WRITTEN.get(self.page):
            return _write_pages(folder, f"{self.page}-{self.rows}", write(self))
        variant = self.page.partition("?")[2]
        return f"{self.script}.html?{variant}&rows={self.rows}&columns={len(self.wanted()[0])}"

    def wanted(self) -> list[list[str]]:
        """The header, and then the rows."""
        held = records(self.rows)
        fields = [*held[0]][: self.columns] if isinstance(self.columns, int) else [*self.columns]
        return [fields, *([row[field] for field in fields] for row in held)]


def records(count: int) -> list[dict[str, str]]:
    """Some cells are empty, and some are far longer than their column."""
    chance = random.Random(count)
    return [
        {
            "Code": f"ORD-{number:05}",
            "Name": chance.choice(_NAMES),
            "City": chance.choice(_CITIES),
            "Amount": f"${chance.uniform(1, 3000):,.2f}",
            "Status": chance.choice(("Paid", "Unpaid", "Shipped", "")),
            "Placed": f"2025-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
            "Note": " ".join(chance.choices(_WORDS, k=chance.choice((0, 3, 5, 40)))),
            **{f"Week {week}": str(chance.randrange(100)) for week in range(1, 9)},
        }
        for number in range(1, count + 1)
    ]


def _write_pages(folder: Path, name: str, pages: list[str]) -> str:
    for number, html in enumerate(pages, 1):
        linked = html.replace("PAGE-", f"{name}-")
        (folder / f"{name}-{number}.html").write_text(_STYLE + linked, "utf-8")
    return f"{name}-1.html"


def _tr(cells: list[str], tag: str = "td") -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells)


def _parts(case: Case, size: int) -> list[list[list[str]]]:
    rows = case.wanted()[1:]
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _next_links(case: Case, size: int = 25) -> list[str]:
    head, parts = _tr(case.wanted()[0], "th"), _parts(case, size)
    return [
        f"<table>{head}{''.join(map(_tr, rows))}</table><p>"
        + f"<a href=PAGE-{number - 1}.html>« Previous</a> " * (number > 1)
        + f"Page {number} of {len(parts)} "
        + f"<a href=PAGE-{number + 1}.html>Next »</a>" * (number < len(parts))
        for number, rows in enumerate(parts, 1)
    ]


def _fixed_header(case: Case) -> list[str]:
    head, *rows = case.wanted()
    return [
        "<style>table { table-layout: fixed; width: 1100px }</style>"
        f"<div><div><table>{_tr(head, 'th')}</table></div>"
        f"<div style='height: 300px; overflow: auto'><table>{''.join(map(_tr, rows))}</table></div>"
    ]


def _search_results(case: Case) -> list[str]:
    def result(row: list[str]) -> str:
        code, city, note, amount = map(escape, row)
        snippet = f"<p>{note.replace('parcel', '<b>parcel</b>')}</p>" * bool(note)
        link = f"<h3><a href=/{code}>{code}</a></h3><cite>{city}</cite>"
        return f"<li>{link}{snippet}<div><small>{amount}</small></div>"

    def pager(at: int, last: int) -> str:
        near = range(max(1, at - 2), min(last, at + 2) + 1)
        return " ".join(
            f"<b>{n}</b>" if n == at else f"<a href=PAGE-{n}.html>{n}</a>" for n in near
        )

    parts = _parts(case, 10)
    facets = "".join(f"<li><a href=#>{city}</a> <span>(12)</span>" for city in _CITIES)
    return [
        f"<form><input value=parcel></form><div><ul>{facets}</ul></div>"
        f"<p>About {case.rows} results (0.31 seconds)<ol>{''.join(map(result, rows))}</ol>"
        f"<div>{pager(number, len(parts))}</div>"
        for number, rows in enumerate(parts, 1)
    ]


WRITTEN = {
    "next": _next_links,
    "long-pages": lambda case: _next_links(case, 250),
    "one-page": lambda case: _next_links(case, case.rows),
    "fixed": _fixed_header,
    "search": _search_results,
}
CASES = (
    Case("Ant Design Table", "antd", 95),
    Case("MUI DataGrid", "mui", 250, 10),
    Case("AG Grid", "ag-grid", 1000, 15),
    Case("DataTables", "datatables", 95),
    Case("Cards, load more", "cards?button", 130, CARD, has_header=False),
    Case("Cards, endless scroll", "cards", 130, CARD, has_header=False),
    Case("Element Plus Table", "element-plus", 95),
    Case("Tabulator, virtual", "tabulator", 300),
    Case("react-window", "react-window", 300, has_header=False),
    Case("Bootstrap Table", "bootstrap-table", 95),
    Case("Fixed header", "fixed", 120),
    Case("Next links", "next", 110),
    Case("Search results", "search", 87, _RESULT, has_header=False),
    Case("Ant Design Table, virtual", "antd?virtual", 200),
    Case("Element Plus Table, virtual", "element-plus?virtual", 200),
    Case("AG Grid, paged", "ag-grid?paged", 250),
    Case("AG Grid, fetched in blocks", "ag-grid?fetched", 330),
    Case("DataTables, scrolled", "datatables?scrolled", 95),
    Case("Tabulator, paged", "tabulator?paged", 95),
    Case("Bootstrap Table, virtual", "bootstrap-table?virtual", 500),
    Case("Grid.js", "gridjs", 91),
    Case("React Data Grid", "react-data-grid", 200, 12),
    Case("Virtuoso table", "virtuoso?table", 200),
    Case("Virtuoso feed", "virtuoso", 200, CARD, has_header=False),
    Case("Vaadin Grid", "vaadin", 200),
    Case("MUI Table", "mui-table", 91),
    Case("Ant Design List", "antd-list", 91, CARD, has_header=False),
    Case("Tabulator, virtual both ways", "tabulator?wide", 100, 15),
)


def django_orders(apps: Path) -> list[list[str]]:
    """As the admin shows them: the newest first, and dates in Django's own style."""
    query = (
        "SELECT number, c.name, p.name, quantity, status, placed FROM shop_order o"
        " JOIN shop_customer c ON c.id = customer_id JOIN shop_product p ON p.id = product_id"
        " ORDER BY o.id DESC"
    )
    rows = _selected(apps / "dj" / "db.sqlite3", query)[1:]
    for row in rows:
        day = date.fromisoformat(row[5])
        row[4:] = row[4].title(), f"{_MONTHS[day.month - 1]} {day.day}, {day.year}"
    return [["Number", "Customer", "Product", "Quantity", "Status", "Placed"], *rows]


def datasette_orders(apps: Path) -> list[list[str]]:
    return _selected(apps / "sales.db", "SELECT * FROM orders ORDER BY id")


def _selected(database: Path, query: str) -> list[list[str]]:
    with closing(sqlite3.connect(database)) as db:
        found = db.execute(query)
        return [[each[0] for each in found.description], *([*map(str, row)] for row in found)]
