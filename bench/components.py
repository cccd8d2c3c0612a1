"""Drive real component libraries, and judge each trial by the value that the application receives.

A trial is one chain that ends by clicking Save. `make components DIR=...` installs the libraries
into that folder, which should lie outside the project, and runs this on it.
"""

import argparse
import json
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bundling import WIDGETS, bundle, can_bundle
from component_trials import REFUSAL, TRIALS, Trial
from driving import Command, Lost, driving

RIGHT, REFUSED, UNDRIVEN, FALSE = "Right", "Rightly refused", "Cannot be driven", "False success"
_UNREACHED = re.compile(" matches | is covered by ")  # such a refusal says nothing of the value
_START_SECONDS = 60


class Bundled:
    def __init__(self, command: Command, library: str) -> None:
        self._command = command
        self._library = library

    def open(self, widget: str) -> None:
        self._command("snapshot", f"{self._command.site}/{self._library}.html?{widget}")

    def received(self, *, expected: bool) -> list[object]:
        """The value that was saved, in a list that is empty if none was."""
        return list(self._command.evaluate("window.received ?? []"))


class Streamlit:
    def __init__(self, command: Command, port: int, saved: Path) -> None:
        self._command = command
        self._port = port
        self._saved = saved

    def open(self, widget: str) -> None:
        self._saved.write_text("[]", "utf-8")
        self._command("snapshot", f"http://127.0.0.1:{self._port}/?{widget}=1")
        self._command("act", "page", "wait", "Field", "--then", "page", "wait", "Save")

    def received(self, *, expected: bool) -> list[object]:
        if expected:
            with suppress(Lost):
                self._command("act", "page", "wait", "Saved")
        return list(json.loads(self._saved.read_text("utf-8")))


@contextmanager
def streamlit(command: Command, installed: Path, folder: Path) -> Iterator[Streamlit]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    saved = folder / "saved.json"
    words = [
        *(str(installed.resolve() / "venv/bin/streamlit"), "run"),
        *(str(WIDGETS / "streamlit_form.py"), f"--server.port={port}"),
        *("--server.address=127.0.0.1", "--server.headless=true", "--server.fileWatcherType=none"),
        *("--browser.gatherUsageStats=false", "--", str(saved)),
    ]
    with subprocess.Popen(words, env={"HOME": str(folder)}, stdout=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _listens(port):
                if time.monotonic() > deadline or server.poll() is not None:
                    sys.exit("Streamlit did not start")
                time.sleep(0.2)
            yield Streamlit(command, port, saved)
        finally:
            server.kill()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def judge(command: Command, application: Bundled | Streamlit, trial: Trial) -> tuple[str, str]:
    try:
        application.open(trial.widget)
    except Lost as why:
        return UNDRIVEN, f"it did not open: {why}"
    refusal = ""
    try:
        chain = [word for step in trial.steps for word in (*step, "--then")]
        command("act", *chain, 'button "Save"', "click")
    except Lost as why:
        refusal = str(why)
    got = application.received(expected=not refusal)
    if not refusal:
        return (RIGHT, "") if got == [trial.wanted] else (FALSE, f"it received {got!r:.80}")
    has_reason = refusal.startswith("cave_browser_action_failed") and not _UNREACHED.search(refusal)
    if trial.wanted is REFUSAL and has_reason and not got:
        return REFUSED, refusal
    return UNDRIVEN, refusal


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("installed", type=Path, help="the folder with node_modules and venv")
    parser.add_argument("--only", action="append", choices=TRIALS, metavar="LIBRARY")
    parser.add_argument("--trial", default="", help="only the trials whose name has this text")
    parser.add_argument("--verbose", action="store_true", help="print right refusals too")
    args = parser.parse_args()
    modules, libraries = args.installed / "node_modules", args.only or list(TRIALS)
    if not can_bundle(modules):
        parser.error(f"{modules} holds no esbuild; run make components DIR={args.installed}")
    tallies = {library: Counter[str]() for library in libraries}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        bundle(modules, set(libraries) - {"streamlit"}, folder)
        command = stack.enter_context(driving(folder))
        for library in libraries:
            application: Bundled | Streamlit = Bundled(command, library)
            if library == "streamlit":
                application = stack.enter_context(streamlit(command, args.installed, folder))
            for trial in (each for each in TRIALS[library] if args.trial in str(each)):
                verdict, why = judge(command, application, trial)
                tallies[library][verdict] += 1
                if verdict in (UNDRIVEN, FALSE) or (why and args.verbose):
                    print(f"{verdict}: {library} {trial}: {why}", flush=True)
    verdicts = (RIGHT, REFUSED, UNDRIVEN, FALSE)
    print(f"\n| Library | {' | '.join(verdicts)} |\n|---|{'--:|' * len(verdicts)}")
    for library, tally in tallies.items():
        print(f"| {library} | {' | '.join(str(tally[each]) for each in verdicts)} |")
    return int(any(tally[FALSE] for tally in tallies.values()))


if __name__ == "__main__":
    sys.exit(main())
