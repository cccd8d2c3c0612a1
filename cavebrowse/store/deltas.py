"""The bytes of a payload that is packed against an earlier one. Stored files bind this format.

A redrawn page has the same tree under new node ids, which no byte matcher sees. So the numbers are
taken out, and each is written as its step from the last one that stood between the same bytes.
Then zstd packs that spread form, with the earlier payload's as its dictionary.
"""

import re
import struct
from collections.abc import Iterator

import zstandard

_MARK = b"CBD1"  # which no zstd frame starts with
EDITS_MARK = b"CBE1"  # see edits.py
_NO_BASE = bytes(32)
HEAD = len(_MARK) + len(_NO_BASE)
_NUMBER = re.compile(rb"([1-9][0-9]{0,17})")
_NEXT_NUMBER = re.compile(rb"(?<![0-9])[1-9]")
_GAP = b"1"  # where a number stood; no such digit is left between them
_BEFORE, _AFTER = 8, 64
_SLICE = 2**17
_LEVEL = 7  # a lower one loses its place in the dictionary, among so many rows that are alike
_LENGTH = struct.Struct("<Q")


def spread(payload: bytes) -> bytes:
    texts, steps, before = [], [], b""
    last: dict[tuple[bytes, bytes], int] = {}
    for piece in _slices(payload):
        parts, some = _NUMBER.split(piece), []
        before += parts[0]
        for number, after in zip(map(int, parts[1::2]), parts[2::2], strict=True):
            place, before = (before[-_BEFORE:], after[:_AFTER]), after
            some.append(number - last.get(place, 0))
            last[place] = number
        texts.append(_GAP.join(parts[::2]))
        steps.append(struct.pack(f"<{len(some)}q", *some))
    return b"".join([_LENGTH.pack(sum(map(len, texts))), *texts, *steps])


def _slices(payload: bytes) -> Iterator[bytes]:
    """A regular expression holds up the other threads while it runs."""
    start = 0
    while cut := _NEXT_NUMBER.search(payload, start + _SLICE):
        yield payload[start : cut.start()]
        start = cut.start()
    yield payload[start:]


def gathered(form: bytes) -> bytes:
    """The payload that `spread` was given."""
    end = _LENGTH.size + _LENGTH.unpack_from(form)[0]
    before, *texts = form[_LENGTH.size : end].split(_GAP)
    last: dict[tuple[bytes, bytes], int] = {}
    parts = [before]
    for step, after in zip(struct.unpack(f"<{len(texts)}q", form[end:]), texts, strict=True):
        place, before = (before[-_BEFORE:], after[:_AFTER]), after
        last[place] = number = last.get(place, 0) + step
        parts.append(b"%d%b" % (number, after))
    return b"".join(parts)


def is_delta(packed: bytes) -> bool:
    return packed.startswith((_MARK, EDITS_MARK))


def base_of(packed: bytes) -> str | None:
    """The digest of the payload that must be unpacked first."""
    base = packed[len(_MARK) : HEAD]
    return base.hex() if is_delta(packed) and base != _NO_BASE else None


def pack(form: bytes, base: str | None = None, base_form: bytes = b"") -> bytes:
    size = len(form) + len(base_form)
    reach = zstandard.ZstdCompressionParameters.from_level(
        _LEVEL, write_checksum=1, window_log=max(size.bit_length(), zstandard.WINDOWLOG_MIN)
    )
    packer = zstandard.ZstdCompressor(dict_data=_dictionary(base_form), compression_params=reach)
    return _MARK + (bytes.fromhex(base) if base else _NO_BASE) + packer.compress(form)


def unpack(packed: bytes, base_form: bytes = b"") -> bytes:
    return zstandard.ZstdDecompressor(dict_data=_dictionary(base_form)).decompress(packed[HEAD:])


def _dictionary(form: bytes) -> zstandard.ZstdCompressionDict | None:
    return zstandard.ZstdCompressionDict(form, zstandard.DICT_TYPE_RAWCONTENT) if form else None
