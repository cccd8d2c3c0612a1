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
from platform import freedesktop_os_release
from typing import NamedTuple

from browse.chrome import platform, sandbox
from cavebase.advice import DOCTOR, Way
from cavebase.errors import CaveError
from cavebase.system import processes
from cavebrowse.agents.hosts import checking
from cavebrowse.ipc import connection, wire
from cavebrowse.ipc.client import Client
from cavebrowse.operations.browser import Snapshot
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply
from cavebrowse.operations.setup import Doctor
from cavebrowse.store import open_store
from cavebrowse.version import __version__

_INSTALL_SECONDS = 900
_CLOSE_ALL = Way("command", "close --all")
_TRIAL_PAGE = "data:text/html,<button>Ready</button>"


class Finding(NamedTuple):
    check: str
    ok: bool
    detail: str


def install(call: Call) -> Reply:
    needs_package = sandbox.is_for_packages_only() and not sandbox.is_switched_off(call.env)
    try:
        found = platform.find_browser(call.env)
    except CaveError:
        if call.env.get(platform.SETTING):
            raise
    else:
        is_ours = found in platform.downloads(call.env) and not call.env.get(platform.SETTING)
        if not (needs_package and is_ours):
            return Reply(f"found {found}")
    if commands := _debians_commands():
        for command in commands:
            _run(command)
    else:
        _install_with_playwright("chrome" if needs_package else "chromium")
    return Reply(f"installed {_browser(call)}")


def _debians_commands() -> list[list[str]]:
    """Empty where there is no package to use: Ubuntu's `chromium` is only a stub for a snap."""
    try:
        system = freedesktop_os_release().get("ID")
    except OSError:
        return []
    elevate = [] if processes.is_root() else ["sudo"]
    if system not in ("debian", "raspbian") or (elevate and not shutil.which("sudo")):
        return []
    apt = [*elevate, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    return [[*apt, "update"], [*apt, "install", "-y", "chromium"]]


def _install_with_playwright(browser: str) -> None:
    """Playwright is needed only for this, so it gets an environment that is then thrown away."""
    with tempfile.TemporaryDirectory() as folder:
        python = os.path.join(folder, "Scripts" if platform.IS_WINDOWS else "bin", "python")
        _run([sys.executable, "-m", "venv", folder])
        _run([python, "-m", "pip", "install", "-q", "playwright"])
        libraries = ["--with-deps"] if shutil.which("apt-get") else []
        _run([python, "-m", "playwright", "install", *libraries, "--no-shell", browser])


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
    checks: dict[str, Callable[[Call], str]] = {
        "browser": _browser,
        "store": _store,
        "service": _service,
        "page": _page,
    }
    is_out_of_reach = False
    for name, check in (*checks.items(), *checking.checks(call)):
        if name == "page" and is_out_of_reach:
            findings.append(Finding(name, False, "not tried, since it needs the service"))
            continue
        try:
            findings.append(Finding(name, True, check(call)))
        except CaveError as error:
            is_out_of_reach |= name == "service"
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
        version = processes.version_of(program)
    except OSError as error:
        raise CaveError("cave_browser_unavailable", f"{error}; reinstall the browser") from None
    return f"{program} ({version or 'version unknown'})"


def _store(call: Call) -> str:
    store = open_store(call.env, call.cwd)
    used = f"{store.storage_bytes() / 2**20:.1f} of {store.max_bytes / 2**20:.0f} MiB"
    if store.is_full():
        raise CaveError("cave_ccr_budget_exceeded", f"full at {used}; run `cavebrowse gc`")
    return f"{store.database.path} ({used}, SQLite {sqlite3.sqlite_version})"


def _service(call: Call) -> str:
    """An older one that is idle leaves when it is asked. One with sessions answers for us."""
    answer = connection.request(wire.ARGV, [b"status", b"--json"], dict(call.env), start=False)
    if answer is None:
        return "none is running, and the next command starts one"
    status, stdout, stderr = answer
    if status:
        raise CaveError("cave_service_unavailable", wire.decode(stderr).strip(), _CLOSE_ALL)
    about = json.loads(stdout)
    which = f"cavebrowse {about['version']} (process {about['pid']})"
    if wire.is_newer(__version__, about["version"]):
        cause = f"{which} still has sessions, and answers in place of {__version__}"
        raise CaveError("cave_service_unavailable", cause, _CLOSE_ALL)
    return which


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
