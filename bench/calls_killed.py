"""Mixed calls from three clients, while a client, the service or Chrome is killed again and again.

Each click is on a button of its own, and the server counts them. No click may come twice, one that
was reported must have come, every handle that was printed must recover to its hash, and after the
last `close` no process or profile may be left.
"""

import argparse
import hashlib
import json
import os
import random
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from cavebase.errors import CaveError
from cavebrowse.ipc import connection, wire
from cavebrowse.store import open_store

SESSIONS = ("a", "b", "c")
VICTIMS = ("client", "service", "Chrome")
MIX = {"click": 6, "change": 8, "open": 1, "look": 20, "eval": 35, "recover": 15, "list": 15}
_LOST = (
    *("cave_service_unavailable", "cave_browser_unavailable", "cave_unknown_uid"),
    *("cave_browser_timeout", "cave_browser_snapshot_failed", "cave_browser_action_failed"),
)
_STALL_SECONDS = 180
_PAGE = b"""<!doctype html><title>Desk</title><p id=said>Ready</p><p id=desk></p><script>
function offer(name) { desk.innerHTML = `<button onclick="send('${name}')">${name}</button>` }
function send(name) {
  const request = new XMLHttpRequest();
  request.open('POST', '/' + name, false);
  request.send();
  said.textContent = 'Sent ' + name;
}
</script>"""
clicks = Counter[str]()


class Desk(BaseHTTPRequestHandler):
    def do_GET(self, page: bytes = _PAGE) -> None:
        with suppress(OSError):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(page)

    def do_POST(self) -> None:
        clicks[self.path[1:]] += 1
        self.do_GET(b"")

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet."""


def ask(*words: str) -> tuple[bytes, str]:
    """The command line's own request, without a new Python for each. Gives output and error."""
    try:
        answer = connection.request(
            wire.ARGV, list(map(wire.encode, words)), dict(os.environ), start=True
        )
    except CaveError as error:
        return b"", str(error)
    assert answer is not None
    return answer[1], answer[2].decode()


def is_true(handle: str, payload: bytes) -> bool:
    return hashlib.sha256(payload).hexdigest().startswith(handle.removeprefix("ccr_"))


def client(session: str, url: str, seed: str) -> None:
    """Prints a line of JSON for each call that ends."""
    chance, handles = random.Random(seed), list[str]()

    def call(*words: str, click: str = "") -> bool:
        output, error = ask(*words, "--session", session)
        if words[0] == "recover" and not (error or is_true(words[1], output)):
            error = "other_bytes: came back"
        printed = re.findall(r"ccr_[0-9a-f]+|no handle", output.decode()) * (words[0] != "recover")
        handles.extend(each for each in printed if each != "no handle")
        print(json.dumps({"error": error, "handles": printed, "click": click}), flush=True)
        return not error

    is_open = False
    while True:
        name = f"Send{chance.getrandbits(48):012x}"
        match chance.choices(list(MIX), list(MIX.values()))[0] if is_open else "open":
            case "open":
                is_open = call("snapshot", url)
            case "click":
                is_open = call("eval", f"offer('{name}')")
                is_open = is_open and call("act", f'button "{name}"', "click", click=name)
            case "change":
                is_open = call("eval", f"said.textContent = '{name}'") and call("snapshot")
            case "look":
                is_open = call("snapshot", *chance.choice(([], ["--diff"], ["--query", "ready"])))
            case "eval":
                is_open = call("eval", "said.textContent")
            case "recover" if handles:
                call("recover", chance.choice(handles))
            case "list":
                is_open = call(chance.choice(("tabs", "console", "network")))


class Run:
    def __init__(self, url: str, seed: int) -> None:
        self.calls: list[dict[str, Any]] = []
        self.kills = Counter[str]()
        self.seen: set[psutil.Process] = set()
        self._url, self._chance = url, random.Random(seed)
        self._readers: list[threading.Thread] = []
        self._clients = {session: self._start(session) for session in SESSIONS}

    def _start(self, session: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, __file__, "--client", session, self._url]
        started = subprocess.Popen([*command, str(self._chance.random())], stdout=subprocess.PIPE)

        def read() -> None:
            for line in started.stdout or ():
                self.calls.append(json.loads(line))

        self._readers.append(threading.Thread(target=read))
        self._readers[-1].start()
        return started

    def wait_for(self, calls: int) -> None:
        deadline = time.monotonic() + _STALL_SECONDS
        while len(self.calls) < calls:
            if time.monotonic() > deadline or any(c.poll() for c in self._clients.values()):
                raise SystemExit(f"the run has stalled after {len(self.calls)} calls")
            time.sleep(0.02)

    def kill_one(self) -> None:
        victim, pids = self._chance.choice(VICTIMS), self.note_processes()
        time.sleep(self._chance.uniform(0, 0.05))
        if victim == "client":
            session = self._chance.choice(SESSIONS)
            self._clients[session].kill()
            self._clients[session].wait()
            self._clients[session] = self._start(session)
        elif pids[victim]:
            psutil.Process(self._chance.choice(pids[victim])).kill()
        else:
            return
        self.kills[victim] += 1

    def note_processes(self) -> dict[str, list[int]]:
        output, error = ask("status", "--json")
        if error:  # it was still going from the last kill
            return {"service": [], "Chrome": []}
        status = json.loads(output)
        service = psutil.Process(status["pid"])
        self.seen |= {service, *service.children(recursive=True)}
        chromes = [each["browser_pid"] for each in status["sessions"] if each["browser_pid"]]
        return {"service": [service.pid], "Chrome": chromes}

    def stop(self) -> None:
        for each in self._clients.values():
            each.kill()
            each.wait()
        for reader in self._readers:
            reader.join()
        self.note_processes()
        ask("close", "--all")


def left_behind(seen: set[psutil.Process], home: str) -> list[str]:
    """Those that were seen, and any other that was given a path in this run's folder."""
    deadline = time.monotonic() + 20
    while True:
        left = [f"{path.name} is left" for path in Path(home, "tmp").iterdir()]
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.status() != psutil.STATUS_ZOMBIE:
                    if process in seen or home in " ".join(process.cmdline()):
                        left.append(f"process {process.pid} ({process.name()}) is left")
        if not left or time.monotonic() > deadline:
            return left
        time.sleep(0.2)


def faults_of(run: Run, home: str) -> list[str]:
    faults = left_behind(run.seen, home)
    faults += [f"{name} came {times} times" for name, times in clicks.items() if times > 1]
    for call in run.calls:
        if call["error"] and not call["error"].startswith(_LOST):
            faults.append(call["error"].strip())
        if call["click"] and not call["error"] and not clicks[call["click"]]:
            faults.append(f"{call['click']} was reported and never came")
    store = open_store(os.environ)
    for handle in {handle for call in run.calls for handle in call["handles"]}:
        try:
            if not is_true(handle, store.get(handle).payload):
                faults.append(f"{handle} came back changed")
        except CaveError as error:
            faults.append(str(error))
    log = Path(home, "browse/run/service.log").read_text("utf-8")
    return faults + [f"the service logged: {log[-4000:]}"] * bool(log)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=20_000)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--client", nargs=3, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.client:
        client(*args.client)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Desk)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.mkdir(scratch := os.path.join(home, "tmp"))
        os.environ.update(CAVEMAN_HOME=home, TMPDIR=scratch)
        run = Run(f"http://127.0.0.1:{server.server_port}/", args.seed)
        moments = sorted(random.Random(args.seed).sample(range(args.calls), args.kills))
        try:
            while (done := run.kills.total()) < args.kills:
                run.wait_for(max(moments[done], len(run.calls) + 1))
                run.kill_one()
                print(f"\r{len(run.calls)} calls, {done} kills", end="", file=sys.stderr)
            run.wait_for(max(args.calls, len(run.calls) + 20))
        finally:
            run.stop()
        faults = faults_of(run, home)
    errors = Counter(re.sub(r"Send\w+", "…", call["error"].strip()) for call in run.calls)
    handles = {handle for call in run.calls for handle in call["handles"]}
    print(f"\n{len(run.calls)} calls, of which {errors.pop('', 0)} succeeded; {dict(run.kills)}")
    print(f"{len(handles)} handles, {len(clicks)} clicks, {len(run.seen)} processes")
    print(*(f"{count} × {error}" for error, count in errors.most_common()), sep="\n")
    print(*faults, f"{len(faults)} faults", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    raise SystemExit(main())
