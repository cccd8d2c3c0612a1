"""What a session keeps until `close`, even if the service leaves: its last uid and its policy."""

import glob
import os
from contextlib import suppress

import msgspec

from cavebase.errors import CaveError
from cavebrowse.ipc.address import run_directory
from policies.policy import Policy

_UID_BYTES = 20  # the policy follows, as JSON, if there is one
_SCHEMA = 1


class Record:
    def __init__(self, home: str, name: str) -> None:
        self._name = name
        self._path = os.path.join(run_directory(home), f"uids-{name}")

    def exists(self) -> bool:
        return os.path.exists(self._path)

    def last_uid(self) -> int:
        with suppress(ValueError):
            return int(self._read()[:_UID_BYTES])
        return 0

    def save_uid(self, uid: int) -> None:
        self._write(b"%0*d" % (_UID_BYTES, uid))

    def policy(self) -> Policy:
        if not (saved := self._read()[_UID_BYTES:]):
            return Policy()
        with suppress(msgspec.DecodeError):
            schema, policy = msgspec.json.decode(saved, type=tuple[int, Policy])
            if schema == _SCHEMA:
                return policy
        raise CaveError(
            "cave_session_conflict",
            f"the rules of session {self._name!r} cannot be read back",
            "close it first",
        )

    def save_policy(self, policy: Policy) -> None:
        saved = msgspec.json.encode((_SCHEMA, policy))
        self._write(b"%0*d%b" % (_UID_BYTES, self.last_uid(), saved))

    def remove(self) -> None:
        with suppress(OSError):
            os.unlink(self._path)

    def _read(self) -> bytes:
        with suppress(OSError), open(self._path, "rb") as file:
            return file.read()
        return b""

    def _write(self, start: bytes) -> None:
        descriptor = os.open(self._path, os.O_WRONLY | os.O_CREAT, 0o600)
        try:
            os.write(descriptor, start)
        finally:
            os.close(descriptor)


def recorded_names(home: str) -> list[str]:
    files = glob.glob("uids-*", root_dir=run_directory(home))
    return [file.removeprefix("uids-") for file in files]
