"""The server's callers, each with a browser session: bounded in number, and ended when unused."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic
from typing import Literal

from cavebase.errors import CaveError, UsageError
from cavebrowse.frontends.mcp.tool import Caller

IDLE_SECONDS = 30 * 60
RECONNECT_SECONDS = 10
_NAME = re.compile(r"\w[\w.-]{0,63}", re.ASCII)

# Names that callers choose are apart from MCP's session ids, and neither is the service's name.
Key = tuple[Literal["named", "mcp"], str]


def named(name: object) -> Key:
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise UsageError(f"{name!r:.70} cannot name a session; use up to 64 letters and digits")
    return "named", name


@dataclass
class _Seat:
    caller: Caller
    ends_at: float = 0


class Seats:
    def __init__(self, new_caller: Callable[[Key], Caller], most: int) -> None:
        self._new_caller = new_caller
        self._most = most
        self._seats: dict[Key, _Seat] = {}
        self._present: Counter[Key] = Counter()

    def get(self, key: Key) -> Caller | None:
        return self._seats[key].caller if key in self._seats else None

    def is_in_use(self, key: Key) -> bool:
        return key in self._present

    @contextmanager
    def using(self, key: Key) -> Iterator[Caller]:
        if key not in self._seats:
            self._check_room()
            self._seats[key] = _Seat(self._new_caller(key))
            self._seats[key].caller.check_room = self._check_room
        with self.present(key, IDLE_SECONDS):
            yield self._seats[key].caller

    def _check_room(self) -> None:
        if sum(1 + len(seat.caller.named) for seat in self._seats.values()) >= self._most:
            raise CaveError(
                "cave_too_many_sessions",
                f"all {self._most} sessions are taken; close one, or raise --max-sessions",
            )

    @contextmanager
    def present(self, key: Key, linger: float) -> Iterator[None]:
        """Keep the key's seat, if it has one, for this block and `linger` seconds more."""
        self._present[key] += 1
        try:
            yield
        finally:
            self._present -= Counter([key])
            if seat := self._seats.get(key):
                seat.ends_at = monotonic() + linger

    async def end(self, key: Key) -> None:
        if seat := self._seats.pop(key, None):
            await seat.caller.release()

    async def end_unused(self) -> None:
        for key in list(self._seats):
            seat = self._seats.get(key)
            if seat and not self.is_in_use(key) and monotonic() >= seat.ends_at:
                await self.end(key)

    async def end_all(self) -> None:
        await asyncio.gather(*map(self.end, list(self._seats)))
