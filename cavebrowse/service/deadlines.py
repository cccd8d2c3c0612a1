"""A call's time runs from its arrival: through the queue, the browser's start and the work."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from browse.errors import Unavailable
from cavebase.advice import LONGER, TIMEOUT
from cavebase.errors import CaveError
from cavebrowse.operations.model import Call

_QUEUE_SECONDS = 60.0  # for a call that may run long, and gives no --timeout
_LEAST_WORK_SECONDS = 1.0  # with less left, a call would only be cut off halfway


class Overdue(CaveError):
    def __init__(self, seconds: float, rescue: str, waited: float = 0) -> None:
        spent = f" ({waited:.1f} s of it before its turn)" if waited > seconds / 4 else ""
        self.what = f"did not answer within {seconds:g} s{spent}" + f", and {rescue}" * bool(rescue)
        super().__init__("cave_browser_timeout", f"the page {self.what}", *LONGER)


class Deadline:
    def __init__(self, call: Call, seconds: float) -> None:
        self._clock = asyncio.get_running_loop().time
        self._arrived = self._ready = self._clock()
        self._seconds = seconds
        self._given = (getattr(call.args, "timeout", None) or 0) / 1000
        self.when = self._arrived + seconds

    async def queue_for(self, lock: asyncio.Lock, session: str) -> None:
        """Where --timeout limits each wait and not the call, this is one of those waits."""
        usable = self._seconds - min(_LEAST_WORK_SECONDS, self._seconds / 4)
        patience = min(usable, self._given or _QUEUE_SECONDS)
        try:
            async with asyncio.timeout_at(self._arrived + patience):
                await lock.acquire()
        except TimeoutError:
            raise Unavailable(
                f"session {session!r} was busy with other calls for {patience:g} s, "
                "so nothing was done",
                "try again, or close it",
            ) from None

    @asynccontextmanager
    async def starting(self) -> AsyncIterator[None]:
        """Without --timeout a start has its own limit, since it may wait for a person's Allow."""
        began, is_counted = self._clock(), bool(self._given)
        try:
            async with asyncio.timeout_at(self.when if is_counted else None):
                yield
        except TimeoutError:
            cause = f"the browser was not ready within {self._seconds:g} s, so nothing was done"
            raise CaveError("cave_browser_timeout", cause, "give a longer ", TIMEOUT) from None
        self._ready = self._clock()
        if not is_counted:
            self.when += self._ready - began
            self._arrived += self._ready - began

    def overdue(self, rescue: str) -> Overdue:
        return Overdue(self._seconds, rescue, self._ready - self._arrived)
