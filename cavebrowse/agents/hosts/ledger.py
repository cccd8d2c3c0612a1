"""Remembers what a file held before an install, so that uninstalling gives back those bytes."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import filterfalse, takewhile
from pathlib import Path

from cavebrowse import paths
from cavebrowse.agents.hosts import files

_SCHEMA = 1


@dataclass
class _Record:
    texts: list[str] = field(default_factory=list)  # what we found, then each text that we wrote
    schema: int = _SCHEMA


class Ledger:
    def __init__(self, home: str, path: str, *, backup: bool = False) -> None:
        """With `backup`, a text that is not our own is also saved beside the file."""
        self.path = path
        self._backup = backup
        self._directory = Path(home, "installed")
        self._file = self._entry(os.path.realpath(path), "json")
        self._record = _Record()
        with suppress(OSError, ValueError, TypeError):  # without it, only the layout is lost
            found = _Record(**json.loads(self._file.read_bytes()))
            self._record = found if found.schema == _SCHEMA else self._record

    def wrote(self, text: str) -> bool:
        return text in self._record.texts[1:]

    def install(self, change: Callable[[str], str], *, dry_run: bool) -> files.Edit:
        planned = files.edit(self.path, change, dry_run=True)
        if dry_run or not planned.changed:
            return planned
        record = self._record
        if planned.before not in record.texts:
            record.texts = [planned.before]
        record.texts.append(planned.after)
        with files.explained(str(self._file)):
            paths.private_directory(str(self._directory))
            for path in filterfalse(os.path.lexists, self._lineage()):
                self._entry(path, "created").touch()
            old = self._file.read_bytes() if self._file.exists() else None
            files.replace(str(self._file), old, json.dumps(asdict(record)).encode())
        return files.edit(self.path, change, backup=self._backs_up(planned))

    def uninstall(
        self, remove: Callable[[str], str], meaning: Callable[[str], object] = str, *, dry_run: bool
    ) -> files.Edit:
        """An earlier text stands in for `remove`'s if it has its `meaning` and loses no edit."""
        texts = self._record.texts

        def restore(text: str) -> str:
            wanted = remove(text)
            earlier = texts if text in texts and wanted != text else []
            return next((old for old in earlier if meaning(old) == meaning(wanted)), wanted)

        planned = files.edit(self.path, restore, dry_run=True)
        if dry_run or not planned.changed:
            return planned
        edit = files.edit(self.path, restore, backup=self._backs_up(planned))
        with files.explained(self.path):
            self._tidy_up(edit.after)
        return edit

    def _backs_up(self, planned: files.Edit) -> bool:
        return self._backup and not self.wrote(planned.before)

    def _tidy_up(self, text: str) -> None:
        """The record goes once it can restore nothing, as its texts may hold keys."""
        if self._record.texts[:1] == [text] or not self.wrote(text):
            self._file.unlink(missing_ok=True)
        if text:
            return
        file, *parents = self._lineage()
        if self._record.texts[:1] == [""] and not self._entry(file, "created").exists():
            return  # it was there, and empty
        file.unlink()
        self._entry(file, "created").unlink(missing_ok=True)
        with suppress(OSError):  # a directory that holds something else stays
            for parent in takewhile(lambda path: self._entry(path, "created").exists(), parents):
                parent.rmdir()
                self._entry(parent, "created").unlink()

    def _lineage(self) -> list[Path]:
        return [Path(self.path), *Path(self.path).parents]

    def _entry(self, path: str | Path, kind: str) -> Path:
        """Each path has its own, since one install may create a directory and another leave it."""
        return self._directory / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:32]}.{kind}"
