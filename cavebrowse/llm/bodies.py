"""A body as text, whatever its Content-Encoding."""

import gzip
import io
from collections.abc import Callable
from typing import Any

import zstandard

_MOST_BYTES = 64 * 2**20
_READERS: dict[str, Callable[[io.BytesIO], Any]] = {
    "gzip": gzip.open,
    "zstd": lambda raw: zstandard.ZstdDecompressor().stream_reader(raw, read_across_frames=True),
}


def text_of(body: bytes, encoding: str) -> str:
    if reader := _READERS.get(encoding.strip().lower()):
        body = reader(io.BytesIO(body)).read(_MOST_BYTES)  # more is cut, and then fails to parse
    return body.decode()
