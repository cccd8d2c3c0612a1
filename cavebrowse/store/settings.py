"""The store that an environment names, with its cap and its retention."""

import os
import re
from collections.abc import Mapping
from functools import lru_cache

from cavebase.errors import UsageError
from cavebrowse import paths
from cavebrowse.store.ccr import DEFAULT_MAX_BYTES, Store
from cavebrowse.store.database import IN_MEMORY

RETENTION = "CAVEMAN_CCR_RETENTION"
_SHORTEST_RETENTION = 3600  # a handle must outlast the work that it was printed for
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
_AGE = r"(\d{1,9}(?:\.\d+)?) ?(?:([smhdw])|(second|minute|hour|day|week)s?)"


def open_store(env: Mapping[str, str], cwd: str = "", *, in_memory: bool = False) -> Store:
    """One process shares one connection to it."""
    limit = env.get("CAVEMAN_CCR_MAX_BYTES", "").strip() or str(DEFAULT_MAX_BYTES)
    if not limit.isdecimal():
        raise UsageError(f"CAVEMAN_CCR_MAX_BYTES is {limit!r}; give a number of bytes")
    home, retention = paths.home(env, cwd), retention_of(env)
    named = env.get("CAVEMAN_CCR_DB") or os.path.join(home, "ccr.db")
    path = IN_MEMORY if in_memory else paths.absolute(named, env, cwd)
    return _shared(path, int(limit), retention, home if retention else "")


def retention_of(env: Mapping[str, str]) -> float | None:
    if not (age := env.get(RETENTION, "").strip()):
        return None
    if (seconds := _seconds(age) or 0) < _SHORTEST_RETENTION:
        raise UsageError(f"{RETENTION} is {age[:60]!r}; give an age of 1h or more, such as 30d")
    return seconds


def seconds_of(age: str) -> float:
    if (seconds := _seconds(age)) is None:
        raise UsageError(f"{age[:60]!r} is not an age; give one such as 30m, 12h, 7d or 4w, or 0")
    return seconds


def _seconds(age: str) -> float | None:
    if age.strip() == "0":
        return 0
    if not (match := re.fullmatch(_AGE, age.strip().lower(), re.ASCII)):
        return None
    unit = next(name for name in _SECONDS if name.startswith(match[2] or match[3]))
    return float(match[1]) * _SECONDS[unit]


@lru_cache(maxsize=16)
def _shared(path: str, max_bytes: int, retention: float | None, home: str) -> Store:
    if retention is None:
        return Store(path, max_bytes)
    from cavebrowse.store.retention import ExpiringStore

    return ExpiringStore(path, max_bytes, retention, home)
