"""How the CPU time and the memory of `rows --all` grow with the rows."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from driving import driving
from rows_lists import CARD, Case

_SIZES = (10, 1_000, 10_000)  # the first shows what a call costs whatever its rows
_LISTS = (
    Case("One table", "one-page", 0),
    Case("Pages of 250", "long-pages", 0),
    Case("Virtual grid", "ag-grid", 0, 4),
    Case("Endless cards", "cards?large", 0, CARD),
)


class Cost(NamedTuple):
    service_seconds: float
    browser_seconds: float
    service_megabytes: float
    browser_megabytes: float  # of its largest process


def _seconds(processes: list[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def _peak(processes: list[psutil.Process]) -> float:
    """Linux keeps each process's highest resident size."""
    peaks = [0]
    for process in processes:
        with suppress(OSError):
            lines = Path(f"/proc/{process.pid}/status").read_text("utf-8").splitlines()
            peaks += [int(line.split()[1]) for line in lines if line.startswith("VmHWM")]
    return max(peaks) / 1024


def measure(case: Case, folder: Path) -> Cost:
    """In a new service and browser, which one small call has warmed."""
    file = folder / "rows.json"
    with driving(folder) as command:
        command("rows", f"{command.site}/{case._replace(rows=5).publish(folder)}")
        service = psutil.Process(json.loads(command("status", "--json"))["pid"])
        url = f"{command.site}/{case.publish(folder)}"
        before = _seconds([service]), _seconds(service.children(recursive=True))
        command("rows", url, "--all", "--max-rows", "20000", "--output", str(file))
        browser = service.children(recursive=True)
        spent = _seconds([service]) - before[0], _seconds(browser) - before[1]
        cost = Cost(*spent, _peak([service]), _peak(browser))
    if [[*row.values()] for row in json.loads(file.read_text("utf-8"))] != case.wanted()[1:]:
        raise SystemExit(f"{case.name} did not give its {case.rows} rows")
    return cost


def print_growth(folder: Path, only: list[str] | None) -> int:
    print("| List | Rows | Service CPU s | Browser CPU s | Service MB | Browser MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for case in (each for each in _LISTS if not only or each.name in only):
        costs = [measure(case._replace(rows=size), folder) for size in _SIZES]
        for size, cost in zip(_SIZES, costs, strict=True):
            print(f"| {case.name} | {size:,} | {' | '.join(f'{each:.2f}' for each in cost)} |")
        ratios = (f"{large / small:.1f}×" for small, large in zip(*costs[1:], strict=True))
        print(f"| {case.name} | 10× | {' | '.join(ratios)} |", flush=True)
    return 0
