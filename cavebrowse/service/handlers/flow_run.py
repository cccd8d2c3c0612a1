"""`flow run`: once, or for each row of a file."""

import asyncio
import os
from collections import Counter
from contextlib import closing, suppress
from time import monotonic

from a11y.render.budget import Canvas
from a11y.render.quoting import bare_or_quoted
from browse.page.dialogs import DialogOpen
from cavebase import files
from cavebase.advice import Way
from cavebase.errors import CaveError, UsageError
from cavebase.table import Table
from cavebase.text import counted, quote, shorten
from cavebrowse.flows import data_file, reports
from cavebrowse.flows.journal import Entry, Journal, digest_of, keys_of
from cavebrowse.flows.placeholders import filled, read_pairs
from cavebrowse.flows.recorded import Flow
from cavebrowse.operations.flows import FlowRun
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Ran
from cavebrowse.operations.validate import suggestion
from cavebrowse.rows import export
from cavebrowse.service import keeping
from cavebrowse.service.flows.batch import MOST_FAILURES_IN_A_ROW, Batch
from cavebrowse.service.flows.browsers import browsers, reads_the_clipboard
from cavebrowse.service.flows.replay import Replay
from cavebrowse.service.handlers import flows, showing
from cavebrowse.service.permits import Permits
from cavebrowse.service.sessions import Service

_STOP_BUDGET = 400
_MOST_LISTED = 5
_STOPPED = "cave_flow_stopped"


async def run(service: Service, call: Call[FlowRun]) -> Ran:
    args, flow = call.args, flows.load(call, call.args.file)
    given, names = read_pairs(args.param), flow.names()
    for name in (name for name in given if name not in names):
        hint = suggestion(name, names) or f"it has {', '.join(names) or 'none'}"
        raise UsageError(f"the flow has no parameter {name}; {hint}")
    if not args.each and (args.jobs > 1 or args.again):
        raise UsageError("jobs and again are for the rows of a file; give each")
    if args.from_step and (args.each or args.grid):
        raise UsageError("from goes on in the page that is open; leave out each and grid")
    if args.grid and any(step.do == "upload" for step in flow.steps):
        raise UsageError("a grid's browser cannot read the files to upload; leave out grid")
    if (args.from_step or 0) > len(flow.steps) + 1:
        raise UsageError(f"the flow has {counted(len(flow.steps), 'step')}; go on from one of them")
    if args.output:
        export.format_of(args.output)
    inputs = [os.path.realpath(call.path(each)) for each in (args.file, args.each) if each]
    for path in (call.path(each) for each in (args.output, args.junit) if each):
        if os.path.realpath(path) in inputs or not os.path.isdir(os.path.dirname(path)):
            raise UsageError(f"{path} is one of the inputs, or in no folder; give another path")
    if args.each:
        return await _each(service, call, flow, given)
    return await _once(service, call, flow, given)


async def _once(service: Service, call: Call[FlowRun], flow: Flow, given: dict[str, str]) -> Ran:
    args, began = call.args, monotonic()
    session = service.sessions.get(args.session or "default")
    earlier = session.recording.values if session and args.from_step else {}
    values = flow.params | earlier | given
    if missing := [name for name in flow.names() if name not in values]:
        raise UsageError(f"the flow needs {', '.join(missing)}; give a param as {missing[0]}=VALUE")
    error, page = None, ""
    async with browsers(service, call, 1) as (own,):
        replay = Replay(service, own, flow, values)
        try:
            replay.check()
        except CaveError as cause:
            raise replay.explain(cause).after("nothing was run: ") from None
        try:
            await replay.run(args.from_step or 0)
        except CaveError as cause:
            error = replay.explain(cause)
            page = await _part_that_matters(service, own, replay)
            if replay.number and not args.grid:
                by_hand = "; then" if replay.has_acted else "; or do the step by hand, and"
                error.advising(
                    *error.advice, f"{by_hand} go on with ", Way("from", str(replay.number + 1))
                )
        secrets = service.secrets_of(own)
    columns, rows = reports.joined(replay.tables)
    table = Table(columns, [[row.get(name, "") for name in columns] for row in rows])
    entry = Entry(
        "", "failed" if error else "done", error.cause if error else "", seconds=monotonic() - began
    )
    saved = _write(
        call, table if replay.tables or not error else None, [("replay", secrets.hide_in(entry))]
    )
    done = replay.number - 1 if error else len(flow.steps)
    lines = [f"download {quote(path)}" for path in replay.downloads] + [page] * bool(page)
    last = [f"{max(done, 0)} of {counted(len(flow.steps), 'step')} done", *saved]
    if replay.tables:
        lines += [] if args.output else _first_rows(table)
        kept = await keeping.keep(call, secrets, secrets.hide_in(table).encoded(), "rows")
        last[1:1] = [
            counted(len(rows), "row"),
            *(t.ending for t in replay.tables if not t.is_whole),
            kept.trailer,
        ]
    text = "\n".join([*lines, f"({'; '.join(last)})"])
    result = secrets.hide_in(Ran(text, error is None, max(done, 0), rows, replay.downloads))
    if error:
        error.cause, error.result = secrets.hide(error.cause), result
        raise error.advising(*(secrets.hide(a) if isinstance(a, str) else a for a in error.advice))
    return result


def _first_rows(table: Table) -> list[str]:
    def line(cells: list[str]) -> str:
        return " | ".join(
            bare_or_quoted(shorten(c, 60), starts_line=not at) for at, c in enumerate(cells[:12])
        )

    return [*map(line, (table.headers, *table.rows[:_MOST_LISTED]))]


async def _part_that_matters(service: Service, call: Call[FlowRun], replay: Replay) -> str:
    step = replay.flow.steps[replay.number - 1] if replay.number else None
    query = filled(step.on.partition('"')[2], replay.values).replace('" in "', " ") if step else ""

    def render(canvas: Canvas) -> str:
        from a11y.search.answer import has_answer

        is_a_miss = not replay.has_acted and query and has_answer(canvas.page, query)
        return showing.page_or_answer(canvas, query if is_a_miss else None)

    with suppress(CaveError):
        async with service.using(call) as session:
            try:
                look = await session.browser.dialogs.unless_open(showing.look_now(session))
            except DialogOpen:
                return showing.dialog_only(session, call, _STOP_BUDGET).text
            return (await showing.draw(session, look, _STOP_BUDGET, "stopped", render)).text
    return ""


async def _each(service: Service, call: Call[FlowRun], flow: Flow, given: dict[str, str]) -> Ran:
    args, path = call.args, call.path(call.args.each or "")
    names = [name for name in flow.names() if name not in given]
    if not names:
        raise UsageError("every row would do the same; save the flow with a param for each column")
    data = await asyncio.to_thread(
        data_file.read, files.read_whole(path, data_file.MOST_BYTES), path, names
    )
    stem = os.path.splitext(os.path.basename(args.file))[0]
    keys = keys_of(
        {n: v for n, v in row.values.items() if n not in flow.passwords} for row in data.rows
    )
    ending = shortage = ""
    terms = digest_of({n: given.get(n) for n in flow.names() if n not in flow.passwords})
    with closing(Journal(Permits(service, call).file(f"{path}.{stem}.journal"), terms)) as journal:
        batch = Batch(service, flow, given, journal, len(keys))
        due = [
            (key, row)
            for key, row in zip(keys, data.rows, strict=True)
            if batch.is_due(key, args.again)
        ]
        batch.finished = len(keys) - len(due)
        try:
            if due:
                jobs, unshared = min(args.jobs, len(due)), reads_the_clipboard(flow)
                async with browsers(service, call, jobs, unshared=unshared) as calls:
                    if len(calls) < jobs:
                        shortage = f"the grid lent only {counted(len(calls), 'browser')}"
                    await batch.run(calls, due)
        except asyncio.CancelledError:  # the caller has given up, and may still read the answer
            if task := asyncio.current_task():
                task.uncancel()
            ending = "interrupted"
    if batch.failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
        ending = f"stopped after {MOST_FAILURES_IN_A_ROW} failures in a row"
    entries = [journal.entries.get(key) or Entry(key, "not run") for key in keys]
    hidden = {
        row.values[name] for row in data.rows for name in flow.passwords if name in row.values
    } - {""}
    shown = [["•••" if cell in hidden else cell for cell in row.cells] for row in data.rows]
    table = reports.results(data.headers, [*zip(shown, entries, strict=True)])
    cases = [(f"line {row.line}", entry) for row, entry in zip(data.rows, entries, strict=True)]
    saved = _write(call, table, cases)
    counts = Counter(entry.state for entry in entries)
    problems = [f"{name} {e.state}: {shorten(e.reason, 240)}" for name, e in cases if e.reason]
    tally = ", ".join(f"{count} {state}" for state, count in counts.items())
    last = [
        f"{counted(len(keys), 'row')}: {tally}",
        f"{len(keys) - len(due)} not run again" * (len(due) < len(keys)),
        ending,
        shortage,
        *saved,
        f"journal {quote(journal.path)}",
    ]
    text = "\n".join([*problems[:_MOST_LISTED], f"({'; '.join(filter(None, last))})"])
    rows = [dict(zip(table.names(), row, strict=True)) for row in table.rows]
    downloads = [path for entry in entries for path in entry.downloads]
    result = Ran(text, counts["done"] == len(keys), len(flow.steps), rows, downloads)
    if not result.ok:
        error = CaveError(
            _STOPPED, f"{len(keys) - counts['done']} of {counted(len(keys), 'row')} are not done"
        )
        error.result = result
        if not any(e.sent_input and e.state in ("failed", "unknown") for e in entries):
            raise error.advising("run it again for them")
        raise error.advising(
            "run it again for the rest; a row that may have been sent is repeated only with ",
            Way("argument", "again"),
        )
    return result


def _write(call: Call[FlowRun], table: Table | None, cases: list[tuple[str, Entry]]) -> list[str]:
    args = call.args
    if args.junit:
        files.write_private(
            call.path(args.junit), reports.junit(os.path.basename(args.file), cases)
        )
    if not (args.output and table):
        return []
    data = export.encoded(
        export.format_of(args.output), table.headers, [[*row] for row in table.rows]
    )
    files.write_private(path := call.path(args.output), data)
    return [f"saved as {quote(path)}"]
