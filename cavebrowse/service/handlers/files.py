"""Files that the caller asks for: private, and written whole or not at all."""

import os

from cavebase.errors import CaveError
from cavebase.files import write_atomically


def write_private(path: str, data: bytes) -> None:
    try:
        target = os.path.realpath(path)
        if os.path.exists(target) and not os.path.isfile(target):
            raise OSError(0, "it is not a regular file")
        write_atomically(target, data)
    except OSError as error:
        raise CaveError(
            "cave_file_failed", f"cannot write {path} ({error.strerror})", "give another path"
        ) from None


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
