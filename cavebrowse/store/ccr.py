"""Payloads by handle: deduplicated, compressed, and checked against their hash when read."""

import hashlib
import json
import sqlite3
import struct
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import zstandard

from cavebase.advice import Frontend, Way, worded
from cavebase.errors import CaveError
from cavebrowse.store import deltas, edits, handles
from cavebrowse.store.database import Database, StoreError, at_one_moment, has_table

DEFAULT_MAX_BYTES = 512 * 2**20
MAKE_ROOM = Way("command", "gc --older-than 7d")
UNREADABLE = (zstandard.ZstdError, struct.error, LookupError, MemoryError)
LONGEST_CHAIN = 32
_WARNING_PERCENT = 90
PAYLOAD_BYTES = "coalesce(length(packed), 0) + coalesce(length(notes), 0)"

_MIGRATIONS = (
    (
        # `gc` empties `packed` and keeps the row, so a handle never comes to mean other bytes.
        """CREATE TABLE cavebrowse_payloads (
            digest TEXT PRIMARY KEY, handle TEXT NOT NULL UNIQUE, content_type TEXT NOT NULL,
            used_at REAL NOT NULL, notes BLOB, packed BLOB)""",
        # `refused` is the size of the last write if that did not fit, and otherwise 0.
        "CREATE TABLE cavebrowse_storage (bytes INTEGER NOT NULL, refused INTEGER NOT NULL)",
        "INSERT INTO cavebrowse_storage VALUES (0, 0)",
        """CREATE TABLE cavebrowse_totals (
            content_type TEXT PRIMARY KEY, count INTEGER NOT NULL,
            tokens_before INTEGER NOT NULL, tokens_after INTEGER NOT NULL)""",
        # Snapshots wait here until `stats` or `gc` counts them into the totals.
        """CREATE TABLE cavebrowse_uncounted (
            id INTEGER PRIMARY KEY AUTOINCREMENT, content_type TEXT NOT NULL,
            handle TEXT NOT NULL, shown BLOB NOT NULL)""",
    ),
)


class Stored(NamedTuple):
    handle: str
    payload: bytes
    content_type: str
    notes: bytes = b""  # what a reader needs beside the payload, such as a page's layout


class Store:
    def __init__(self, path: str, max_bytes: int = DEFAULT_MAX_BYTES) -> None:
        self.database = Database(path, "ccr", _MIGRATIONS, "cave_ccr_unavailable")
        self.max_bytes = max_bytes
        self._used = 0  # when last read or written

    def put(self, payload: bytes, content_type: str, notes: bytes = b"") -> str:
        """Store `payload` and return its handle. At the cap it refuses, and evicts nothing."""
        digest = hashlib.sha256(payload).hexdigest()
        return self.put_packed(digest, pack(payload), content_type, notes)

    def put_packed(self, digest: str, packed: bytes, content_type: str, notes: bytes = b"") -> str:
        """The same for a payload that is already packed, with its SHA-256.

        Edits raise LookupError unless their base is here, and the payload is in no other form.
        """
        packed_notes = pack(notes) if notes else None
        with self._growing() as db:
            row = db.execute(
                f"SELECT handle, packed = ? AND (notes NOTNULL OR ?), {PAYLOAD_BYTES}"
                " FROM cavebrowse_payloads WHERE digest = ?",
                (packed, not notes, digest),
            ).fetchone()
            handle, intact, replaced = row or (_free_handle(db, digest), False, 0)
            if (base := deltas.base_of(packed)) and not intact:
                if replaced or deltas.is_delta(chain_of(db, base)[0]):
                    raise LookupError(base)
            growth = len(packed) + len(packed_notes or b"") - replaced
            # Checking a delta takes longer than writing over it, so that is done only for room.
            if intact or (replaced and not self._has_room(growth) and _is_sound(db, digest)):
                _touch(db, handle)
            else:
                self._reserve(db, growth)
                db.execute(
                    "INSERT OR REPLACE INTO cavebrowse_payloads VALUES (?, ?, ?, ?, ?, ?)",
                    (digest, handle, content_type, time.time(), packed_notes, packed),
                )
                if base:
                    db.execute("INSERT INTO cavebrowse_links VALUES (?, ?)", (digest, base))
        return str(handle)

    def renew(self, handle: str) -> bool:
        """Mark a payload as used again. False if it has gone and must be put anew."""
        with self.database.writing() as db:
            return _touch(db, handle)

    def used_since(self, moment: float, wanted: Iterable[str]) -> set[str]:
        """Those of the handles that are stored, and were handed out after `moment`."""
        with self.database.reading() as db:
            rows = db.execute(
                "SELECT handle FROM cavebrowse_payloads WHERE used_at > ? AND length(packed)"
                " AND handle IN (SELECT value FROM json_each(?))",
                (moment, json.dumps(list(wanted))),
            )
            return {handle for (handle,) in rows}

    def get(self, handle: str) -> Stored:
        digits = handles.digits_of(handle)
        if self.database.exists():
            with self.database.reading() as db, at_one_moment(db):
                found = _ours(db, digits) or _cavemans(db, digits)
            if found:
                return found
        raise CaveError(
            "cave_unknown_handle",
            f"ccr_{digits} is not in {self.database.path}; check the handle and CAVEMAN_HOME",
        )

    def record(self, content_type: str, tokens_before: int, tokens_after: int) -> None:
        """Note one compression for `stats`."""
        with self.database.writing() as db:
            add_to_totals(db, content_type, tokens_before, tokens_after)

    def record_uncounted(self, content_type: str, handle: str, shown: str) -> None:
        """As `record`, leaving the counting to `stats`: a raw tree takes long to count."""
        packed = pack(shown.encode(errors="replace"))
        with self._growing() as db:
            self._reserve(db, len(packed))
            db.execute(
                "INSERT INTO cavebrowse_uncounted VALUES (NULL, ?, ?, ?)",
                (content_type, handle, packed),
            )

    def storage_bytes(self) -> int:
        with self.database.reading() as db:
            self._used = int(db.execute("SELECT bytes FROM cavebrowse_storage").fetchone()[0])
            return self._used

    def is_full(self) -> bool:
        """At the cap, or still too near it for the last write, which was refused."""
        with self.database.reading() as db:
            used, refused = db.execute("SELECT bytes, refused FROM cavebrowse_storage").fetchone()
        return bool(used + max(refused, 1) > self.max_bytes)

    def percent_if_nearly_full(self) -> int | None:
        """As this process last saw it, so asking costs nothing."""
        percent = min(100, self._used * 100 // max(self.max_bytes, 1))
        return percent if percent >= _WARNING_PERCENT else None

    @contextmanager
    def _growing(self) -> Iterator[sqlite3.Connection]:
        try:
            with self.database.writing() as db:
                yield db
        except _NoRoom as refusal:
            with self.database.writing() as db:
                db.execute("UPDATE cavebrowse_storage SET refused = ?", refusal.args)
            raise StoreError("cave_ccr_budget_exceeded", "the store is full", MAKE_ROOM) from None

    def _has_room(self, size: int) -> bool:
        return self.storage_bytes() + size <= self.max_bytes or size <= 0

    def _reserve(self, db: sqlite3.Connection, size: int) -> None:
        if not self._has_room(size):
            raise _NoRoom(size)
        db.execute("UPDATE cavebrowse_storage SET bytes = bytes + ?, refused = 0", (size,))
        self._used += size


class _NoRoom(Exception):
    """Carries the size of a refused write out of its transaction."""


def nearly_full(percent: int, frontend: Frontend) -> str:
    return worded((f"the store is {percent}% full, so ", MAKE_ROOM), frontend)


def add_to_totals(db: sqlite3.Connection, content_type: str, before: int, after: int) -> None:
    db.execute(
        "INSERT INTO cavebrowse_totals VALUES (?1, 1, ?2, ?3) ON CONFLICT (content_type) DO UPDATE"
        " SET count = count + 1, tokens_before = tokens_before + ?2,"
        " tokens_after = tokens_after + ?3",
        (content_type, before, after),
    )


def release(db: sqlite3.Connection, size: int) -> None:
    db.execute("UPDATE cavebrowse_storage SET bytes = bytes - ?", (size,))


def pack(data: bytes) -> bytes:
    return zstandard.compress(data, 3)


def unpack(packed: bytes) -> bytes:
    return zstandard.decompress(packed)


def chain_of(db: sqlite3.Connection, digest: str) -> list[bytes]:
    """A payload as it is packed, then the one that it was packed against, and so on."""
    chain: list[bytes] = []
    wanted: str | None = digest
    while wanted:
        query = "SELECT CAST(packed AS BLOB) FROM cavebrowse_payloads WHERE digest = ?"
        (packed,) = db.execute(query, (wanted,)).fetchone() or (None,)
        if packed is None or len(chain) == LONGEST_CHAIN:
            raise LookupError(wanted)
        chain.append(packed)
        wanted = deltas.base_of(packed)
    return chain


def form_of(chain: list[bytes]) -> bytes:
    """The spread form of the chain's first payload."""
    form = b""
    for packed in reversed(chain):
        if edits.are_edits(packed):
            raise LookupError  # it is too large to spread
        is_delta = deltas.is_delta(packed)
        form = deltas.unpack(packed, form) if is_delta else deltas.spread(unpack(packed))
    return form


def _touch(db: sqlite3.Connection, handle: str) -> bool:
    update = "UPDATE cavebrowse_payloads SET used_at = ? WHERE handle = ? AND packed IS NOT NULL"
    return db.execute(update, (time.time(), handle)).rowcount > 0


def _free_handle(db: sqlite3.Connection, digest: str) -> str:
    taken = "SELECT 1 FROM cavebrowse_payloads WHERE handle = ?"
    candidates = (handles.handle_of(digest, length) for length in range(handles.SHORTEST, 65, 4))
    return next(each for each in candidates if not db.execute(taken, (each,)).fetchone())


def _ours(db: sqlite3.Connection, digits: str) -> Stored | None:
    # The handle as it was printed wins over a later payload whose digest starts the same way.
    row = db.execute(
        "SELECT digest, handle, content_type, notes, CAST(packed AS BLOB) FROM cavebrowse_payloads"
        " WHERE digest >= ?1 AND digest < ?1 || 'g' ORDER BY handle != 'ccr_' || ?1 LIMIT 1",
        (digits,),
    ).fetchone()
    if row is None:
        return None
    digest, handle, content_type, notes, packed = row
    if packed is None:
        if kept_by_caveman := _cavemans(db, digits):
            return kept_by_caveman
        raise CaveError("cave_unknown_handle", f"{handle} was removed by gc; make it again")
    try:
        payload = _payload_of(chain_of(db, digest)) if deltas.is_delta(packed) else unpack(packed)
        stored = Stored(handle, payload, content_type, unpack(notes) if notes else b"")
    except UNREADABLE:
        raise _damaged(handle) from None
    return _checked(stored, digest)


def _payload_of(chain: list[bytes]) -> bytes:
    if edits.are_edits(chain[0]):
        return edits.applied(chain[0], unpack(chain[1]))
    return deltas.gathered(form_of(chain))


def _is_sound(db: sqlite3.Connection, digest: str) -> bool:
    try:
        return _ours(db, digest) is not None
    except CaveError:
        return False


def _cavemans(db: sqlite3.Connection, digits: str) -> Stored | None:
    if not has_table(db, "recoveries"):
        return None
    row = db.execute(
        "SELECT handle, CAST(original AS BLOB), content_type FROM recoveries"
        " WHERE handle >= ?1 AND handle < ?1 || 'g' LIMIT 1",
        ("ccr_" + digits[:32],),
    ).fetchone()
    return _checked(Stored(row[0], row[1] or b"", row[2] or "text"), digits) if row else None


def _checked(stored: Stored, digits: str) -> Stored:
    if not hashlib.sha256(stored.payload).hexdigest().startswith(digits):
        raise _damaged(stored.handle)
    return stored


def _damaged(handle: str) -> StoreError:
    return StoreError(
        "cave_ccr_corrupt", f"{handle} no longer matches its hash; make the original again"
    )
