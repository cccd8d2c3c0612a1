"""Gives back a stored original: all of it, the records that match a query, or some lines."""

import os
import re

from cavebase.errors import CaveError, UsageError
from cavebrowse.engine import ranking
from cavebrowse.engine.decoding import decode
from cavebrowse.engine.output import Draft, counted, with_gaps
from cavebrowse.engine.registry import identify
from cavebrowse.engine.source import Source
from cavebrowse.store import Store, Stored, open_store

_RANGE = re.compile(r"\s*(\d{0,18})\s*(?:([:-])\s*(\d{0,18})\s*)?", re.ASCII)


def retrieve(handle: str, query: str = "", *, lines: str = "", store: Store | None = None) -> bytes:
    """The exact bytes behind a handle.

    With `query`, only the best whole records, as UTF-8. With `lines`, as in "10:20", only those.
    """
    if query.strip() and lines:
        raise UsageError("there is both a query and a range of lines; give one of them")
    stored = (store or open_store(os.environ)).get(handle)
    if lines:
        return _lines(stored.payload, lines)
    return _matching(stored, query).encode() if query.strip() else stored.payload


def _lines(payload: bytes, wanted: str) -> bytes:
    """Counted from 1, both ends included, as `sed -n A,Bp` does."""
    found = _RANGE.fullmatch(wanted)
    first = int(found[1] or 1) if found else 0
    last = (found[3] if found[2] else found[1]) if found else ""
    if not first or (last and int(last) < first):
        raise UsageError(f"lines is {wanted!r}; give A:B from 1 up, as in 10:20, 10: or :20")
    decoded = decode(payload)
    if decoded.encoding.startswith(("utf-16", "utf-32")):  # whose line ends are not single bytes
        payload = decoded.text.encode()
    parts = payload.split(b"\n")
    count = len(parts) - (not parts[-1])
    if first > count:
        raise UsageError(f"the original has {counted(count, 'line')}; ask for lines within it")
    end = min(int(last), count) if last else count
    return b"\n".join(parts[first - 1 : end]) + (b"\n" if end < len(parts) else b"")


def _matching(stored: Stored, query: str) -> str:
    source = Source(stored.payload)
    kind, document = identify(source)
    if not (document or source.text):
        raise CaveError("cave_not_text", f"{stored.handle} is binary; retrieve it without a query")
    records = document.records() if document else source.lines
    found = ranking.matches(query, records)
    kept = {*found, getattr(document, "header", found[0])} if found else set()
    closing = f"{len(found)} of {counted(len(records), 'record')} of this {kind} shown"
    if not found:
        return Draft([], "").render(f"{closing}; try other words, or no query for all of it")
    if len(found) == ranking.MOST_MATCHES:
        closing += "; more may match"
    return Draft(with_gaps(records, kept, "record"), "").render(closing)
