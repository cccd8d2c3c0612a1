"""Finds each host's transcripts and streams their records, without writing to any."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from cavebrowse.agents.hooks.reading import small_file
from cavebrowse.agents.hosts.places import own_directory
from cavebrowse.agents.learn import formats
from cavebrowse.agents.learn.events import Conversation, Damage, Directory, Timed
from cavebrowse.agents.learn.formats import Format, Record
from cavebrowse.engine.streams import MAX_INPUT_BYTES
from cavebrowse.operations.model import Call

HOSTS = ("claude-code", "codex", "gemini", "opencode")
_WRONG_SHAPE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_ROWS = """
    SELECT time_created, CAST(data AS BLOB), id FROM message WHERE session_id = :session
    UNION ALL SELECT time_created, CAST(data AS BLOB), id FROM part WHERE session_id = :session
    ORDER BY 1, 3"""

Raw = tuple[float, bytes]  # a record's JSON, and the time to assume if it states none


class Transcripts:
    def __init__(self, call: Call, since: float) -> None:
        self.roots = {host: Path(own_directory(host, call)) for host in HOSTS}
        self.damage = Damage()
        self._since = since

    def sessions(self) -> list[Conversation]:
        """Nothing of a session is read until its events are."""
        return [*self._claude_code(), *self._codex(), *self._gemini(), *self._opencode()]

    def _claude_code(self) -> Iterator[Conversation]:
        for path in self._recent("claude-code", "projects/**/*.jsonl"):
            events = self._events(formats.ClaudeCode(), _lines(path))
            yield Conversation("claude-code", events, is_subagent=path.name.startswith("agent-"))

    def _codex(self) -> Iterator[Conversation]:
        for path in self._recent("codex", "*sessions/**/rollout-*.jsonl"):
            yield Conversation("codex", self._events(formats.Codex(), _lines(path)))

    def _gemini(self) -> Iterator[Conversation]:
        for path in self._recent("gemini", "tmp/*/chats/**/*.json*"):
            was_migrated = path.suffix == ".json" and path.with_suffix(".jsonl").exists()
            if path.suffix in (".json", ".jsonl") and not was_migrated:
                yield Conversation("gemini", self._gemini_events(path), path.parent.name != "chats")

    def _gemini_events(self, path: Path) -> Iterator[Timed]:
        if root := small_file(str(path.parents[1] / ".project_root"), 4096):
            yield 0, Directory(root.decode(errors="replace").strip())
        yield from self._events(
            formats.Gemini(), _lines(path) if path.suffix == ".jsonl" else _whole([path])
        )

    def _opencode(self) -> Iterator[Conversation]:
        """Its database replaced a tree of files, which may still lie beside it."""
        root = self.roots["opencode"]
        in_database = set()
        for database in filter(Path.is_file, sorted(root.glob("opencode*.db"))):
            for name in self._session_names(database):
                in_database.add(name)
                yield Conversation(
                    "opencode", self._events(formats.Opencode(), _rows(database, name))
                )
        for folder in sorted(root.glob("storage/message/*")):
            if folder.name not in in_database and self._is_recent(folder):
                records = _whole(_message_files(folder))
                yield Conversation("opencode", self._events(formats.Opencode(), records))

    def _session_names(self, database: Path) -> list[str]:
        try:
            with _connection(database) as db:
                query = "SELECT DISTINCT session_id FROM message ORDER BY 1"
                return [name for (name,) in db.execute(query)]
        except sqlite3.Error:
            self.damage.unreadable_files += 1
            return []

    def _recent(self, host: str, pattern: str) -> list[Path]:
        found = sorted(self.roots[host].glob(pattern))
        return [path for path in found if self._is_recent(path) and path.is_file()]

    def _is_recent(self, path: Path) -> bool:
        try:
            return path.stat().st_mtime >= self._since
        except OSError:
            self.damage.unreadable_files += 1
            return False

    def _events(self, reader: Format, raws: Iterable[Raw]) -> Iterator[Timed]:
        try:
            for assumed, data in raws:
                for record in self._records(data):
                    yield from self._read(reader, record, assumed)
        except (OSError, sqlite3.Error):
            self.damage.unreadable_files += 1

    def _records(self, data: bytes) -> list[Record]:
        """Gemini CLI may keep a whole conversation in one record."""
        try:
            record = json.loads(data.decode("utf-8-sig", "replace"))
            return list(record.get("$set", record).get("messages") or [record])
        except _WRONG_SHAPE:
            self.damage.broken_lines += 1
            return []

    def _read(self, reader: Format, record: Record, assumed: float) -> list[Timed]:
        try:
            moment = _time_of(record) or assumed
            return [(moment, event) for event in reader.events(record)]
        except _WRONG_SHAPE:
            self.damage.broken_lines += 1
            return []


def _time_of(record: Record) -> float | None:
    with suppress(ValueError, TypeError, KeyError, OverflowError):
        moment = datetime.fromisoformat(record["timestamp"])
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    return None


def _lines(path: Path) -> Iterator[Raw]:
    modified = path.stat().st_mtime
    with path.open("rb") as file:
        read = partial(file.readline, MAX_INPUT_BYTES)
        for line in iter(read, b""):
            rest = line
            while rest and not rest.endswith(b"\n"):  # what is over the limit is passed over
                rest = read()
            if line.strip():
                yield modified, line


def _whole(paths: Iterable[Path]) -> Iterator[Raw]:
    for path in paths:
        yield path.stat().st_mtime, small_file(str(path), MAX_INPUT_BYTES) or b""


def _message_files(session: Path) -> Iterator[Path]:
    for message in sorted(session.glob("*.json")):
        yield message
        yield from sorted((session.parents[1] / "part" / message.stem).glob("*.json"))


def _connection(database: Path) -> closing[sqlite3.Connection]:
    """Even to read, SQLite would create the log's files, unless it is told that nobody writes."""
    mode = "mode=ro" if Path(f"{database}-wal").exists() else "immutable=1"
    return closing(sqlite3.connect(f"{database.as_uri()}?{mode}", uri=True, timeout=5))


def _rows(database: Path, session: str) -> Iterator[Raw]:
    with _connection(database) as db:
        for created, data, _ in db.execute(_ROWS, {"session": session}):
            yield created / 1000 if isinstance(created, int) else 0, data or b""
