"""A session for asyncio. Cancelling a call cancels it in the service too."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from cavebase.errors import CaveError
from cavebrowse.ipc.client import Client
from cavebrowse.ipc.exchange import Exchange
from cavebrowse.operations.model import R, Request

_MOST_CALLS = 256  # that are awaited at once, each by a thread


class AsyncClient:
    def __init__(self, client: Client) -> None:
        self.name = client.name
        self.progress = ""  # of the long call that is under way
        self._client = client
        self._in_order = asyncio.Lock()
        self._waiters = ThreadPoolExecutor(_MOST_CALLS)  # the loop's own pool is too small

    async def call(self, request: Request[R]) -> R:
        """Calls reach the service in the order in which they were made."""
        async with self._in_order:
            call = await self._submit(request)
        loop = asyncio.get_running_loop()
        try:
            result: R = await loop.run_in_executor(self._waiters, self._finish, call)
        except asyncio.CancelledError:
            call.hang_up()
            raise
        return result

    def another(self) -> "AsyncClient":
        return AsyncClient(self._client.another())

    async def release(self) -> None:
        await asyncio.shield(asyncio.to_thread(self._client.release))

    def _finish(self, call: Exchange) -> Any:
        try:
            return self._client.finish(call, lambda text: setattr(self, "progress", text))
        finally:
            self.progress = ""

    async def _submit(self, request: Request[Any]) -> Exchange:
        loop = asyncio.get_running_loop()
        submitting = loop.run_in_executor(None, self._client.submit, request)
        try:
            return await asyncio.shield(submitting)
        except asyncio.CancelledError:
            submitting.add_done_callback(_hang_up)
            raise


def _hang_up(submitted: asyncio.Future[Exchange]) -> None:
    with suppress(CaveError, asyncio.CancelledError):
        submitted.result().close()
