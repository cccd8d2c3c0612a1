"""Removes originals when asked to. Their handles stay taken, and Caveman's are left alone."""

import hashlib
import os
import re
import sqlite3
import time
from contextlib import suppress

from cavebrowse.store import chains
from cavebrowse.store.ccr import PAYLOAD_BYTES, Store, release
from cavebrowse.store.database import has_table
from cavebrowse.store.stats import count_snapshots

_COUNTING_SECONDS = 10  # a full store's snapshots would take hours
_OUR_SCREENSHOT = re.compile(r"\d{16}\.png")


def collect(
    store: Store, older_than_seconds: float, counting_seconds: float = _COUNTING_SECONDS
) -> dict[str, int]:
    """Remove the originals whose handles have not been handed out for that long."""
    if not store.database.exists():
        return {"removed": 0, "freed_bytes": 0, "storage_bytes": 0, "uncounted": 0}
    cutoff = time.time() - older_than_seconds
    count_snapshots(store, counting_seconds)  # while their originals are still here
    return _remove(store, "used_at <= ?1", cutoff) | {"storage_bytes": store.storage_bytes()}


def discard(store: Store, payload: bytes) -> None:
    if store.database.exists():
        _remove(store, "digest = ?1", hashlib.sha256(payload).hexdigest())


def collect_screenshots(home: str, older_than_seconds: float) -> tuple[int, int]:
    """Only those that we named. Returns how many went, and their bytes."""
    cutoff, sizes = time.time() - older_than_seconds, []
    with suppress(OSError), os.scandir(os.path.join(home, "browse", "screenshots")) as entries:
        for entry in entries:
            with suppress(OSError):
                if _OUR_SCREENSHOT.fullmatch(entry.name) and entry.stat().st_mtime <= cutoff:
                    size = entry.stat().st_size
                    os.unlink(entry.path)
                    sizes.append(size)
    return len(sizes), sum(sizes)


def _remove(store: Store, condition: str, value: object) -> dict[str, int]:
    due = f"SELECT digest FROM cavebrowse_payloads WHERE packed IS NOT NULL AND {condition}"
    leaning = f"FROM cavebrowse_links WHERE base IN ({due}) AND digest NOT IN ({due})"
    with store.database.reading() as db:
        staying = db.execute(f"SELECT digest {leaning}", (value,)).fetchall() if _links(db) else []
    for (digest,) in staying:  # one at a time, so that no writer waits for long
        chains.detach(store, digest)
    with store.database.writing() as db:
        going = {digest for (digest,) in db.execute(due, (value,))}
        if _links(db):
            chains.prepare(store, db)
            going -= _needed(db, leaning, value)
            db.executemany("DELETE FROM cavebrowse_links WHERE digest = ?", zip(going))
        freed = sum(_empty(db, digest) for digest in going)
        views = db.execute(
            "SELECT id, length(shown) FROM cavebrowse_uncounted JOIN cavebrowse_payloads"
            " USING (handle) WHERE packed IS NULL"
        ).fetchall()
        db.executemany("DELETE FROM cavebrowse_uncounted WHERE id = ?", (v[:1] for v in views))
        freed += sum(size for _, size in views)
        release(db, freed)
    if going:
        store.database.compact()
    return {"removed": len(going), "freed_bytes": freed, "uncounted": len(views)}


def _links(db: sqlite3.Connection) -> bool:
    return has_table(db, "cavebrowse_links")


def _needed(db: sqlite3.Connection, leaning: str, value: object) -> set[str]:
    """By a payload that came or was renewed meanwhile, or that could not be detached."""
    rows = db.execute(
        f"WITH RECURSIVE needed (digest) AS (SELECT base {leaning}"
        " UNION SELECT base FROM cavebrowse_links JOIN needed USING (digest))"
        " SELECT digest FROM needed",
        (value,),
    )
    return {digest for (digest,) in rows}


def _empty(db: sqlite3.Connection, digest: str) -> int:
    query = f"SELECT {PAYLOAD_BYTES} FROM cavebrowse_payloads WHERE digest = ?"
    (size,) = db.execute(query, (digest,)).fetchone()
    update = "UPDATE cavebrowse_payloads SET packed = NULL, notes = NULL WHERE digest = ?"
    db.execute(update, (digest,))
    return int(size)
