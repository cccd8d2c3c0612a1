"""Private files that are written whole or not at all."""

import os
import time
from collections.abc import Callable

from cavebase.errors import CaveError
from cavebase.system import files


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
    with open(files.create_private(path), "wb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def write_private(path: str, data: bytes) -> None:
    """For a file that the caller asked for, whose link is followed."""
    try:
        target = os.path.realpath(path)
        if os.path.exists(target) and not os.path.isfile(target):
            raise OSError(0, "it is not a regular file")
        write_atomically(target, data)
    except OSError as error:
        raise CaveError(
            "cave_file_failed", f"cannot write {path} ({error.strerror})", "give another path"
        ) from None


def wait_for_lock(descriptor: int, seconds: float) -> bool:
    """By hand, because importing filelock would add over 20 ms to every cold start."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            files.lock(descriptor)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.005)
        else:
            return True


def read_whole(path: str, most: int) -> bytes:
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            raise OSError(0, "it is not a regular file")
        with open(path, "rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise CaveError(
            "cave_file_failed", f"cannot read {path} ({error.strerror})", "check the path"
        ) from None
    if len(data) > most:
        raise CaveError(
            "cave_input_too_large", f"{path} is over {most} bytes", "give a smaller file"
        )
    return data
