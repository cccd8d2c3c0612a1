"""Whether the service holds up over many calls.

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
from collections.abc import Callable
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path

from race import Pages

from cavebrowse import Browser, CaveError

PROGRAM = str(Path(sys.executable).with_name("cavebrowse"))
CALLS = 2_000


def run(*words: str) -> str:
    return subprocess.run([PROGRAM, *words], stdout=subprocess.PIPE, text=True, check=True).stdout


def service_megabytes(field: str) -> float:
    pid = json.loads(run("status", "--json"))["pid"]
    return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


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
    parser.parse_args()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Pages)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    origin = f"http://127.0.0.1:{server.server_port}"
    with tempfile.TemporaryDirectory() as home:
        os.environ["CAVEMAN_HOME"] = home
        try:
            soak(origin)
        finally:
            run("close", "--all")


if __name__ == "__main__":
    main()
