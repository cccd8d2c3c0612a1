"""Which profiles may be opened in place.

Our Chrome never asks the system's keyring, and Chrome deletes whatever it cannot decrypt.
"""

import hashlib
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from browse.chrome import platform
from browse.errors import Unavailable
from cavebase.advice import Way

_SECRETS = (
    ("Cookies", "cookies", "encrypted_value"),
    ("Network/Cookies", "cookies", "encrypted_value"),
    ("Login Data*", "logins", "password_value"),
    ("*Web Data", "credit_cards", "card_number_encrypted"),
    ("*Web Data", "token_service", "encrypted_token"),
)
_JOURNALS = ("-journal", "-wal", "-shm")
_BLOCK = 16
_INSTEAD = ("name a new directory and log in there, or ", Way("option", "cdp"), " to attach")


def check_openable(profile: str) -> None:
    folder = Path(profile)
    if (folder / "Preferences").is_file() and not (folder / "Default").is_dir():
        raise Unavailable(f"{profile} is one profile inside a browser's own directory", *_INSTEAD)
    try:
        readable = all(map(_has_our_key, _secrets(folder)))
    except (OSError, sqlite3.Error) as error:
        cause = f"cannot tell whether the profile {profile} is safe to open ({error})"
        raise Unavailable(cause, *_INSTEAD) from None
    if not readable:
        raise Unavailable(
            f"the profile {profile} holds cookies or passwords that the system's keyring protects, "
            "and opening it would delete them",
            *_INSTEAD,
        )


def _secrets(folder: Path) -> Iterator[bytes]:
    for pattern, table, column in _SECRETS:
        for file in folder.glob(f"*/{pattern}"):
            if file.name.endswith(_JOURNALS):
                continue
            # SQLite writes as it reads a database that was left with a journal, so read a copy.
            with tempfile.TemporaryDirectory() as scratch:
                for ending in ("", *_JOURNALS):
                    with suppress(FileNotFoundError):
                        shutil.copyfile(f"{file}{ending}", f"{scratch}/copy{ending}")
                with closing(sqlite3.connect(f"{scratch}/copy")) as copy:
                    if copy.execute(f"PRAGMA table_info({table})").fetchall():
                        query = f"SELECT CAST({column} AS BLOB) FROM {table}"
                        yield from (value for (value,) in copy.execute(query) if value)


def _has_our_key(secret: bytes) -> bool:
    """The macOS keychain also writes v10, so only the padding after decryption tells them apart."""
    if platform.IS_WINDOWS:  # it has the user's own key there, but not one bound to the browser
        return not secret.startswith(b"v20")
    if not secret.startswith(b"v10") or len(secret) % _BLOCK != 3 or len(secret) < _BLOCK:
        return False
    password, rounds = (b"mock_password", 1003) if platform.IS_MAC else (b"peanuts", 1)
    key = hashlib.pbkdf2_hmac("sha1", password, b"saltysalt", rounds, _BLOCK)
    plain = Cipher(algorithms.AES(key), modes.CBC(b" " * _BLOCK)).decryptor().update(secret[3:])
    return 0 < plain[-1] <= _BLOCK and plain.endswith(plain[-1:] * plain[-1])
