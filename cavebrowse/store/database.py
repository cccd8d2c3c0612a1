"""A private SQLite file that other programs may share, with tables and a version of our own."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from cavebase.errors import CaveError
from cavebase.system import files
from cavebrowse.paths import private_directory

IN_MEMORY = ":memory:"
_BUSY_SECONDS = 10
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_LOCKED = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)

Migrations = Sequence[Sequence[str]]


class StoreError(CaveError):
    """A store could not be opened, read or written."""


class Database:
    """Safe to share between threads.

    `migrations[n]` holds the statements that lead from version n to n + 1. The version stands in
    a table, not in `user_version`, because Caveman may own the same file.
    """

    # ON would zero every freed page, for which a full disk has no room in the log.
    secure_delete = "FAST"

    def __init__(self, path: str, schema: str, migrations: Migrations, error_code: str) -> None:
        self.path = path
        self._schema = schema
        self._migrations = migrations
        self._error_code = error_code
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                yield self._open()
            except (sqlite3.Error, OSError) as error:
                raise self._explain(error) from error

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self.reading() as connection, _transaction(connection):
            yield connection

    def compact(self) -> None:
        """Give deleted pages back to the disk, and clear their last copies from the log."""
        with self.reading() as connection:
            connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")

    def exists(self) -> bool:
        return self.path == IN_MEMORY or os.path.exists(self.path)

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                with suppress(sqlite3.Error):
                    self._connection.close()
                self._connection = None

    def _current_inode(self) -> int | None:
        return os.stat(self.path).st_ino if os.path.exists(self.path) else None

    def _open(self) -> sqlite3.Connection:
        # Writes to a deleted or replaced file would succeed, and be lost.
        if self._connection is not None and self._inode == self._current_inode():
            return self._connection
        self.close()
        if not self.exists():
            self._create()
        self._inode = self._current_inode()
        connection = sqlite3.connect(
            self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            self._prepare(connection)
        except BaseException:
            connection.close()
            raise
        self._connection = connection
        return connection

    def _create(self) -> None:
        private_directory(os.path.dirname(self.path))
        # Never open an existing file here: closing it would drop this process's SQLite locks.
        with suppress(FileExistsError):
            os.close(files.create_private(self.path))

    def _prepare(self, connection: sqlite3.Connection) -> None:
        current = self._version(connection, self._schema, self._migrations) == len(self._migrations)
        if not connection.execute("PRAGMA page_count").fetchone()[0]:
            _insist(connection, "PRAGMA auto_vacuum = INCREMENTAL")  # lets `compact` shrink it
        _insist(connection, "PRAGMA journal_mode = WAL")
        connection.execute(f"PRAGMA secure_delete = {self.secure_delete}")
        connection.execute("PRAGMA synchronous = NORMAL")
        if not current:
            with _transaction(connection):
                self.migrate(connection, self._schema, self._migrations)

    def migrate(self, connection: sqlite3.Connection, schema: str, migrations: Migrations) -> None:
        """Within a transaction. A process that does not know a schema's name is blind to it."""
        if not (due := migrations[self._version(connection, schema, migrations) :]):
            return
        connection.execute(
            "CREATE TABLE IF NOT EXISTS cavebrowse_schema"
            " (name TEXT PRIMARY KEY, version INTEGER NOT NULL)"
        )
        for statements in due:
            for statement in statements:
                connection.execute(statement)
        connection.execute(
            "INSERT OR REPLACE INTO cavebrowse_schema VALUES (?, ?)", (schema, len(migrations))
        )

    def _version(self, connection: sqlite3.Connection, schema: str, migrations: Migrations) -> int:
        if not has_table(connection, "cavebrowse_schema"):
            return 0
        query = "SELECT version FROM cavebrowse_schema WHERE name = ?"
        version: int = (connection.execute(query, (schema,)).fetchone() or (0,))[0]
        if version > len(migrations):
            raise StoreError(
                self._error_code,
                f"{self.path} has schema version {version} and was left untouched; "
                "upgrade cavebrowse",
            )
        return version

    def _explain(self, error: Exception) -> StoreError:
        self.close()
        problem = f"cannot use {self.path} ({error}); check its permissions and the free space"
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _LOCKED:
            problem = f"another process keeps {self.path} locked; try again, or end that process"
        if code in _DAMAGED and self._inode is not None and self._inode == self._current_inode():
            aside = f"{self.path}.corrupt-{time.time_ns()}"
            with suppress(OSError):
                for suffix in ("-wal", "-shm", ""):
                    if os.path.exists(self.path + suffix):
                        os.rename(self.path + suffix, aside + suffix)
                problem = f"{self.path} is corrupt and was set aside as {aside}; try again"
        return StoreError(self._error_code, problem)


def has_table(connection: sqlite3.Connection, name: str) -> bool:
    query = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?"
    return connection.execute(query, (name,)).fetchone() is not None


@contextmanager
def at_one_moment(connection: sqlite3.Connection) -> Iterator[None]:
    """Several reads that no other process's write comes between."""
    connection.execute("BEGIN")
    with connection:
        yield


@contextmanager
def _transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def _insist(connection: sqlite3.Connection, pragma: str) -> None:
    """SQLite does not apply its busy timeout to a change of journal mode."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute(pragma)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        else:
            return
