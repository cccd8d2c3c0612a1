"""The private folder that secrets and logins are kept in, with a file for each."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec

from cavebase.errors import CaveError, UsageError
from cavebase.files import wait_for_lock, write_atomically
from cavebrowse.paths import private_directory

T = TypeVar("T")

VERSION = 1
FOLDER = "private"
_NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")
_LOCK_SECONDS = 10


class _Versioned(msgspec.Struct):
    version: int


def key_of(name: str) -> str:
    """As in the name of a variable, letter case does not count, and a hyphen is an underscore."""
    if not _NAME.fullmatch(key := name.strip().lower().replace("-", "_")):
        # It is not quoted: a misplaced word here may be the password itself.
        raise UsageError("that is not a name; use a letter, then up to 63 letters, digits, - or _")
    return key


class Shelf:
    def __init__(self, home: str, kind: str) -> None:
        self._folder = os.path.join(home, FOLDER, kind + "s")
        self._kind = kind

    def names(self) -> list[str]:
        files = os.listdir(self._folder) if os.path.isdir(self._folder) else []
        return sorted(name.removesuffix(".json") for name in files if name.endswith(".json"))

    def read(self, name: str, shape: type[T]) -> T | None:
        try:
            with open(self._path(name), "rb") as file:
                data = file.read()
            if msgspec.json.decode(data, type=_Versioned).version > VERSION:
                raise self._failure(name, "a newer cavebrowse wrote it", "upgrade")
            return msgspec.json.decode(data, type=shape)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._failure(name, error.strerror, "check its permissions") from None
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise self._failure(name, "it is damaged", "remove it and make it again") from None

    def write(self, name: str, content: msgspec.Struct) -> None:
        try:
            private_directory(self._folder)
            write_atomically(self._path(name), msgspec.json.encode(content), durable=True)
        except OSError as error:
            raise self._failure(name, error.strerror, "check CAVEMAN_HOME") from None

    def remove(self, name: str) -> bool:
        try:
            os.unlink(self._path(name))
        except FileNotFoundError:
            return False
        return True

    @contextmanager
    def locked(self) -> Iterator[None]:
        lock = os.open(private_directory(self._folder) + ".lock", os.O_RDWR | os.O_CREAT, 0o600)
        try:
            if not wait_for_lock(lock, _LOCK_SECONDS):
                raise CaveError("cave_file_failed", f"{self._folder} stays locked", "try again")
            yield
        finally:
            os.close(lock)

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, key_of(name) + ".json")

    def _failure(self, name: str, reason: str | None, advice: str) -> CaveError:
        cause = f"cannot use the {self._kind} {name} at {self._path(name)} ({reason})"
        return CaveError("cave_file_failed", cause, advice)
