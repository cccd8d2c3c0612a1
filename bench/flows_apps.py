"""Tasks in real applications, each recorded once and replayed from a reset, beside its export.

    bench/apps.sh WORKDIR reset && python bench/flows_apps.py WORKDIR

Each run has a new browser profile with the cookies that the recording began with. The browser's
start is not timed. A run passes if it ends well and the task's checker agrees, which must not agree
after the reset alone.
"""

import argparse
import json
import os
import re
import runpy
import shutil
import sqlite3
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median
from time import monotonic
from typing import NamedTuple

import apps
import httpx2
from playwright.sync_api import Browser, Error, sync_playwright

_ORDER = "SELECT count(*) FROM (" + apps.ORDER.replace("c.name, p.name", "number, c.name, p.name n")
# For each task: what the last page says, and a query that gives 1 on the application's data.
_CHECKS = {
    "log_in_find_edit": (
        "was changed successfully",
        f"{_ORDER}) WHERE (number, name, quantity) = ('ORD-0137', 'Gita Tanaka', 12)",
    ),
    "bulk_action": (
        r"10 orders marked as shipped\.",
        f"SELECT ({_ORDER}) WHERE status = 'pending' AND n = 'Drill') = 0",
    ),
    "validation_error": (
        "was added successfully",
        f"{_ORDER}) WHERE (number, name, n, quantity, status, placed)"
        " = ('ORD-0301', 'Ada Silva', 'Easel', 3, 'paid', '2025-06-01')",
    ),
    "facet": (r"cancelled\s+14\b", ""),
    "sql_editor": (r"Hugo Young\s+18896", ""),
    "api_call": (r'"total": 1079', ""),
    "doc_paragraph": (r"If typed is set to true.*is false\.\)", ""),
    "notebook_cell": ("332833500", ""),
}
_PATIENCE_MS = 30_000  # Playwright's default, for both
_PAGE_TEXT = "document.body.innerText"


class Case(NamedTuple):
    flow: Path
    cookies: Path
    params: dict[str, str]
    reset: Callable[[], object]
    is_done: Callable[[str], bool]  # given the text of the last page


class Unhurried(apps.Agent):
    """Neither its tokens nor its time are counted here."""

    def open(self, app: int, path: str, *words: str) -> None:
        super().open(app, path, *words)
        deadline = monotonic() + _PATIENCE_MS / 1000
        while "--wait" in words and "ipykernel" not in self.outputs[-1] and monotonic() < deadline:
            self._run("snapshot", *words)

    def _run(self, *words: str) -> None:
        super()._run(*words, "--timeout", str(_PATIENCE_MS))

    def act(self, *steps: list[str], ask: str = "", budget: int = 0) -> None:
        super().act(*steps, ask=ask)


class Run(NamedTuple):
    seconds: float
    problem: str


def command(*words: object) -> str:
    done = subprocess.run(
        [apps.PROGRAM, *map(str, words)], capture_output=True, text=True, timeout=300, check=False
    )
    if done.returncode:
        raise apps.Failed(done.stderr.strip())
    return done.stdout


def replayed(case: Case) -> Run:
    session = ("--session", "replay")
    params = [word for pair in case.params.items() for word in ("--param", "=".join(pair))]
    command("snapshot", "about:blank", *session)
    command("state", "load", case.cookies, *session)
    began = monotonic()
    try:
        command("flow", "run", case.flow, *params, "--timeout", _PATIENCE_MS, *session)
        seconds = monotonic() - began
        said = command("eval", _PAGE_TEXT, "--full", "--json", *session)
        return Run(seconds, _verdict(case, json.loads(said)["result"]))
    except apps.Failed as error:
        return Run(monotonic() - began, str(error))
    finally:
        command("close", *session)


def exported(case: Case, browser: Browser) -> Run:
    script = case.flow.with_suffix(".py")
    script.write_text(command("flow", "export", case.flow), "utf-8")
    os.environ.update({f"FLOW_{name.upper()}": value for name, value in case.params.items()})
    test = runpy.run_path(str(script))[f"test_{case.flow.stem}"]
    with browser.new_context(storage_state=case.cookies) as context:
        page, began = context.new_page(), monotonic()
        try:
            test(page)
        except (Error, AssertionError, NotImplementedError) as error:
            return Run(monotonic() - began, str(error))
        return Run(monotonic() - began, _verdict(case, context.pages[-1].evaluate(_PAGE_TEXT)))


def _verdict(case: Case, text: str) -> str:
    return "" if case.is_done(text) else "FALSE SUCCESS: it ended well, and the checker disagrees"


def compare(cases: list[Case], times: int, export_times: int) -> int:
    """Prints a table, and returns the number of runs that failed."""
    print("| Task | Replays passed | Seconds | Exports passed | Seconds |\n|---|--:|--:|--:|--:|")
    chrome = os.environ.get("CAVEMAN_BROWSE_CHROME") or shutil.which("chromium")
    failures = 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chrome)
        for case in cases:
            ours: list[Run] = []
            theirs: list[Run] = []
            ways = (ours, partial(replayed, case)), (theirs, partial(exported, case, browser))
            for runs, run in [*ways * export_times, *ways[:1] * (times - export_times)]:
                case.reset()
                runs.append(Run(0, "it is done already") if case.is_done("") else run())
            cells = [
                f"{sum(not r.problem for r in runs)} of {len(runs)} | "
                f"{median(r.seconds for r in runs):.1f}"
                for runs in (ours, theirs)
            ]
            print(f"| {case.flow.stem} | {' | '.join(cells)} |", flush=True)
            for problem in {run.problem[:600] for run in ours + theirs} - {""}:
                print(f"    {problem}")
            failures += sum(bool(run.problem) for run in ours + theirs)
    return failures


def recorded(agent: apps.Agent, folder: Path, lab: str) -> Iterator[Case]:
    database = agent.workdir / "dj" / "db.sqlite3"

    def reset(earlier: Path) -> None:
        shutil.copyfile(earlier, database)
        with httpx2.Client(base_url=lab, params={"token": "lab-token"}, trust_env=False) as http:
            for kernel in http.get("/api/sessions").json():
                http.delete(f"/api/sessions/{kernel['id']}", timeout=30)
            http.delete("/lab/api/workspaces/default")
        for notebook in (agent.workdir / "lab").glob("*.ipynb"):
            notebook.unlink()

    def is_done(pattern: str, query: str, text: str) -> bool:
        with closing(sqlite3.connect(database)) as db:
            is_stored = not query or db.execute(query).fetchone() == (1,)
        return is_stored and bool(re.search(pattern, text, re.DOTALL))

    command("snapshot", "about:blank")
    for task in apps.TASKS:
        flow = folder / f"{task.__name__}.toml"
        shutil.copyfile(database, earlier := flow.with_suffix(".sqlite3"))
        reset(earlier)
        command("state", "save", cookies := flow.with_suffix(".json"))
        command("flow", "start")
        task(agent)
        params = {"password": "admin-pass"} if "needs" in command("flow", "save", flow) else {}
        checker = partial(is_done, *_CHECKS[task.__name__])
        yield Case(flow, cookies, params, partial(reset, earlier), checker)
    command("snapshot", "about:blank")  # which also keeps the service running


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("workdir", type=Path, help="the flows are left in its folder `flows`")
    parser.add_argument("--base-port", type=int, default=8100)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument(
        "--export-times", type=int, default=3, help="in turns with the first replays"
    )
    args = parser.parse_args()
    (folder := args.workdir / "flows").mkdir(exist_ok=True)
    agent = Unhurried(args.workdir, args.base_port, show=False)
    with tempfile.TemporaryDirectory() as home:
        os.environ["CAVEMAN_HOME"] = home
        cases: list[Case] = []
        try:
            cases += recorded(agent, folder, f"http://127.0.0.1:{args.base_port + 4}")
            return int(compare(cases, args.times, min(args.times, args.export_times)) > 0)
        finally:
            command("close", "--all")
            if cases:
                cases[0].reset()


if __name__ == "__main__":
    raise SystemExit(main())
