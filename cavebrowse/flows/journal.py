"""What became of each row of `--each`. A row is on the disk as begun before its first input."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal

import msgspec
from msgspec import Struct

from cavebase.errors import CaveError
from cavebase.files import wait_for_lock
from cavebase.table import Table

State = Literal["done", "failed", "unknown", "not run"]


class _Head(Struct):
    version: Literal[1]
    terms: str = ""


class Entry(Struct, omit_defaults=True):
    row: str
    state: State
    reason: str = ""
    sent_input: bool = True  # if not, the row can safely be tried again
    tables: list[Table] = []
    downloads: list[str] = []
    seconds: float = 0


def digest_of(values: Mapping[str, str | None]) -> str:
    return hashlib.sha256(json.dumps(sorted(values.items())).encode()).hexdigest()[:24]


def keys_of(rows: Iterable[dict[str, str]]) -> list[str]:
    """A row is known by its values, so the file may be sorted or added to. Twins are counted."""
    seen: Counter[str] = Counter()
    keys = []
    for values in rows:
        digest = digest_of(values)
        seen[digest] += 1
        keys.append(f"{digest}-{seen[digest]}")
    return keys


class Journal:
    def __init__(self, path: str, terms: str) -> None:
        """`terms` stands for the columns and params, without which a row's key means nothing."""
        self.path, self._head = path, _Head(1, terms)
        self.entries: dict[str, Entry] = {}
        try:
            self._file = open(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b")  # noqa: SIM115
        except OSError as error:
            raise self._failed(error) from None
        try:
            self._load()
        except BaseException:
            self.close()
            raise

    def _load(self) -> None:
        if not wait_for_lock(self._file.fileno(), 0):
            raise CaveError("cave_session_conflict", f"another run has {self.path}", "wait for it")
        data = self._file.read()
        whole = data[: data.rfind(b"\n") + 1]  # a line that was cut off was never acted on
        try:
            head = msgspec.json.decode(whole.partition(b"\n")[0], type=_Head) if whole else None
            for line in whole.splitlines()[1:]:
                entry = msgspec.json.decode(line, type=Entry)
                self.entries[entry.row] = entry
        except ValueError:
            raise CaveError(
                "cave_flow_data_invalid",
                f"{self.path} is damaged or from a newer cavebrowse",
                "upgrade, or delete it to run every row again",
            ) from None
        if head != self._head:
            if any(entry.sent_input for entry in self.entries.values()):
                raise CaveError(
                    "cave_flow_data_invalid",
                    f"{self.path} is of a run with other params or columns",
                    "give the same ones to go on, or delete it to run every row again",
                )
            whole, self.entries = b"", {}
        self._file.truncate(self._file.seek(len(whole)))
        if not whole:
            self._append(msgspec.json.encode(self._head) + b"\n")

    def add(self, entry: Entry) -> None:
        self._append(json.dumps(msgspec.to_builtins(entry)).encode() + b"\n")
        self.entries[entry.row] = entry

    def close(self) -> None:
        self._file.close()

    def _append(self, line: bytes) -> None:
        try:
            self._file.write(line)
            self._file.flush()
            os.fsync(self._file.fileno())
        except OSError as error:
            raise self._failed(error) from None

    def _failed(self, error: OSError) -> CaveError:
        cause = f"cannot write {self.path} ({error.strerror})"
        return CaveError("cave_file_failed", cause, "put the data where there is room to write")
