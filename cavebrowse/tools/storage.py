"""`stats` and `gc`."""

from cavebase.errors import UsageError
from cavebrowse.engine.output import counted
from cavebrowse.llm import journal, ledger
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply
from cavebrowse.operations.tools import Gc
from cavebrowse.store import open_store
from cavebrowse.store.gc import collect, collect_screenshots
from cavebrowse.store.settings import RETENTION, retention_of, seconds_of
from cavebrowse.store.stats import stats as read_stats
from cavebrowse.tools.printing import savings_table

_NAMES = {"a11y": "a11y (browser snapshots)"}


def stats(call: Call) -> Reply:
    report = read_stats(store := open_store(call.env, call.cwd))
    if requests := journal.Journal(ledger.path_of(call.env, call.cwd)).of_all_runs():
        report["proxy"] = requests
    rows = [(_NAMES.get(name, name), row) for name, row in report["by_content_type"].items()]
    usage = f"The store holds {_size(report['storage_bytes'])}"
    usage += f" of at most {_size(report['max_storage_bytes'])}."
    if report["storage_full"] or store.percent_if_nearly_full():
        how = "full" if report["storage_full"] else "nearly full"
        usage += f" It is {how}; run `cavebrowse gc --older-than 7d`."
    if requests:
        usage += f"\nProxy and middleware: {journal.describe(requests)}\n{journal.billed(requests)}"
    return Reply(
        savings_table("type", [*rows, ("total", report["totals"])]) + "\n" + usage, fields=report
    )


def gc(call: Call[Gc]) -> Reply:
    given = call.args.older_than
    age = retention_of(call.env) if given is None else seconds_of(given)
    if age is None:
        raise UsageError(f"gc needs an age; give --older-than 7d, or set {RETENTION}")
    report = collect(open_store(call.env, call.cwd), age)
    pictures, size = collect_screenshots(call.home, age)
    ledger.open_ledger(ledger.path_of(call.env, call.cwd)).collect(age)
    text = f"removed {counted(report['removed'], 'original')} ({_size(report['freed_bytes'])})"
    text += f" and {counted(pictures, 'screenshot')} ({_size(size)})" if pictures else ""
    text += f"; {_size(report['storage_bytes'])} left"
    if uncounted := report["uncounted"]:
        text += f"; {counted(uncounted, 'snapshot')} went before `stats` had counted them"
    return Reply(text, fields=report | {"screenshots": pictures, "screenshot_bytes": size})


def _size(size: int) -> str:
    if size < 2**10:
        return f"{size} B"
    return f"{size / 2**10:.1f} KiB" if size < 2**20 else f"{size / 2**20:.1f} MiB"
