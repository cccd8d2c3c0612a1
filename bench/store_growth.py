"""What a snapshot of a live table adds to the store, and how long it takes, against the release.

The bytes are all that counts against the cap: the tree, its layout, and the view kept for `stats`.
Every handle is then recovered and checked against its hash.
"""

import argparse
import hashlib
import json
import re
import sqlite3
import statistics
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import live_table
import psutil
from driving import serving
from released import Version, both

from cavebrowse.store import Store


def stored_bytes(version: Version) -> int:
    service = psutil.Process(json.loads(version("status", "--json"))["pid"])
    version("close")
    psutil.wait_procs([service], 10)  # it packs the last trees as it leaves
    with closing(sqlite3.connect(version.home / "ccr.db")) as db:
        return int(db.execute("SELECT bytes FROM cavebrowse_storage").fetchone()[0])


def slowest_recovery(version: Version, handles: list[str]) -> float:
    store, seconds = Store(str(version.home / "ccr.db")), []
    for handle in handles:
        start = time.thread_time()
        payload = store.get(handle).payload
        seconds.append(time.thread_time() - start)
        if not hashlib.sha256(payload).hexdigest().startswith(handle.removeprefix("ccr_")):
            raise SystemExit(f"{handle} came back changed")
    return max(seconds)


def measure(url: str, snapshots: int) -> str:
    with both() as versions:
        seconds: dict[Version, list[float]] = {version: [] for version in versions}
        handles: dict[Version, list[str]] = {version: [] for version in versions}
        for number in range(snapshots):
            for version in versions[:: -1 if number % 2 else 1]:
                start = time.perf_counter()
                version(*(("eval", "tick()") if number else ("snapshot", url)))
                handles[version] += re.findall(r"ccr_\w+", version("snapshot"))
                seconds[version].append(time.perf_counter() - start)
        if any(len(set(each)) != snapshots for each in handles.values()):
            raise SystemExit("some snapshots had no handle of their own")
        ours, theirs = (stored_bytes(version) / snapshots for version in versions)
        now, then = (statistics.median(seconds[version]) for version in versions)
        recovery = slowest_recovery(versions[0], handles[versions[0]]) * 1000
    return (
        f"{ours:,.0f} | {theirs:,.0f} | {ours / theirs:.2f} | {now / then:.2f} | {recovery:.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--snapshots", type=int, default=64)
    snapshots = parser.parse_args().snapshots
    print(
        "| Between two snapshots | Bytes | The release's | Ratio | Time ratio | Slowest recovery |"
    )
    with TemporaryDirectory() as folder, serving(Path(folder)) as site:
        for number, (way, change) in enumerate(live_table.WAYS.items()):
            Path(folder, f"{number}.html").write_text(live_table.page(change), "utf-8")
            print(f"| {way} | {measure(f'{site}/{number}.html', snapshots)} |", flush=True)


if __name__ == "__main__":
    main()
