"""Shrinks a stored payload by packing it against an earlier one.

It is stored whole first, so no answer waits for this, and a kill in between loses nothing.
"""

import hashlib
import sqlite3
from contextlib import suppress

import zstandard

from cavebrowse.store import ccr, deltas, edits
from cavebrowse.store.ccr import LONGEST_CHAIN, UNREADABLE, Store, chain_of, release
from cavebrowse.store.database import at_one_moment

LARGEST_PAYLOAD = 16 * 2**20
_MOST_UNPACKED = 64 * 2**20  # to read the last payload of a chain

# These have a version of their own, so that a release that knows only whole payloads can go on
# using the file. The triggers keep the links true whichever release writes.
_MIGRATIONS = (
    (
        """CREATE TABLE cavebrowse_links (digest TEXT PRIMARY KEY, base TEXT NOT NULL)
            WITHOUT ROWID""",
        "CREATE INDEX cavebrowse_links_by_base ON cavebrowse_links (base)",
        "CREATE TABLE cavebrowse_swept (at REAL NOT NULL)",
        "INSERT INTO cavebrowse_swept VALUES (0)",
        """CREATE TRIGGER cavebrowse_stored_whole AFTER INSERT ON cavebrowse_payloads
            BEGIN DELETE FROM cavebrowse_links WHERE digest = NEW.digest; END""",
        """CREATE TRIGGER cavebrowse_removed BEFORE UPDATE OF packed ON cavebrowse_payloads
            WHEN NEW.packed IS NULL BEGIN
            SELECT RAISE(ABORT, 'its snapshots need the gc of a newer cavebrowse')
                FROM cavebrowse_links WHERE base = OLD.digest;
            DELETE FROM cavebrowse_links WHERE digest = OLD.digest; END""",
    ),
)


def prepare(store: Store, db: sqlite3.Connection) -> None:
    store.database.migrate(db, "ccr-chains", _MIGRATIONS)


def put_edits(
    store: Store,
    digest: str,
    base: tuple[str, bytes],
    parts: list[bytes | range],
    content_type: str,
    notes: bytes,
) -> str:
    """`base` is a digest and a zstd frame. Raises LookupError if it must be stored whole."""
    with store.database.writing() as db:
        prepare(store, db)
        held = db.execute("SELECT notes FROM cavebrowse_payloads WHERE digest = ?", base[:1])
        (own_notes,) = held.fetchone() or (None,)
    # This mends it, and keeps it as long as its edits.
    store.put_packed(*base, content_type, ccr.unpack(own_notes) if own_notes else b"")
    return store.put_packed(digest, edits.pack(base[0], parts), content_type, notes)


def repack(store: Store, handle: str, earlier: str) -> None:
    """Whatever has gone or is damaged by now is left as it is."""
    with suppress(*UNREADABLE):
        with store.database.writing() as db:
            prepare(store, db)
            digest, base = _digest_of(db, handle), _digest_of(db, earlier)
            whole = chain_of(db, digest)[0]
            if deltas.is_delta(whole):
                return
            if (size := zstandard.frame_content_size(whole)) > LARGEST_PAYLOAD:
                return
            chain = _chain_to_join(db, digest, base, size)
        form = _true_form([whole], digest)
        packed = deltas.pack(form, base, _true_form(chain, base)) if chain else deltas.pack(form)
        if len(packed) < len(whole):
            _replace(store, digest, whole, packed)


def detach(store: Store, digest: str) -> None:
    """Make a payload readable without the one that it was packed against. Edits keep theirs."""
    with suppress(*UNREADABLE):
        with store.database.reading() as db, at_one_moment(db):
            chain = chain_of(db, digest)
        _replace(store, digest, chain[0], deltas.pack(_true_form(chain, digest)))


def _digest_of(db: sqlite3.Connection, handle: str) -> str:
    query = "SELECT digest FROM cavebrowse_payloads WHERE handle = ?"
    return str(db.execute(query, (handle,)).fetchall()[0][0])


def _chain_to_join(db: sqlite3.Connection, digest: str, base: str, size: int) -> list[bytes]:
    """Only a payload that no other needs may join one, so none grows too long or into a ring."""
    is_needed = db.execute("SELECT 1 FROM cavebrowse_links WHERE base = ?", (digest,)).fetchone()
    with suppress(LookupError):
        chain = chain_of(db, base)
        has_room = len(chain) < LONGEST_CHAIN and (len(chain) + 1) * size <= _MOST_UNPACKED
        if has_room and not is_needed and base != digest:
            return chain
    return []


def _true_form(chain: list[bytes], digest: str) -> bytes:
    """What was packed against damaged bytes would break when they are mended."""
    if deltas.is_delta(chain[0]):
        return ccr.form_of(chain)  # a delta has a checksum
    if hashlib.sha256(payload := ccr.unpack(chain[0])).hexdigest() != digest:
        raise LookupError(digest)
    return deltas.spread(payload)


def _replace(store: Store, digest: str, old: bytes, new: bytes) -> None:
    """Unless another process has changed things while the new bytes were made."""
    base = deltas.base_of(new)
    with store.database.writing() as db:
        prepare(store, db)
        if base and not _chain_to_join(db, digest, base, 0):
            return
        update = "UPDATE cavebrowse_payloads SET packed = ? WHERE digest = ? AND packed = ?"
        if db.execute(update, (new, digest, old)).rowcount:
            release(db, len(old) - len(new))
            db.execute("DELETE FROM cavebrowse_links WHERE digest = ?", (digest,))
            if base:
                db.execute("INSERT INTO cavebrowse_links VALUES (?, ?)", (digest, base))
