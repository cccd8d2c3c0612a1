"""Edits a user's text file: with a dry run, a backup and an atomic write, or not at all."""

import difflib
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from cavebase.errors import CaveError
from cavebase.files import write_atomically, write_new
from cavebase.text import printable

_BOM = "\ufeff"
_LARGEST_BYTES = 64 * 2**20


class Edit(NamedTuple):
    path: str
    before: str
    after: str
    backup: str | None = None

    @property
    def changed(self) -> bool:
        return self.before != self.after

    def diff(self) -> str:
        """With no context, in which other entries' keys would be printed."""
        old, new = self.before.splitlines(), self.after.splitlines()
        lines = list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:]
        return "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines)


def edit(
    path: str, change: Callable[[str], str], *, dry_run: bool = False, backup: bool = True
) -> Edit:
    """`change` gets the text, or "" for a missing file, and refuses it with a ValueError.

    It never sees a BOM or CRLF line ends, which are put back. A link stays a link.
    """
    real = os.path.realpath(path)
    try:
        original = _read(real)
        text = (original or b"").decode()
        crlf = text.count("\r\n") == text.count("\n") > 0
        before = text.removeprefix(_BOM).replace("\r\n", "\n") if crlf else text.removeprefix(_BOM)
        result = Edit(path, before, change(before))
        if dry_run or not result.changed:
            return result
        after = result.after.replace("\n", "\r\n") if crlf else result.after
        data = (_BOM * text.startswith(_BOM) + after).encode()
        return result._replace(backup=replace(real, original, data, backup=backup))
    except UnicodeError:
        raise _left_alone(path, "it is not UTF-8", "save it as that") from None
    except (ValueError, RecursionError) as error:
        raise _left_alone(path, str(error), "mend it and try again") from None
    except OSError as error:
        advice = "check it and its directory"
        raise _left_alone(path, error.strerror or str(error), advice) from None


@contextmanager
def explained(path: str) -> Iterator[None]:
    """Turn a failure of the file system into one line."""
    try:
        yield
    except OSError as error:
        problem = f"{error.filename or path}: {error.strerror or error}"
        raise CaveError("cave_file_failed", f"{problem}; check it and its directory") from None


def _left_alone(path: str, problem: str, advice: str) -> CaveError:
    return CaveError("cave_settings_unchanged", f"{path} is left alone ({problem[:200]}); {advice}")


def _read(path: str) -> bytes | None:
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode) or status.st_size > _LARGEST_BYTES:
        raise ValueError("it is not a file of at most 64 MiB")
    return Path(path).read_bytes()


def replace(path: str, original: bytes | None, data: bytes, *, backup: bool = False) -> str | None:
    """Write atomically, provided that the file still holds `original`; return the backup's path.

    A new file is its owner's alone, as settings may hold secrets.
    """
    os.makedirs(os.path.dirname(path), exist_ok=True)
    saved = None

    def vet(temporary: str) -> None:
        nonlocal saved
        if original is not None:
            _take_on(temporary, os.stat(path))
            saved = _back_up(path, original) if backup else None
        if _read(path) != original:  # hosts write these files while they run
            raise OSError("another program has just changed it")

    write_atomically(path, data, durable=True, vet=vet)
    return saved


def _take_on(path: str, original: os.stat_result) -> None:
    if not original.st_mode & stat.S_IWUSR:
        raise OSError("it is read-only")
    if sys.platform != "win32":
        with suppress(PermissionError):
            os.chown(path, original.st_uid, original.st_gid)
    os.chmod(path, stat.S_IMODE(original.st_mode))


def _back_up(path: str, data: bytes) -> str:
    """No earlier backup is overwritten."""
    names = (f"{path}.cavebrowse-{number}.bak" for number in count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    write_new(backup, data, durable=True)
    return backup
