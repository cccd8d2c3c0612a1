"""`install` and `doctor`: getting this machine ready, and saying what it lacks."""

import json
import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import NamedTuple

from browse.chrome import platform
from cavebase.advice import DOCTOR
from cavebase.errors import CaveError
from cavebrowse.agents.hosts import checking
from cavebrowse.ipc.client import Client
from cavebrowse.operations.browser import Snapshot
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply
from cavebrowse.operations.setup import Doctor
from cavebrowse.store import open_store
from cavebrowse.version import __version__

_INSTALL_SECONDS = 900
_TRIAL_PAGE = "data:text/html,<button>Ready</button>"


class Finding(NamedTuple):
    check: str
    ok: bool
    detail: str


def install(call: Call) -> Reply:
    try:
        return Reply(f"found {platform.find_browser(call.env)}")
    except CaveError:
        if call.env.get(platform.SETTING):
            raise
    if commands := platform.system_install_commands():
        for command in commands:
            _run(command)
    else:
        _download_with_playwright()
    return Reply(f"installed {_browser(call)}")


def _download_with_playwright() -> None:
    """Playwright is needed only for this, so it gets an environment that is then thrown away."""
    with tempfile.TemporaryDirectory() as folder:
        python = os.path.join(folder, "bin", "python")
        _run([sys.executable, "-m", "venv", folder])
        _run([python, "-m", "pip", "install", "-q", "playwright"])
        libraries = ["--with-deps"] if shutil.which("apt-get") else []
        _run([python, "-m", "playwright", "install", *libraries, "--no-shell", "chromium"])


def _run(command: list[str]) -> None:
    print("+", shlex.join(command), file=sys.stderr, flush=True)
    try:
        subprocess.run(command, stdout=sys.stderr, check=True, timeout=_INSTALL_SECONDS)
    except (OSError, subprocess.SubprocessError) as error:
        raise CaveError(
            "cave_browser_unavailable",
            f"installing a browser failed ({type(error).__name__} in `{shlex.join(command)}`); "
            f"install Chrome, Chromium or Edge yourself, or set {platform.SETTING}",
        ) from None


def doctor(call: Call[Doctor]) -> Reply:
    python = f"cavebrowse {__version__}, Python {sys.version.split()[0]}"
    findings = [Finding("version", True, python)]
    checks: dict[str, Callable[[Call], str]] = {"browser": _browser, "store": _store, "page": _page}
    for name, check in (*checks.items(), *checking.checks(call)):
        try:
            findings.append(Finding(name, True, check(call)))
        except CaveError as error:
            findings.append(Finding(name, False, str(error).partition(": ")[2]))
    ok = all(finding.ok for finding in findings)
    if call.args.json:
        text = json.dumps({"ok": ok, "checks": [finding._asdict() for finding in findings]})
    else:
        text = "\n".join(f"{'ok' if f.ok else 'FAIL':5}{f.check:7} {f.detail}" for f in findings)
    return Reply(text, status=0 if ok else 1)


def _browser(call: Call) -> str:
    if call.env.get("CAVEMAN_BROWSE_CDP"):
        return "the one that CAVEMAN_BROWSE_CDP names"
    try:
        program = platform.find_browser(call.env)
        asked = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=20)
    except (OSError, subprocess.SubprocessError) as error:
        raise CaveError("cave_browser_unavailable", f"{error}; reinstall the browser") from None
    return f"{program} ({asked.stdout.strip() or 'version unknown'})"


def _store(call: Call) -> str:
    store = open_store(call.env, call.cwd)
    used = f"{store.storage_bytes() / 2**20:.1f} of {store.max_bytes / 2**20:.0f} MiB"
    if store.is_full():
        raise CaveError("cave_ccr_budget_exceeded", f"full at {used}; run `cavebrowse gc`")
    return f"{store.database.path} ({used}, SQLite {sqlite3.sqlite_version})"


def _page(call: Call) -> str:
    """The real path: the service, a browser of its own, and a page."""
    client = Client("cli", {}, {**call.env, "CAVEMAN_BROWSE_EPHEMERAL": "1"})
    try:
        if not client.call(Snapshot(url=_TRIAL_PAGE)).controls:
            raise CaveError("cave_browser_unavailable", "the trial page came back empty", DOCTOR)
    except CaveError as error:
        if DOCTOR in error.advice:
            error.advising(f"mend that, or set {platform.SETTING} to a browser that runs")
        raise
    finally:
        client.release()
    return "the service started a browser and read a page"
