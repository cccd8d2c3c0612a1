"""What sessions that share a Chrome cost: memory against the release, time against --unshared.

Memory is the proportional set size (PSS) of the service and all its Chromes, so this needs Linux.
Other Chromes on the machine take a share of the program's pages, so end them first.
"""

import argparse
import json
import statistics
import threading
import time
from collections import defaultdict
from contextlib import suppress
from http.server import ThreadingHTTPServer

import psutil
from race import Pages
from released import Version, both

_REST_SECONDS = 25


def megabytes(version: Version) -> float:
    service, total = psutil.Process(json.loads(version("status", "--json"))["pid"]), 0
    for process in (service, *service.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 2**20


def look(version: Version, url: str, session: str, *flags: str) -> float:
    start = time.perf_counter()
    if url.rpartition("/")[2] not in version(
        "snapshot", url, "--full", "--session", session, *flags
    ):
        raise SystemExit(f"{url} was not shown")
    return time.perf_counter() - start


def memory(version: Version, origin: str, sessions: int) -> tuple[float, float]:
    for number in range(sessions):
        look(version, f"{origin}/20/Session{number}", f"s{number}")
    time.sleep(3)
    at_once = megabytes(version)
    time.sleep(_REST_SECONDS)
    used = at_once, megabytes(version)
    version("close", "--all")
    return used


def times(version: Version, origin: str, *flags: str) -> dict[str, float]:
    steps = {}
    for session in ("first", "second"):
        steps[f"The {session} session starts"] = look(version, f"{origin}/3/Cold", session, *flags)
        for rows in (3, 200):
            loads = [look(version, f"{origin}/{rows}/Load{n}", session) for n in range(3)]
            steps[f"It opens {rows} rows ({session})"] = statistics.median(loads)
    version("close", "--all")
    time.sleep(0.5)
    return steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=16)
    parser.add_argument("--rounds", type=int, default=7, help="of the timings")
    args = parser.parse_args()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Pages)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    origin = f"http://127.0.0.1:{server.server_port}"
    print("| | Shared | The release, or --unshared | Ratio |")
    with both() as versions:
        if args.sessions:
            used = (memory(version, origin, args.sessions) for version in versions)
            for when, ours, theirs in zip(("just used", "at rest"), *used, strict=True):
                figures = f"{ours:,.0f} MB | {theirs:,.0f} MB | {ours / theirs:.2f}"
                print(f"| {args.sessions} sessions, {when} | {figures} |", flush=True)
        samples: dict[str, dict[bool, list[float]]] = defaultdict(lambda: defaultdict(list))
        for number in range(args.rounds):
            for is_shared in (True, False)[:: -1 if number % 2 else 1]:
                flags = () if is_shared else ("--unshared",)
                for step, seconds in times(versions[0], origin, *flags).items():
                    samples[step][is_shared].append(seconds * 1000)
        for step, by_way in samples.items():
            ours, theirs = (statistics.median(by_way[is_shared]) for is_shared in (True, False))
            print(f"| {step} | {ours:,.0f} ms | {theirs:,.0f} ms | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
