"""What was sent to a model, so that it is sent the same way on every later turn.

It holds the short forms themselves, so neither a new engine nor a lost original changes them.
"""

import json
import os
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from cavebrowse import paths
from cavebrowse.store.ccr import pack, unpack
from cavebrowse.store.database import Database, StoreError

UNAVAILABLE = "cave_proxy_db_unavailable"
_MIGRATIONS = (
    (
        # `packed` is NULL for a block that was sent whole.
        "CREATE TABLE cavebrowse_sent (key BLOB PRIMARY KEY, used_at REAL NOT NULL, packed BLOB)",
        "CREATE TABLE cavebrowse_hidden"
        " (key BLOB PRIMARY KEY, used_at REAL NOT NULL, packed BLOB NOT NULL)",
    ),
    (
        "CREATE TABLE cavebrowse_offered"
        " (key BLOB PRIMARY KEY, used_at REAL NOT NULL, packed BLOB NOT NULL)",
    ),
)
_TABLES = ("cavebrowse_sent", "cavebrowse_hidden", "cavebrowse_offered")
_KEYS_A_QUERY = 500
_DAY = 86400  # a row's time of use is renewed this seldom, so that most requests only read
# By then every prompt cache has lapsed, and so has a reply that OpenAI stored.
_LEAST_IDLE_SECONDS = 30 * _DAY


class Short(NamedTuple):
    text: str
    handle: str
    content_type: str
    tokens_before: int
    tokens_after: int


class Hidden(NamedTuple):
    """A turn of the model as it really went, with the retrievals that its client never saw."""

    turn: list[Any]
    # Answers to calls made beside the client's own, each with the number of those before it.
    answers: list[tuple[int, Any]]
    # The id under which the provider keeps the last round. A joined stream shows the first one's.
    kept_as: str = ""


def path_of(env: Mapping[str, str], cwd: str = "") -> str:
    named = env.get("CAVEMAN_DB") or os.path.join(paths.home(env, cwd), "proxy.db")
    return paths.absolute(named, env, cwd)


class Ledger:
    def __init__(self, path: str) -> None:
        self.database = Database(path, "sent", _MIGRATIONS, UNAVAILABLE)

    def sent(self, keys: Iterable[bytes]) -> dict[bytes, Short | None]:
        rows = self._rows("cavebrowse_sent", keys)
        return {key: Short(*_value(packed)) if packed else None for key, packed in rows}

    def settle(self, forms: Mapping[bytes, Short | None]) -> dict[bytes, Short | None]:
        """Note how these blocks go. If another process was first, its forms are returned."""
        rows = [(key, time.time(), short and _packed(short)) for key, short in forms.items()]
        with self.database.writing() as db:
            db.executemany("INSERT OR IGNORE INTO cavebrowse_sent VALUES (?, ?, ?)", rows)
        return self.sent(forms)

    def withdraw(self, keys: Iterable[bytes]) -> None:
        """These blocks went whole after all."""
        with self.database.writing() as db:
            rows = [(key, time.time()) for key in keys]
            db.executemany("REPLACE INTO cavebrowse_sent VALUES (?, ?, NULL)", rows)

    def hidden(self, keys: Iterable[bytes]) -> dict[bytes, Hidden]:
        rows = self._rows("cavebrowse_hidden", keys)
        return {key: Hidden(*_value(packed)) for key, packed in rows}

    def hide(self, key: bytes, hidden: Hidden) -> None:
        with self.database.writing() as db:
            row = key, time.time(), _packed(hidden)
            db.execute("REPLACE INTO cavebrowse_hidden VALUES (?, ?, ?)", row)

    def offers(self, keys: Iterable[bytes]) -> list[bool]:
        return [packed == b"1" for _, packed in self._rows("cavebrowse_offered", keys)]

    def note_offer(self, keys: Iterable[bytes], is_made: bool) -> None:
        with self.database.writing() as db:
            rows = [(key, time.time(), b"%d" % is_made) for key in keys]
            db.executemany("REPLACE INTO cavebrowse_offered VALUES (?, ?, ?)", rows)

    def collect(self, older_than_seconds: float) -> int:
        """Forget what no request has held for that long, and for 30 days at least.

        Every request of a conversation renews all its rows, so one that goes on loses none.
        """
        if not self.database.exists():
            return 0
        cutoff = time.time() - max(older_than_seconds, _LEAST_IDLE_SECONDS) - _DAY
        with self.database.writing() as db:
            removed = sum(
                db.execute(f"DELETE FROM {table} WHERE used_at < ?", (cutoff,)).rowcount
                for table in _TABLES
            )
        if removed:
            self.database.compact()
        return removed

    def _rows(self, table: str, keys: Iterable[bytes]) -> list[tuple[bytes, bytes]]:
        wanted, rows = list(keys), []
        for start in range(0, len(wanted), _KEYS_A_QUERY):
            some = wanted[start : start + _KEYS_A_QUERY]
            marks = ",".join("?" * len(some))
            query = f"SELECT key, used_at, packed FROM {table} WHERE key IN ({marks})"
            with self.database.reading() as db:
                rows += db.execute(query, some).fetchall()
        now = time.time()
        if stale := [(now, key) for key, used_at, _ in rows if used_at < now - _DAY]:
            with suppress(StoreError), self.database.writing() as db:
                db.executemany(f"UPDATE {table} SET used_at = ? WHERE key = ?", stale)
        return [(key, packed) for key, _, packed in rows]


@lru_cache(maxsize=16)
def open_ledger(path: str) -> Ledger:
    """One process shares one connection to each file."""
    return Ledger(path)


def _packed(value: object) -> bytes:
    return pack(json.dumps(value).encode())


def _value(packed: bytes) -> Any:
    return json.loads(unpack(packed))
