"""Looks for a secret in everything that cavebrowse wrote."""

import base64
import html
import json
import sqlite3
from contextlib import closing
from urllib.parse import quote, quote_plus

import zstandard


def spellings(secret):
    data = secret.encode()
    plain = (secret, secret.upper(), quote(secret, ""), quote_plus(secret), html.escape(secret))
    encoded = (
        json.dumps(secret)[1:-1],
        data.hex(),
        base64.b64encode(data).decode()[:-4] * (len(data) > 8),
    )
    return [each for each in (*plain, *encoded) if each]


def written_under(home):
    """Every file but the vault's, with the store's payloads unpacked."""
    files = [path for path in home.rglob("*") if path.is_file() and "private" not in path.parts]
    parts = [path.read_bytes() for path in files]
    for path in (each for each in files if each.suffix == ".db"):
        with closing(sqlite3.connect(path)) as store:
            for (table,) in store.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table'"
            ).fetchall():
                cells = (cell for row in store.execute(f"SELECT * FROM {table}") for cell in row)
                packed = (
                    c
                    for c in cells
                    if isinstance(c, bytes) and c.startswith(zstandard.FRAME_HEADER)
                )
                parts += map(zstandard.decompress, packed)
    return b"\n".join(parts).decode(errors="replace")


def leaks(text, *secrets):
    found = (each for secret in secrets for each in spellings(secret) if each in text)
    return [text[max(0, (at := text.index(each)) - 60) : at + 60] for each in found]
