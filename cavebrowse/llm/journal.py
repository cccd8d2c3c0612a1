"""Counts of what became of requests. It holds no text, address or header."""

import threading
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from cavebrowse import tokens
from cavebrowse.llm.ledger import UNAVAILABLE
from cavebrowse.store.database import Database, StoreError

COMPRESSED = "compressed"
REASONS = {
    "nothing_large": "no tool result was large",
    "no_recovery": "the model had no way to retrieve (the agent lacks caveman_retrieve)",
    "thread": "Anthropic held the conversation as a thread (give its tool runner thread=False)",
    "not_smaller": "the short form saved too little",
    "protected": "the results were source files, a person's words or our own output",
    "sent_before": "the results had already been sent whole",
    "cache": "adding the retrieve tool would have cost more of the prompt cache than it saved",
    "began_without": "the conversation began without the retrieve tool, and its tools must stay",
    "record": "the mode was record",
    "opted_out": "the request asked to pass through, or its body was signed",
    "other_path": "the request was not for a model's answer",
    "unreadable": "the body was not a request that we know",
    "store": "the store was full or unavailable",
    "rejected": "the provider refused the added tool, or the model kept calling it",
    "failure": "cavebrowse failed",
}
TOKENS = ("tokens_before", "tokens_after", "tokens_added")
USAGE = ("input", "cache_read", "cache_write", "output")
_MIGRATIONS = (("CREATE TABLE cavebrowse_counts (name TEXT PRIMARY KEY, count INTEGER NOT NULL)",),)


class Journal:
    """Adds to the totals on disk, and keeps those of this run."""

    def __init__(self, path: str) -> None:
        self._database = _database(path)
        self._lock = threading.Lock()
        self._run: Counter[str] = Counter()

    def add(self, counts: Mapping[str, int]) -> None:
        with self._lock:
            self._run.update(counts)
        with suppress(StoreError), self._database.writing() as db:
            db.executemany(
                "INSERT INTO cavebrowse_counts VALUES (?1, ?2)"
                " ON CONFLICT (name) DO UPDATE SET count = count + ?2",
                counts.items(),
            )

    def of_this_run(self) -> dict[str, Any]:
        with self._lock:
            return _report(self._run)

    def of_all_runs(self) -> dict[str, Any] | None:
        if not self._database.exists():
            return None
        with self._database.reading() as db:
            return _report(Counter(dict(db.execute("SELECT name, count FROM cavebrowse_counts"))))


def describe(report: Mapping[str, Any]) -> str:
    """The first line says what was shortened, and the others why the rest was not."""
    line = f"{report[COMPRESSED]:,} of {report['requests']:,} requests compressed"
    if report[COMPRESSED]:
        line += f", their results from {report['tokens_before']:,}"
        line += f" to {report['tokens_after']:,} tokens"
    if added := report.get("tokens_added", 0):
        net = report["tokens_before"] - report["tokens_after"] - added
        line += f"; our tools and retrievals added {added:,} tokens"
        line += f", so {abs(net):,} were {'saved' if net >= 0 else 'lost'}"
    line += " (inferred)" * bool(added or report[COMPRESSED])
    reasons = report["passed_through"].items()
    return "\n".join([line, *(f"{n:7,} passed through: {REASONS[name]}" for name, n in reasons)])


def billed(report: Mapping[str, Any]) -> str:
    counts = (f"{report['provider'][name]:,} {name.replace('_', ' ')}" for name in USAGE)
    return f"Providers reported these tokens: {', '.join(counts)}."


def _report(counts: Counter[str]) -> dict[str, Any]:
    passed = {name: count for name, count in counts.most_common() if name in REASONS}
    return {
        "requests": counts[COMPRESSED] + sum(passed.values()),
        COMPRESSED: counts[COMPRESSED],
        "passed_through": passed,
        **{name: counts[name] for name in ("retrievals", *TOKENS)},
        "tokens_saved": counts["tokens_before"] - counts["tokens_after"] - counts["tokens_added"],
        "basis": tokens.BASIS,
        "provider": {name: counts[name] for name in ("requests_sent", "without_usage", *USAGE)},
    }


@lru_cache(maxsize=16)
def _database(path: str) -> Database:
    return Database(path, "counts", _MIGRATIONS, UNAVAILABLE)
