"""Reads a file or standard input up to a limit, and no further."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO

from cavebase.errors import CaveError, UsageError
from cavebase.system import commands

MAX_INPUT_BYTES = 64 * 2**20
STDIN = "-"
_CHUNK = 2**16


def read_input(path: str | None, limit: int = MAX_INPUT_BYTES) -> bytes:
    """All of the file at `path`, or of standard input for None and "-"."""
    with opened(path) as stream:
        status = os.fstat(stream.fileno())
        if stat.S_ISREG(status.st_mode) and status.st_size - stream.tell() > limit:
            raise too_large(limit)
        data = read_at_most(stream, limit + 1)
    if len(data) > limit:
        raise too_large(limit)
    return data


def read_at_most(stream: FileIO, size: int) -> bytes:
    """Shorter than `size` only when the stream has ended."""
    data = bytearray()
    while len(data) < size and (chunk := read_some(stream, size - len(data))):
        data += chunk
    return bytes(data)


def read_some(stream: FileIO, size: int = _CHUNK) -> bytes:
    """Empty only at the end, even on a pipe that its other user made non-blocking."""
    while (chunk := stream.read(min(size, _CHUNK))) is None:
        commands.is_readable(stream.fileno(), 1)
    return chunk


@contextmanager
def opened(path: str | None) -> Iterator[FileIO]:
    """Unbuffered, so that nothing is taken from a pipe beyond what is asked for."""
    source: str | int = 0 if path is None or path == STDIN else path
    if path is None and os.isatty(0):
        raise UsageError("there is no input; name a file or pipe something in")
    try:
        stream = FileIO(source, closefd=source != 0)
    except (OSError, ValueError) as error:
        name = "standard input" if source == 0 else source
        reason = getattr(error, "strerror", None) or error
        raise CaveError(
            "cave_input_unreadable", f"cannot read {name} ({reason}); check the path"
        ) from None
    with stream:
        yield stream


def too_large(limit: int) -> CaveError:
    size = f"{limit // 2**20} MiB" if limit % 2**20 == 0 else f"{limit:,} bytes"
    return CaveError("cave_input_too_large", f"the input is over {size}; split it or send a part")
