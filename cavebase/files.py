"""Private files that are written whole or not at all."""

import os
from collections.abc import Callable


def write_atomically(
    path: str, data: bytes, *, durable: bool = False, vet: Callable[[str], None] | None = None
) -> None:
    """`vet` gets the finished file before its rename, and may raise. A link is never followed."""
    spare = os.path.join(os.path.dirname(path), f".cavebrowse-{os.urandom(6).hex()}.tmp")
    try:
        write_new(spare, data, durable=durable)
        if vet:
            vet(spare)
        os.replace(spare, path)
    finally:
        if os.path.lexists(spare):
            os.unlink(spare)


def write_new(path: str, data: bytes, *, durable: bool) -> None:
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())
