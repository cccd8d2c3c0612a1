"""How cost grows with a page, and whether the service holds up over many calls.

    python bench/endurance.py scale [--peer agent-browser]
    python bench/endurance.py soak

Memory is the service's own, read from /proc, so this runs on Linux.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path

from race import TOOLS, Pages

from cavebrowse import Browser, CaveError

PROGRAM = str(Path(sys.executable).with_name("cavebrowse"))
SIZES = (2_000, 20_000)
CALLS = 2_000


def run(*words: str) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run([PROGRAM, *words], stdout=subprocess.PIPE, text=True, check=True)
    return time.perf_counter() - start, done.stdout


def service_megabytes(field: str) -> float:
    pid = json.loads(run("status", "--json")[1])["pid"]
    return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def scale(origin: str, peer: str | None) -> None:
    print("rows    open s  again s  click s  peak MB  other session's slowest call s  peer open s")
    for rows in SIZES:
        url = f"{origin}/{rows}/Last"
        run("snapshot", f"{origin}/3/x", "--full")
        opened, view = run("snapshot", url, "--full", "--timeout", "300000")
        again = run("snapshot", "--full", "--timeout", "300000")[0]
        count = re.findall(r'\[(\d+)\] button "Count"', view)[0]
        clicked = run("act", count, "click", "--timeout", "300000")[0]
        peak = service_megabytes("VmHWM")
        run("snapshot", f"{origin}/3/x", "--full", "--session", "other")
        with ThreadPoolExecutor() as pool:
            large = pool.submit(run, "snapshot", url + "Again", "--full", "--timeout", "300000")
            waits = [run("snapshot", "--full", "--session", "other")[0]]
            while not large.done():
                time.sleep(0.2)
                waits.append(run("snapshot", "--full", "--session", "other")[0])
            large.result()
        run("close", "--all")
        figures = f"{opened:8.1f}{again:9.2f}{clicked:9.1f}{peak:9.0f}{max(waits):32.2f}"
        print(f"{rows:6}{figures}{peer_seconds(peer, origin, url):>13}")


def peer_seconds(peer: str | None, origin: str, url: str) -> str:
    if peer is None:
        return "-"
    tool = TOOLS[peer]
    try:
        tool.run(tool.launch(f"{origin}/3/x"))
        return f"{tool.time(tool.visit(url), 'Last') / 1000:.1f}"
    except subprocess.SubprocessError:
        return "failed"
    finally:
        tool.run([["close"]])


def soak(origin: str) -> None:
    chance = random.Random(7)
    readings = []
    errors = 0
    browser = Browser(session="default")
    browser.snapshot(f"{origin}/3/x")
    for number in range(CALLS):
        mix: list[Callable[[], object]] = [
            partial(browser.snapshot, f"{origin}/{chance.choice((3, 20, 200))}/n{number}"),
            partial(browser.snapshot, full=True),
            partial(browser.snapshot, query=f"ORD-000{chance.randrange(3)}"),
            partial(browser.act, 'button "Count"', "click"),
            partial(browser.eval, f"console.log({number}), document.title"),
            browser.network,
        ]
        try:
            chance.choice(mix)()
        except CaveError as error:
            errors += 1
            print(error, file=sys.stderr)
        if number % 20 == 19:
            readings.append(service_megabytes("VmRSS"))
    fifths = [readings[at : at + len(readings) // 5] for at in range(0, 100, 20)]
    medians = ", ".join(f"{statistics.median(fifth):.0f}" for fifth in fifths)
    print(f"{CALLS} calls, {errors} errors; median MB in each fifth of the run: {medians}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("scale", "soak"))
    parser.add_argument("--peer", choices=TOOLS)
    args = parser.parse_args()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Pages)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    origin = f"http://127.0.0.1:{server.server_port}"
    with tempfile.TemporaryDirectory() as home:
        os.environ["CAVEMAN_HOME"] = home
        try:
            scale(origin, args.peer) if args.what == "scale" else soak(origin)
        finally:
            run("close", "--all")


if __name__ == "__main__":
    main()
