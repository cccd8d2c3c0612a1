"""`stats` and `gc`."""

from cavebrowse.engine.output import counted
from cavebrowse.llm import journal, ledger
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply
from cavebrowse.operations.tools import Gc
from cavebrowse.store import open_store
from cavebrowse.store.gc import collect, seconds_of
from cavebrowse.store.stats import stats as read_stats
from cavebrowse.tools.printing import savings_table

_NAMES = {"a11y": "a11y (browser snapshots)"}


def stats(call: Call) -> Reply:
    report = read_stats(open_store(call.env, call.cwd))
    if requests := journal.Journal(ledger.path_of(call.env, call.cwd)).of_all_runs():
        report["proxy"] = requests
    rows = [(_NAMES.get(name, name), row) for name, row in report["by_content_type"].items()]
    usage = f"The store holds {_size(report['storage_bytes'])}"
    usage += f" of at most {_size(report['max_storage_bytes'])}."
    if report["storage_full"]:
        usage += " It is full; run `cavebrowse gc --older-than 7d`."
    if requests:
        usage += f"\nProxy and middleware: {journal.describe(requests)}\n{journal.billed(requests)}"
    return Reply(
        savings_table("type", [*rows, ("total", report["totals"])]) + "\n" + usage, fields=report
    )


def gc(call: Call[Gc]) -> Reply:
    age = seconds_of(call.args.older_than)
    report = collect(open_store(call.env, call.cwd), age)
    ledger.open_ledger(ledger.path_of(call.env, call.cwd)).collect(age)
    return Reply(
        f"removed {counted(report['removed'], 'original')} ({_size(report['freed_bytes'])}); "
        f"{_size(report['storage_bytes'])} left",
        fields=report,
    )


def _size(size: int) -> str:
    if size < 2**10:
        return f"{size} B"
    return f"{size / 2**10:.1f} KiB" if size < 2**20 else f"{size / 2**20:.1f} MiB"
