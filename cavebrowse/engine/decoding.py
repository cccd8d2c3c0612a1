"""Bytes of unknown encoding as text, for any reader of a user's file or a tool's output."""

from typing import NamedTuple

import chardet

# Colours, bells, backspaces and field separators are text to us, and binary to the library.
_AS_SPACES = bytes.maketrans(b"\x07\x08\x0e\x0f\x1b\x1e\x1f", b" " * 7)
_SELDOM_USED = [f"iso8859-{part}" for part in (3, 4, 10, 14, 16)]  # but often guessed


class Decoded(NamedTuple):
    text: str  # without a byte order mark, and empty for binary data
    encoding: str  # the name of a Python codec, and empty for binary data

    @property
    def is_legacy(self) -> bool:
        """Neither Unicode nor plain ASCII, so some letters may have been misread."""
        return not (self.encoding.startswith("utf") or self.text.isascii())


def decode(data: bytes, errors: str = "replace") -> Decoded:
    """The library heeds a byte order mark, valid UTF-8 and a declared charset, or else guesses."""
    encoding = chardet.detect(
        data.translate(_AS_SPACES),
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
        exclude_encodings=_SELDOM_USED,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
    return Decoded(data.decode(encoding, errors), encoding) if encoding else Decoded("", "")
