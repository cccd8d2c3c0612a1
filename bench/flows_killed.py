"""A run of many rows that is killed at random moments, and started again until it ends.

The server counts what it receives. No row may come twice, a row that is reported as done must have
come, and one that never came must be reported as unknown or failed.
"""

import argparse
import csv
import json
import os
import random
import signal
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import parse_qs

from apps import PROGRAM

VICTIMS = ("command", "command, by Ctrl-C", "service", "browser")
_FORM = "<form method=post><label>Order <input name=order></label><button>Send</button></form>"
_LONGEST_ANSWER_SECONDS = 0.1  # after the row is stored, which is the worst moment for a kill


class Tally(NamedTuple):
    kills: Counter[str]
    outcomes: Counter[str]
    faults: list[str]


@contextmanager
def shop(received: Counter[str]) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self, page: str = _FORM) -> None:
            with suppress(OSError):
                self.send_response(200)
                self.send_header("Content-Type", "text/html")
                self.end_headers()
                self.wfile.write(page.encode())

        def do_POST(self) -> None:
            form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
            received.update(form.get("order", ["(empty)"]))
            time.sleep(random.uniform(0, _LONGEST_ANSWER_SECONDS))
            self.do_GET("<p role=status>The order was received")

        def log_message(self, format: str, *args: Any) -> None:
            """Stay quiet."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def command(*words: object) -> str:
    done = subprocess.run(
        [PROGRAM, *map(str, words)], capture_output=True, text=True, timeout=120, check=True
    )
    return done.stdout


def kill(victim: str, running: subprocess.Popen[bytes], chance: random.Random, pids: Any) -> None:
    with suppress(ProcessLookupError):
        if victim == "service":
            os.kill(pids["pid"], signal.SIGKILL)
        elif victim == "browser":
            os.kill(chance.choice(_browsers(pids)), signal.SIGKILL)
        else:
            running.send_signal(signal.SIGKILL if victim == "command" else signal.SIGINT)


def _browsers(pids: Any) -> list[int]:
    """A session whose browser was killed has none for a while."""
    return [each["browser_pid"] for each in pids["sessions"] if each["browser_pid"]]


def run(folder: Path, rows: int, jobs: int, seed: int, rows_a_life: int) -> Tally:
    chance, received, kills = random.Random(seed), Counter[str](), Counter[str]()
    flow, data, results = (folder / name for name in ("send.toml", "orders.csv", "results.csv"))
    orders = [f"ORD-{n:04}" for n in range(1, rows + 1)]
    data.write_text("\n".join(["order", *orders]), "utf-8")
    words = ["flow", "run", flow, "--each", data, "--jobs", jobs, "--output", results]
    with shop(received) as url:
        command("act", "open", url, "--then", "Order", "fill", "X-1", "--then", "Send", "click")
        command("flow", "save", flow, "--param", "order=X-1")
        received.clear()
        for _ in range(rows):
            with subprocess.Popen(
                [PROGRAM, *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
            ) as running:
                is_left_alone = True
                while _has_sent(running, received, chance.randint(1, 2 * rows_a_life)):
                    pids = json.loads(command("status", "--json"))
                    time.sleep(chance.uniform(0, 0.5))
                    if running.poll() is None and _browsers(pids):
                        kill(victim := chance.choice(VICTIMS), running, chance, pids)
                        kills[victim] += 1
                        is_left_alone = False
                said = running.communicate(timeout=120)[1]
            if is_left_alone and (not said or b"cave_flow_stopped" in said):
                break
    with results.open(encoding="utf-8-sig") as file:
        told = {row["order"]: row["outcome"] for row in csv.DictReader(file)}
    faults = [f"{order} came and is no row" for order in received.keys() - set(orders)]
    outcomes = Counter[str]()
    for order in orders:
        outcome, times = told.get(order, "missing"), received[order]
        outcomes[f"{outcome}, {'received' if times else 'not received'}"] += 1
        if times > 1 or outcome in ("missing", "not run") or (outcome == "done" and not times):
            faults.append(f"{order} is {outcome}, and came {times} times")
    return Tally(kills, outcomes, faults)


def _has_sent(running: subprocess.Popen[bytes], received: Counter[str], more: int) -> bool:
    """Waits for so many more rows, or for the command's end."""
    goal, deadline = len(received) + more, time.monotonic() + 60 + 10 * more
    while running.poll() is None and len(received) < goal:
        if time.monotonic() > deadline:
            running.kill()
            raise TimeoutError("the run has stalled")
        time.sleep(0.02)
    return running.poll() is None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=500)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rows-a-life", type=int, default=15, help="between two kills, on average")
    args = parser.parse_args()
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["CAVEMAN_HOME"] = home
        try:
            tally = run(Path(home), args.rows, args.jobs, args.seed, args.rows_a_life)
        finally:
            command("close", "--all")
    print(f"{tally.kills.total()} kills: {dict(tally.kills)}")
    print(*(f"{count} {what}" for what, count in sorted(tally.outcomes.items())), sep="\n")
    print(*tally.faults, f"{len(tally.faults)} faults", sep="\n")
    return int(bool(tally.faults))


if __name__ == "__main__":
    raise SystemExit(main())
