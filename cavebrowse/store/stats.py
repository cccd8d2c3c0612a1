"""What compression has saved so far, by content type."""

import math
import time
from typing import Any

import zstandard

from cavebase.errors import CaveError
from cavebrowse import tokens
from cavebrowse.store.ccr import Store, add_to_totals, release, unpack


def stats(store: Store) -> dict[str, Any]:
    """Caveman's fields. Browser snapshots have the content type "a11y"."""
    rows, used, full = [], 0, store.max_bytes == 0
    if store.database.exists():
        count_snapshots(store)
        with store.database.reading() as db:
            rows = db.execute("SELECT * FROM cavebrowse_totals ORDER BY content_type").fetchall()
        used, full = store.storage_bytes(), store.is_full()
    return {
        "totals": _saving(*(sum(row[column] for row in rows) for column in (1, 2, 3))),
        "by_content_type": {content_type: _saving(*counts) for content_type, *counts in rows},
        "basis": tokens.BASIS,
        "storage_bytes": used,
        "max_storage_bytes": store.max_bytes,
        "storage_full": full,
    }


def count_snapshots(store: Store, seconds: float = math.inf) -> None:
    """Move what `record_uncounted` noted into the totals, without making any writer wait."""
    with store.database.reading() as db:
        waiting = db.execute("SELECT id, handle FROM cavebrowse_uncounted ORDER BY id").fetchall()
    originals: dict[str, int | None] = {}
    deadline = time.monotonic() + seconds
    for identity, handle in waiting:
        if time.monotonic() >= deadline:
            return
        if handle not in originals:
            originals[handle] = _count_original(store, handle)
        _settle(store, identity, originals[handle])


def _count_original(store: Store, handle: str) -> int | None:
    try:
        return tokens.count(store.get(handle).payload.decode(errors="replace"))
    except CaveError as error:
        if error.code in ("cave_unknown_handle", "cave_ccr_corrupt"):
            return None  # a saving that cannot be counted is not claimed
        raise


def _settle(store: Store, identity: int, before: int | None) -> None:
    query = "SELECT content_type, shown FROM cavebrowse_uncounted WHERE id = ?"
    with store.database.reading() as db:
        row = db.execute(query, (identity,)).fetchone()
    if row is None:
        return
    content_type, shown = row
    try:
        after = tokens.count(unpack(shown).decode(errors="replace"))
    except zstandard.ZstdError:
        before, after = None, 0
    with store.database.writing() as db:
        # Another process may have counted it meanwhile.
        if db.execute("DELETE FROM cavebrowse_uncounted WHERE id = ?", (identity,)).rowcount:
            release(db, len(shown))
            if before is not None:
                add_to_totals(db, content_type, before, after)


def _saving(count: int, before: int, after: int) -> dict[str, Any]:
    ratio = tokens.ratio(before, after)
    return {"count": count, "tokens_before": before, "tokens_after": after, "ratio": ratio}
