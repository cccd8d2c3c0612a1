"""Reads the small files that hooks depend on, which a cloned project may have made anything."""

from __future__ import annotations

import os
import stat
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SETTINGS_BYTES = 2**22


def small_file(path: str, limit: int, *, follow_links: bool = True) -> bytes | None:
    """None if it is missing, unreadable, over `limit` bytes or no ordinary file."""
    if sys.platform == "win32":
        if not follow_links and os.path.islink(path):
            return None
        flags = os.O_RDONLY | os.O_BINARY
    else:
        flags = os.O_RDONLY | os.O_NONBLOCK | (0 if follow_links else os.O_NOFOLLOW)
    try:
        descriptor = os.open(path, flags)
    except (OSError, ValueError):
        return None
    try:
        status = os.fstat(descriptor)
        is_small = stat.S_ISREG(status.st_mode) and status.st_size <= limit
        return os.read(descriptor, status.st_size) if is_small else None
    finally:
        os.close(descriptor)


def settings_in(path: str) -> dict[str, Any]:
    """Empty if the file is missing. A ValueError if it cannot be read as one JSON object."""
    if not os.path.lexists(path):
        return {}
    from cavebrowse.agents.hosts import jsonc

    data = small_file(path, _SETTINGS_BYTES)
    try:
        settings = None if data is None else jsonc.parse(data.decode("utf-8-sig"))
    except RecursionError:
        settings = None
    if not isinstance(settings, dict):
        raise ValueError(f"{path} holds no settings")
    return settings


def upwards(directory: str) -> list[str]:
    """The directory and its parents, nearest first."""
    parent = os.path.dirname(directory)
    return [directory, *upwards(parent)] if parent != directory else [directory]
