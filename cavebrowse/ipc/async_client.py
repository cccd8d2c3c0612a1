"""A session for asyncio. Cancelling a call cancels it in the service too."""

import _socket
import asyncio
from contextlib import suppress
from typing import Any

from cavebase.advice import DOCTOR
from cavebase.errors import CaveError
from cavebrowse.ipc import exchange, wire
from cavebrowse.ipc.client import Client
from cavebrowse.operations.model import R, Request

_ANSWER_SECONDS = 660  # the service ends every call sooner, unless it is frozen


class AsyncClient:
    def __init__(self, client: Client) -> None:
        self.name = client.name
        self.progress = ""  # of the long call that is under way
        self._client = client
        self._in_order = asyncio.Lock()

    async def call(self, request: Request[R]) -> R:
        """Calls reach the service in the order in which they were made."""
        async with self._in_order:
            call = await self._submit(request)
        try:
            while True:
                await _answered(call)
                message = await asyncio.to_thread(exchange.read_message, call)
                if message[0] not in (wire.PROGRESS, wire.NOTICE):
                    break
                self._client.heed(message)
                self.progress = wire.decode(message[1])
        finally:
            self.progress = ""
            call.close()
        result: R = await asyncio.to_thread(self._client.outcome, message)
        return result

    def another(self) -> "AsyncClient":
        return AsyncClient(self._client.another())

    async def release(self) -> None:
        await asyncio.shield(asyncio.to_thread(self._client.release))

    async def _submit(self, request: Request[Any]) -> _socket.socket:
        loop = asyncio.get_running_loop()
        submitting = loop.run_in_executor(None, self._client.submit, request)
        try:
            return await asyncio.shield(submitting)
        except asyncio.CancelledError:
            submitting.add_done_callback(_hang_up)
            raise


def _hang_up(submitted: asyncio.Future[_socket.socket]) -> None:
    with suppress(CaveError, asyncio.CancelledError):
        submitted.result().close()


async def _answered(call: _socket.socket) -> None:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(call.fileno(), readable.set)
    try:
        async with asyncio.timeout(_ANSWER_SECONDS):
            await readable.wait()
    except TimeoutError:
        raise CaveError("cave_service_unavailable", "the service does not answer", DOCTOR) from None
    finally:
        loop.remove_reader(call.fileno())
