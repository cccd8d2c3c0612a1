"""A file's originals, kept outside its tree, where no agent loads them as a second memory file."""

import hashlib
import os
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path

from cavebase.errors import CaveError
from cavebrowse import paths
from cavebrowse.agents.hosts import files
from cavebrowse.operations.model import Call


class Backups:
    """A stack, in which none is overwritten. Beside each are the hashes of what replaced it."""

    def __init__(self, call: Call, real_path: str) -> None:
        self._file = Path(real_path)
        given = call.env.get("XDG_DATA_HOME", "")
        root = call.path(given if os.path.isabs(given) else "~/.local/share")
        # Two projects may have the same name.
        parent = f"{self._file.parent.name[:60]}-{_digest(os.fsencode(real_path))[:12]}"
        self._directory = Path(root, "caveman-compress", "backups", parent)

    def keep(self, original: bytes, shortened: bytes) -> Path:
        """Our own earlier output needs no backup: reverting goes back to the user's text."""
        paths.private_directory(str(self._directory))
        backup = self._latest()
        if backup is None or not (_replaced(backup, original) or backup.read_bytes() == original):
            backup = self._add("original", original)
        with _hashes(backup).open("a") as hashes:
            hashes.write(_digest(shortened) + "\n")
        return backup

    def restore(self, *, dry_run: bool = False) -> tuple[Path, Path | None]:
        """The backup, and where the file went if it was edited since."""
        backup = self._latest()
        if backup is None:
            raise CaveError(
                "cave_no_backup",
                f"{self._file} has no backup in {self._directory}; check the path",
            )
        if dry_run:
            return backup, None
        original = backup.read_bytes()
        current = self._file.read_bytes() if self._file.exists() else None
        edited = None
        if current is not None and current != original and not _replaced(backup, current):
            edited = self._add("edited", current)
        files.replace(str(self._file), current, original)
        backup.unlink()
        _hashes(backup).unlink(missing_ok=True)
        return backup, edited

    def withdraw(self, previous: bytes) -> None:
        """Take back the last write alone, which may not have been the first on its backup."""
        backup = self._latest()
        if backup and backup.read_bytes() == previous:
            self.restore()
        else:
            files.replace(str(self._file), self._file.read_bytes(), previous)

    def _latest(self) -> Path | None:
        backups = list(takewhile(Path.exists, self._names("original")))
        return backups[-1] if backups else None

    def _names(self, role: str) -> Iterator[Path]:
        for number in count(1):
            suffix = f".{number}" if number > 1 else ""
            yield self._directory / f"{self._file.stem}{suffix}.{role}.md"

    def _add(self, role: str, data: bytes) -> Path:
        path = next(name for name in self._names(role) if not name.exists())
        files.replace(str(path), None, data)
        return path


def _hashes(backup: Path) -> Path:
    return backup.with_suffix(".sha256")


def _replaced(backup: Path, data: bytes) -> bool:
    return _hashes(backup).exists() and _digest(data) in _hashes(backup).read_text().split()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
