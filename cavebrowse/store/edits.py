"""The bytes of a payload that is stored as edits to a whole one. Stored files bind this format.

After the mark and the base's digest comes a zstd frame of MessagePack: a list of new bytes, and of
the starts and stops of stretches of the base.
"""

import zstandard
from msgspec import msgpack

from cavebrowse.store import deltas


def pack(base: str, parts: list[bytes | range]) -> bytes:
    plain = [part if isinstance(part, bytes) else (part.start, part.stop) for part in parts]
    packer = zstandard.ZstdCompressor(write_checksum=True)
    return deltas.EDITS_MARK + bytes.fromhex(base) + packer.compress(msgpack.encode(plain))


def are_edits(packed: bytes) -> bool:
    return packed.startswith(deltas.EDITS_MARK)


def applied(packed: bytes, base: bytes) -> bytes:
    plain = zstandard.decompress(packed[deltas.HEAD :])
    parts, view = msgpack.decode(plain, type=list[bytes | tuple[int, int]]), memoryview(base)
    return b"".join(part if isinstance(part, bytes) else view[slice(*part)] for part in parts)
