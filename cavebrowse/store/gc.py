"""Removes originals when asked to. Their handles stay taken, and Caveman's are left alone."""

import hashlib
import re
import time

from cavebase.errors import UsageError
from cavebrowse.store.ccr import PAYLOAD_BYTES, Store, release
from cavebrowse.store.stats import count_snapshots

_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
_AGE = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(?:([smhdw])|(second|minute|hour|day|week)s?)", re.ASCII)


def seconds_of(age: str) -> float:
    if age.strip() == "0":
        return 0
    match = _AGE.fullmatch(age.strip().lower())
    if not match:
        raise UsageError(f"{age[:60]!r} is not an age; give one such as 30m, 12h, 7d or 4w, or 0")
    unit = next(name for name in _SECONDS if name.startswith(match[2] or match[3]))
    return float(match[1]) * _SECONDS[unit]


def collect(store: Store, older_than_seconds: float) -> dict[str, int]:
    """Remove the originals whose handles have not been handed out for that long."""
    if not store.database.exists():
        return {"removed": 0, "freed_bytes": 0, "storage_bytes": 0}
    cutoff = time.time() - older_than_seconds
    count_snapshots(store)  # while their originals are still here
    removed, freed = _remove(store, "used_at <= ?", cutoff)
    return {"removed": removed, "freed_bytes": freed, "storage_bytes": store.storage_bytes()}


def discard(store: Store, payload: bytes) -> None:
    if store.database.exists():
        _remove(store, "digest = ?", hashlib.sha256(payload).hexdigest())


def _remove(store: Store, condition: str, value: object) -> tuple[int, int]:
    where = f"WHERE packed IS NOT NULL AND {condition}"
    with store.database.writing() as db:
        removed, freed = db.execute(
            f"SELECT count(*), coalesce(sum({PAYLOAD_BYTES}), 0) FROM cavebrowse_payloads {where}",
            (value,),
        ).fetchone()
        db.execute(f"UPDATE cavebrowse_payloads SET packed = NULL, notes = NULL {where}", (value,))
        release(db, freed)
    if removed:
        store.database.compact()
    return removed, freed
