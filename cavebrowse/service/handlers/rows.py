"""`rows`: a page's table, grid or cards as data, queried, saved, and printed within the budget."""

import asyncio
from typing import NamedTuple

import msgspec

from a11y.identity.identity import Identity
from a11y.render.quoting import bare_or_quoted
from cavebase import files
from cavebase.errors import CaveError, UsageError
from cavebase.steps import read_target
from cavebase.table import Table
from cavebase.text import counted, quote, shorten
from cavebrowse import tokens
from cavebrowse.flows.recorded import FlowStep, Taken
from cavebrowse.operations import results
from cavebrowse.operations.browser import Rows
from cavebrowse.operations.model import Call
from cavebrowse.rows import export, sql
from cavebrowse.rows.amounts import Value, read_column
from cavebrowse.service import keeping
from cavebrowse.service.handlers import showing
from cavebrowse.service.handlers.row_reading import Reading, read_page
from cavebrowse.service.session import Session
from cavebrowse.service.sessions import Service, session_name
from policies.urls import looks_like_url

BUDGET = 280
_LONGEST_CELL = 60
_MOST_SHOWN = 500


class _Shown(NamedTuple):
    headers: list[str]
    rows: list[list[Value]]
    remarks: list[str]


async def rows(service: Service, call: Call[Rows]) -> results.Rows:
    args = call.args
    budget = showing.budget_of(args, BUDGET * (2 if args.sql else 1))
    ending = export.format_of(args.output) if args.output else ""
    url, target = args.url, args.target
    for word in args.words:
        if url is None and target is None and looks_like_url(word):
            url = word
        else:
            target = word if target is None else f"{target} {word}"
    if target and target.startswith("ccr_"):
        if url or args.all or args.urls:
            raise UsageError("a handle holds rows that were read already; leave out all and urls")
        if args.max_rows:
            raise UsageError("a handle holds rows that were read already; use LIMIT in sql")
        reading = await asyncio.to_thread(_stored, call, target)
    else:
        reading = await read_page(service, call, url, target)
        if (session := service.sessions.get(session_name(call))) and not reading.error:
            _record(session, args, url, target, reading.table)
    table = reading.table
    shown = _Shown(
        table.headers,
        [[*row] for row in table.rows],
        [f"note {quote(shorten(r, 160))}" for r in table.remarks],
    )
    last = [counted(len(table.rows), "row"), table.ending, reading.kept.trailer]
    try:
        if args.sql:
            headers, found, doubts = await asyncio.to_thread(sql.select, table, args.sql)
            shown = _Shown(headers, found, [f"note {quote(doubt)}" for doubt in doubts])
            last[0] = f"{counted(len(found), 'row')} from {len(table.rows)}"
        if args.output:
            data = await asyncio.to_thread(export.encoded, ending, shown.headers, shown.rows)
            files.write_private(path := call.path(args.output), data)
            last.insert(-1, f"saved as {quote(path)}")
        if ending == ".csv" and (
            codes := export.spoilt_by_a_spreadsheet(shown.headers, shown.rows)
        ):
            remark = f"Excel drops digits unless it imports as text: {', '.join(codes)}"
            shown.remarks.append(f"note {quote(shorten(remark, 160))}")
    except CaveError as error:  # the rows need not be read again
        handle = reading.kept.handle
        raise error.advising(
            *error.advice, *[f"; the rows are kept as {handle}"] * bool(handle)
        ) from None
    result = results.Rows(
        _text(shown, [*reading.lead, *shown.remarks], last, budget),
        Table(shown.headers, []).names(),
        shown.rows if call.frontend != "mcp" else [],
        len(shown.rows),
        table.is_whole,
        table.ending,
        reading.kept.handle,
    )
    if args.numbers and not args.sql:
        columns = (
            read_column([r[at] for r in table.rows], table.language)
            for at in range(len(table.headers))
        )
        result.numbers = [list(row) for row in zip(*(c.values for c in columns), strict=True)]
    if reading.error:
        reading.error.result = result
        raise reading.error
    return result


def _record(
    session: Session, args: Rows, url: str | None, target: str | None, table: Table
) -> None:
    if url:
        session.recording.opened(url)
    if target and isinstance(uid := read_target(target), int):  # by its heading
        meaning = session.uids.meanings.get(uid)
        titles = [*meaning.context.values(), meaning.name] if isinstance(meaning, Identity) else []
        target = quote(titles[0]) if titles and titles[0] else None
    columns = [*filter(None, table.headers)][:3]
    step = FlowStep(
        on=target or "",
        do="rows",
        all=args.all,
        urls=args.urls,
        sql=args.sql or "",
        columns=columns,
    )
    session.recording.add(Taken(step), session.browser.active.url if session.browser.active else "")


def _stored(call: Call, handle: str) -> Reading:
    stored = keeping.store_for(call).get(handle)
    try:
        table = msgspec.json.decode(stored.payload, type=Table)
    except msgspec.DecodeError:
        raise UsageError(
            f"{stored.handle} holds no rows; give a handle that rows printed"
        ) from None
    if table.version > 1:
        raise UsageError(f"{stored.handle} is from a newer cavebrowse; upgrade to read it")
    return Reading(table, keeping.Kept(stored.handle, stored.handle), [], None)


def _text(shown: _Shown, lead: list[str], last: list[str], budget: int | None) -> str:
    def line(row: list[Value] | list[str]) -> str:
        cells = ("" if cell is None else str(cell) for cell in row)
        cut = [
            shorten(cell, _LONGEST_CELL) if budget and len(shown.rows) > 3 else cell
            for cell in cells
        ]
        return " | ".join(bare_or_quoted(cell, starts_line=not at) for at, cell in enumerate(cut))

    def whole(head: str, lines: list[str]) -> str:
        count = f"first {len(lines)} of " * (len(lines) < len(shown.rows)) + last[0]
        return "\n".join([*lead, head, *lines, f"({'; '.join(filter(None, [count, *last[1:]]))})"])

    names = Table(shown.headers, []).names()
    if budget is None:
        return whole(line(names), list(map(line, shown.rows)))
    head, width = line(names), len(names)
    while width > 1 and not tokens.fits(whole(head, []) + "\n", budget):
        head = f"{line(names[: (width := width * 2 // 3)])} | … {len(names) - width} more"
    room, lines = budget - tokens.count(whole(head, []) + "\n") - 2, []
    for text in map(line, shown.rows[:_MOST_SHOWN]):
        if (room := room - tokens.count(text) - 1) < 0:
            break
        lines.append(text)
    return whole(head, lines)
