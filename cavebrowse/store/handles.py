"""The spelling of handles."""

import re

from cavebase.errors import CaveError

SHORTEST = 12
_SPELLING = re.compile(
    r"(?:<<)?(?:ccr://|ccr:)?(?:ccr_)?([0-9a-f]{12,64})(?:>>)?", re.ASCII | re.IGNORECASE
)


def handle_of(digest: str, length: int = SHORTEST) -> str:
    return "ccr_" + digest[:length]


def digits_of(handle: str) -> str:
    """Accepts ccr_H, ccr:H, ccr://H and <<ccr:H>>, as copied with any surrounding punctuation."""
    match = _SPELLING.fullmatch(handle.strip().strip("()[]'\"`.,;"))
    if not match:
        raise CaveError(
            "cave_unknown_handle",
            f"{handle[:80]!r} is not a handle; copy one whole, as in ccr_a265268d4c36",
        )
    return match[1].lower()
