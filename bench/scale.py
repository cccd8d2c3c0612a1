"""How the cost of a look, a click and a query grows with a table, beside the released version.

Memory is the service's own, read from /proc, so this runs on Linux.
"""

import argparse
import json
import re
import statistics
import sys
import threading
import time
from collections.abc import Iterator
from http.server import ThreadingHTTPServer
from pathlib import Path

from race import Pages
from released import Version, both

_PATIENT = ("--timeout", "600000")
_REVIEWS = """void addEventListener('click', ({target}) => {
  if (target.ariaLabel) target.parentNode.parentNode.cells[2].textContent = 'taken' })"""
# The time until Chrome has drawn the change, which any tool has to wait for.
_REDRAWN = """(async () => { const start = performance.now(); %s;
  await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start })()"""


def timed(version: Version, expected: str, *words: object) -> float:
    start = time.perf_counter()
    if expected not in version(*words, *_PATIENT):
        sys.exit(f"{words}: {expected!r} is missing from the output")
    return (time.perf_counter() - start) * 1000


def megabytes(version: Version, field: str) -> float:
    status = Path(f"/proc/{json.loads(version('status', '--json'))['pid']}/status").read_text()
    return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) / 1024


def measure(version: Version, origin: str, rows: int, clicks: int) -> Iterator[tuple[str, float]]:
    version("snapshot", f"{origin}/3/x", "--full")
    yield (
        "Open and read whole, ms",
        timed(version, "Last", "snapshot", f"{origin}/{rows}/Last", "--full"),
    )
    version("eval", _REVIEWS)
    view = version("snapshot", "--full", *_PATIENT)
    count, *reviews = re.findall(r"\[(\d+)\] button", view)
    yield "A click that moves the table down, ms", timed(version, "Counted1", "act", count, "click")
    again = [timed(version, f"Counted{n + 2}", "act", count, "click") for n in range(clicks)]
    yield "A click that changes a line above it, ms", statistics.median(again)
    yield "The service's peak memory so far, MB", megabytes(version, "VmHWM")
    in_rows = [timed(version, "taken", "act", uid, "click") for uid in reviews[100 : 100 + clicks]]
    yield "A click that changes a row, ms", statistics.median(in_rows)
    version("snapshot", "Count", *_PATIENT)
    queries = []
    for _ in range(clicks):
        version("act", count, "click", *_PATIENT)
        queries.append(timed(version, "Customer 150", "snapshot", "ORD-0150"))
    yield "A query after a click, ms", statistics.median(queries)
    yield "The service's peak memory after the queries, MB", megabytes(version, "VmHWM")
    for what, text in (("a line above it", "'Other'"), ("the table moved", "''")):
        script = _REDRAWN % f"said.textContent = {text}"
        yield f"Chrome alone redraws {what}, ms", float(version("eval", script))
    version("close", "--all")
    version("snapshot", f"{origin}/3/x")
    yield "Open and look, ms", timed(version, "Count", "snapshot", f"{origin}/{rows}/Last")
    version("close", "--all")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="*", default=[200, 2_000, 20_000])
    parser.add_argument("--alone", action="store_true", help="leave the released version out")
    args = parser.parse_args()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Pages)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    origin = f"http://127.0.0.1:{server.server_port}"
    table: dict[str, list[str]] = {"": []}
    with both() as (today, release):
        today.program = [str(Path(sys.executable).with_name("cavebrowse"))]
        runs = [(today, rows, 7) for rows in args.rows]
        for version, rows, clicks in runs + [(release, args.rows[-1], 1)] * (not args.alone):
            table[""].append(f"{rows:,} rows" + ", released" * (version is release))
            for step, figure in measure(version, origin, rows, clicks):
                table.setdefault(step, []).append(f"{figure:,.0f}")
    for step, cells in table.items():
        print(f"| {step} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
