"""A home directory as text, which can be unpacked at another path."""

import hashlib
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

_DIGEST = re.compile(r"<sha256:(\d+):([^>]*)>")
_PROGRAMS = str(Path(sys.executable).parent)
_PRAGMAS = ("user_version", "application_id", "auto_vacuum", "journal_mode")


def packed(home, files):
    """Some names hold the digest of a path, so these are kept as the path."""
    digests = {
        _digest(path)[:length]: f"<sha256:{length}:{path.relative_to(home)}>"
        for path in home.rglob("*")
        for length in (32, 12)
    }

    def portable(text):
        for digest, name in digests.items():
            text = text.replace(digest, name)
        text = text.replace(sys.executable, "<python>").replace(_PROGRAMS, "<bin>")
        return text.replace(str(home), "<home>")

    return {
        portable(str(path.relative_to(home))): portable(
            _dump(path) if path.suffix == ".db" else path.read_bytes().decode()
        )
        for path in sorted(files)
    }


def unpack(home, files):
    def local(text):
        text = _DIGEST.sub(lambda at: _digest(home / at[2])[: int(at[1])], text)
        text = text.replace("<python>", sys.executable).replace("<bin>", _PROGRAMS)
        return text.replace("<home>", str(home))

    (home / ".caveman").mkdir(0o700, exist_ok=True)
    for name, text in files.items():
        path = home / local(name)
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.touch(0o600)
        if path.suffix == ".db":
            with closing(sqlite3.connect(path)) as db:
                db.executescript(local(text))
        else:
            path.write_bytes(local(text).encode())


def _digest(path):
    return hashlib.sha256(bytes(path)).hexdigest()


def _dump(path):
    with closing(sqlite3.connect(path)) as db:
        pragmas = [f"PRAGMA {n} = {db.execute(f'PRAGMA {n}').fetchone()[0]};" for n in _PRAGMAS]
        return "\n".join([*pragmas, *db.iterdump()])
