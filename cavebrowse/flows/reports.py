"""A run's outcomes as a table and as JUnit XML."""

from xml.etree import ElementTree

from cavebase.table import Table
from cavebase.text import escape_unsafe
from cavebrowse.flows.journal import Entry


def joined(tables: list[Table]) -> tuple[list[str], list[dict[str, str]]]:
    rows = [dict(zip(t.names(), row, strict=True)) for t in tables for row in t.rows]
    return [*dict.fromkeys(name for table in tables for name in table.names())], rows


def results(headers: list[str], rows: list[tuple[list[str], Entry]]) -> Table:
    """A row of the data stands once for each row that it took."""
    taken, _ = joined([table for _, entry in rows for table in entry.tables])
    has_files = any(entry.downloads for _, entry in rows)
    lines = [
        [*cells, entry.state, entry.reason]
        + ["\n".join(entry.downloads)] * has_files
        + [found.get(name, "") for name in taken]
        for cells, entry in rows
        for found in joined(entry.tables)[1] or [{}]
    ]
    return Table([*headers, "outcome", "reason", *["downloads"] * has_files, *taken], lines)


def junit(flow: str, cases: list[tuple[str, Entry]]) -> bytes:
    def safe(text: str) -> str:
        return escape_unsafe(text).replace("\uffff", "").replace("\ufffe", "")

    tags = {"failed": "failure", "unknown": "error", "not run": "skipped"}
    states: list[str] = [entry.state for _, entry in cases]
    counts = dict(zip(("failures", "errors", "skipped"), map(states.count, tags), strict=True))
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        {k: str(n) for k, n in counts.items()},
        name=safe(flow),
        tests=str(len(cases)),
    )
    for name, entry in cases:
        case = ElementTree.SubElement(
            suite, "testcase", classname=safe(flow), name=safe(name), time=f"{entry.seconds:.3f}"
        )
        if entry.state in tags:
            ElementTree.SubElement(case, tags[entry.state], message=safe(entry.reason))
    data: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return data
