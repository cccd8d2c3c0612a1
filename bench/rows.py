"""Read real lists with one `rows --all` each, and compare every cell with the application's data.

`make rows DIR=...` installs the libraries into that folder, which should lie outside the project,
starts the applications of bench/apps.sh there, and runs this on them.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from time import monotonic

from bundling import bundle, can_bundle
from driving import Command, Lost, driving
from rows_growth import print_growth
from rows_lists import CASES, WRITTEN, Case, datasette_orders, django_orders

from cavebrowse import tokens

RIGHT, SAID, FALSE = "right", "incomplete, and said so", "WRONG"
MOST_TOKENS = 300
Trial = tuple[str, str, list[list[str]], bool]  # a name, a URL, the rows, and if they have a header


def difference(got: list[dict[str, str]], wanted: list[list[str]], *, has_header: bool) -> str:
    """The first one, or nothing if there is none. Cards have no header to compare."""
    for number, (row, right) in enumerate(zip_longest(got, wanted[1:]), 1):
        if row is None or right is None:
            return f"{len(got)} rows of {len(wanted) - 1}"
        if [*row.values()] != right:
            return f"{len(got)} rows; row {number} is {[*row.values()]!r:.300}, not {right!r:.300}"
    return f"the header is {[*got[0]]}" if has_header and [*got[0]] != wanted[0] else ""


def judge(command: Command, trial: Trial, file: Path) -> tuple[str, str, str]:
    """The verdict, the first difference, and what was printed."""
    _, url, wanted, has_header = trial
    file.unlink(missing_ok=True)
    try:
        printed = command("rows", url, "--all", "--output", str(file))
    except Lost as why:
        return SAID, str(why), str(why)
    fault = difference(json.loads(file.read_text("utf-8")), wanted, has_header=has_header)
    if not fault and tokens.count(printed) >= MOST_TOKENS:
        fault = "it printed too much"
    return FALSE if fault else RIGHT, fault, printed


def applications(command: Command, apps: Path, port: int) -> Iterator[Trial]:
    admin = f"http://127.0.0.1:{port}/admin"
    command("snapshot", f"{admin}/login/")
    fill = ('textbox "Username:"', "fill", "admin", "--then", 'textbox "Password:"', "fill")
    command("act", *fill, "admin-pass", "--then", 'button "Log in"', "click")
    yield "Django admin", f"{admin}/shop/order/", django_orders(apps), True
    yield "Datasette", f"http://127.0.0.1:{port + 1}/sales/orders", datasette_orders(apps), True


def as_trial(case: Case, command: Command, folder: Path) -> Trial:
    return case.name, f"{command.site}/{case.publish(folder)}", case.wanted(), case.has_header


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("installed", type=Path, help="the folder with node_modules")
    parser.add_argument("--apps", type=Path, help="the folder in which bench/apps.sh is up")
    parser.add_argument("--base-port", type=int, default=8100)
    parser.add_argument("--only", action="append", metavar="NAME", help="a list's whole name")
    parser.add_argument("--growth", action="store_true", help="compare 1,000 rows with 10,000")
    parser.add_argument("--show", action="store_true", help="print each call's output")
    args = parser.parse_args()
    modules = args.installed / "node_modules"
    if not can_bundle(modules):
        parser.error(f"{modules} holds no esbuild; run make rows DIR={args.installed}")
    cases = [case for case in CASES if not args.only or case.name in args.only]
    verdicts = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scripts = (
            {"ag-grid", "cards"} if args.growth else {case.script for case in cases} - {*WRITTEN}
        )
        bundle(modules, (f"rows/{script}" for script in scripts), folder)
        if args.growth:
            return print_growth(folder, args.only)
        with driving(folder) as command:
            trials = [*applications(command, args.apps, args.base_port)] if args.apps else []
            print("| List | Rows | Tokens | Seconds | Result |\n|---|--:|--:|--:|---|")
            for trial in trials + [as_trial(case, command, folder) for case in cases]:
                began = monotonic()
                verdict, fault, printed = judge(command, trial, folder / "rows.json")
                verdicts.append(verdict)
                figures = (
                    f"{len(trial[2]) - 1} | {tokens.count(printed)} | {monotonic() - began:.0f}"
                )
                result = ": ".join(filter(None, (verdict, fault)))
                print(f"| {trial[0]} | {figures} | {result} |", flush=True)
                if args.show:
                    print(printed)
    return int(any(verdict != RIGHT for verdict in verdicts))


if __name__ == "__main__":
    sys.exit(main())
